// The names that a generated header takes from the engine.
#pragma once

namespace nCine::RHI {
struct FixedFunctionPass {
  enum class BlendMode { Material, Additive, Opaque, Alpha } Blend = BlendMode::Material;
  enum class TevPreset { Modulate, Silhouette, ModulateX2, ModulateX4, TintMix, LumaRamp } Tev = TevPreset::Modulate;
  float Color[4] = {1, 1, 1, 1}, OffsetColor[3] = {}, ScreenOffset[2] = {}, LumaGain = 1;
  bool HasOffsetColor = false, TextureRepeat = false;
};
enum class FixedFunctionIntrinsic { None, TileMapMesh, LightingCombine, LineStripMesh };
enum class FixedFunctionRequirements {
  None, NeedsTexelStep, NeedsUniforms, NeedsStripBuilder = 4, NeedsQuadAxes = 8, SamplesTexture = 16
};
constexpr FixedFunctionRequirements operator|(FixedFunctionRequirements a, FixedFunctionRequirements b) {
  return FixedFunctionRequirements(int(a) | int(b));
}
}
