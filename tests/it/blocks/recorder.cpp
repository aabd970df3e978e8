// Prints the calls that each function of HEADER makes, over seeded inputs. recorder.lua does the same for the player.
#include <cstdio>
#include <initializer_list>

#include "nCine/Graphics/RHI/FixedFunctionPass.h"
using nCine::RHI::FixedFunctionPass;

static void say(const char* call, std::initializer_list<double> numbers) {
  std::printf("%s", call);
  for (double number : numbers) number == number ? std::printf(" %.9g", number) : std::printf(" nan");
  std::printf("\n");
}

static void say(const FixedFunctionPass& p) {
  say("colour", {p.Color[0], p.Color[1], p.Color[2], p.Color[3]});
  say("offset", {double(p.HasOffsetColor), p.OffsetColor[0], p.OffsetColor[1], p.OffsetColor[2]});
  say("state", {p.ScreenOffset[0], p.ScreenOffset[1], p.LumaGain, double(int(p.Blend)), double(int(p.Tev))});
  say("repeat", {double(p.TextureRepeat)});
}

struct EffectContext {
  float given[16];
  const float* TexRect = given + 8;
  bool has;
  const float* Color() const { return given; }
  bool HasTexelStep() const { return has; }
  float TexelStepX() const { return given[4]; }
  float TexelStepY() const { return given[5]; }
  float QuadOriginX() const { return 256 * given[6]; }
  float QuadOriginY() const { return 256 * given[7]; }
  float QuadAxisXx() const { return 256 * given[8]; }
  float QuadAxisXy() const { return 256 * given[9]; }
  float QuadAxisYx() const { return 256 * given[10]; }
  float QuadAxisYy() const { return 256 * given[11]; }
  bool HasUniform(const char*) const { return has; }
  void LoadUniform(const char*, float* out, int count) const {
    for (int part = 0; has && part < count; part++) out[part] = 256 * given[12 + part];
  }
  void SetStripVertexPosition(int index, float x, float y) { say("strip_position", {double(index), x, y}); }
  void SetStripVertexUv(int index, float u, float v) { say("strip_uv", {double(index), u, v}); }
  void SetStripVertexColor(int index, float r, float g, float b, float a) {
    say("strip_color", {double(index), r, g, b, a});
  }
  void SetStripVertexQ(int index, float q) { say("strip_q", {double(index), q}); }
  void SubmitQuad(const FixedFunctionPass& pass) { say("quad", {}), say(pass); }
  void SubmitStrip(const FixedFunctionPass& pass, int count) { say("strip", {double(count), 0}), say(pass); }
  void SubmitStripShaded(const FixedFunctionPass& pass, int count) { say("strip", {double(count), 1}), say(pass); }
};

#include HEADER

int main() {
  for (const auto& row : nCine::RHI::CONSOLE::FixedFunctionGeneratedEffects) {
    if (!row.Fn) continue;
    std::printf("== %s %s\n", row.Program, row.Variant);
    long long seed = 1;
    for (int round = 0; round < ROUNDS; round++) {
      EffectContext context;
      for (float& number : context.given) number = float((seed = seed * 16807 % 2147483647) % 65537) / 65536;
      context.has = round % 4 != 3;
      row.Fn(context);
    }
  }
}
