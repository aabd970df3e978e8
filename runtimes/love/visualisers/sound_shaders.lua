-- The shaders that analyse a visualiser's sound. They need only 8-bit targets, and none uses the driver's `sin` or
-- `cos`, which may have as few as 11 correct bits.
local import = ...
local glsl = import("glsl") ---@type shaderfx.glsl
local quad = import("quad") ---@type shaderfx.quad

local graphics = love.graphics

---@class shaderfx.soundShaders
local shaders = {}

-- A texel of the sample ring is a sample divided by SAMPLE_RANGE. A row has RING_WIDTH samples of the left channel, and
-- then the same of the right.
local COMMON = [[
uniform vec4 extent; // The size of the drawn rectangle, in texels.
uniform vec4 arguments;

vec2 getTexel() { return floor(VaryingTexCoord.xy * extent.xy); }
// The quotient and the remainder of two integers.
vec2 divide(float dividend, float divisor) {
  float quotient = floor((dividend + 0.5) / divisor);
  return vec2(quotient, dividend - quotient * divisor);
}
vec4 getBytes(vec4 texel) { return floor(texel * 255.0 + 0.5); }

// A number in -1..1 is a sign bit and 31 bits of magnitude, so a cleared texel is 0.
vec4 packNumber(float value) {
  vec4 bytes = floor(min(abs(value) * 128.0, 127.99999) * vec4(1.0, 256.0, 65536.0, 16777216.0));
  bytes.yzw -= 256.0 * bytes.xyz;
  bytes.x += value < 0.0 ? 128.0 : 0.0;
  return bytes / 255.0;
}
float unpackNumber(vec4 texel) {
  vec4 bytes = getBytes(texel);
  float isNegative = step(128.0, bytes.x);
  bytes.x -= 128.0 * isNegative;
  return dot(bytes, 1.0 / vec4(128.0, 32768.0, 8388608.0, 2147483648.0)) * (1.0 - 2.0 * isNegative);
}
]]

-- arguments.x is the ring's index of the first sample to write, and y their count.
local RING_OUTPUT = [[
SAMPLER source;

float getSampleOffset() {
  vec2 texel = getTexel();
  float offset = texel.y * RING_WIDTH + mod(texel.x, RING_WIDTH) - arguments.x;
  return offset < 0.0 ? offset + RING_WIDTH * RING_HEIGHT : offset;
}
]]

-- arguments.z is 0 for silence, and otherwise 1.
shaders.COPY = COMMON .. RING_OUTPUT .. [[
void effect() {
  if (getSampleOffset() >= arguments.y) discard;
  love_PixelColor = arguments.z * SAMPLE(source, VaryingTexCoord.xy);
}
]]

-- The source holds the bytes of a SoundData. arguments.z is its height, and w the gain.
shaders.RESAMPLE = COMMON .. RING_OUTPUT .. [[
// The input's frames for each sample, as a multiple of 1 / RING_WIDTH and the rest; then the frame at which the first
// sample starts, as an integer and a fraction. One float would lose the fraction in a long chunk.
uniform vec4 timing;
uniform vec4 encoding; // Bytes of a frame, the offset of the right channel, and 1 if a sample has 16 bits.

float readInput(float frame, float channel) {
  vec2 address = divide(frame * encoding.x + channel * encoding.y, 4.0);
  vec4 bytes = getBytes(SAMPLE(source, (divide(address.x, PCM_WIDTH).yx + 0.5) / vec2(PCM_WIDTH, arguments.z)));
  vec4 isSelected = vec4(equal(vec4(address.y), vec4(0.0, 1.0, 2.0, 3.0)));
  float low = dot(bytes, isSelected), high = dot(bytes.yw, isSelected.xz);
  return encoding.z > 0.5 ? (low + 256.0 * (high - 256.0 * step(128.0, high))) / 32767.0 : (low - 128.0) / 127.0;
}

void effect() {
  float offset = getSampleOffset(), channel = step(RING_WIDTH, getTexel().x);
  if (offset >= arguments.y) discard;
  vec2 split = divide(offset, RING_WIDTH);
  float start = fract(split.y * timing.x) + offset * timing.y + timing.w;
  float frame = split.x * RING_WIDTH * timing.x + floor(split.y * timing.x) + timing.z + floor(start);
  start = fract(start);
  float sum = 0.0, weights = 0.0;
  for (int tap = 0; tap < TAP_COUNT; tap++) {
    float at = float(tap), weight = max(0.0, min(start + (timing.x + timing.y), at + 1.0) - max(start, at));
#if IS_MONO
    sum += weight * 0.5 * (readInput(frame + at, 0.0) + readInput(frame + at, 1.0));
#else
    sum += weight * readInput(frame + at, channel);
#endif
    weights += weight;
  }
  love_PixelColor = packNumber(sum / weights * arguments.w / SAMPLE_RANGE);
}
]]

-- A list of pairs of numbers has COLUMN_COUNT pairs a row. Several lists share a canvas, with their rows interleaved. A
-- pair is one texel of 16-bit floats, or PART_COUNT = 2 packed ones.
local PAIRS = [[
SAMPLER source;

vec2 loadPair(LOVE_HIGHP_OR_MEDIUMP sampler2D pairs, float height, float column, float row) {
  vec2 size = vec2(COLUMN_COUNT * float(PART_COUNT), height), at = vec2(column * float(PART_COUNT), row) + 0.5;
#if PART_COUNT == 1
  vec4 halves = SAMPLE(pairs, at / size);
  return (32.0 * halves.xy + halves.zw) / 1048576.0;
#else
  return vec2(unpackNumber(SAMPLE(pairs, at / size)), unpackNumber(SAMPLE(pairs, (at + vec2(1.0, 0.0)) / size)));
#endif
}
float getColumn() { return floor(getTexel().x / float(PART_COUNT)); }
vec4 encodePair(vec2 pair) {
#if PART_COUNT == 1
  // Ten leading bits, which a 16-bit float holds exactly, and the rest. The rounding makes up for an inexact exp2.
  vec2 scaled = clamp(pair, -1.0, 1.0) * 1048576.0;
  vec2 quantum = floor(exp2(floor(log2(max(abs(scaled), 768.0))) - 9.0) + 0.5);
  vec2 leading = floor(scaled / quantum + 0.5) * quantum;
  return vec4(leading / 32.0, scaled - leading);
#else
  return packNumber(mod(getTexel().x, 2.0) < 0.5 ? pair.x : pair.y);
#endif
}

// With the sample ring as the source. `index` is below twice its capacity.
float loadSample(float index, float channel, float isShifted) {
  vec2 at = divide(index, RING_WIDTH);
  at.x -= at.x >= RING_HEIGHT ? RING_HEIGHT : 0.0;
  vec2 texel = vec2(at.y + channel * RING_WIDTH, at.x) + 0.5;
  float value = SAMPLE_RANGE * unpackNumber(SAMPLE(source, texel / vec2(2.0 * RING_WIDTH, RING_HEIGHT)));
  return (value + isShifted) * (1.0 - 0.5 * isShifted);
}
]]

-- One radix of a Stockham FFT, for each update and stream of a batch, divided by the radix to stay within -1..1. The
-- first stage applies the window, and the last gives GLava's levels. arguments.x counts the lists, y is the length of
-- the transforms that this stage completes, and z is the ring's index of the first update's first sample.
shaders.TRANSFORM = COMMON .. PAIRS .. [[
const float TAU = 6.28318530718;

vec2 multiply(vec2 a, vec2 b) { return vec2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

// The cosine and the sine, by their Taylor series within an eighth of a turn of an axis.
vec2 getRotation(float turns) {
  float quarters = floor(4.0 * turns + 0.5), angle = TAU * (turns - quarters / 4.0), square = angle * angle;
  vec2 series = 1.0 - square * (1.0 / vec2(56.0, 72.0));
  series = 1.0 - square * (1.0 / vec2(30.0, 42.0)) * series;
  series = 1.0 - square * (1.0 / vec2(12.0, 20.0)) * series;
  series = (1.0 - square * (1.0 / vec2(2.0, 6.0)) * series) * vec2(1.0, angle);
  quarters = mod(quarters, 4.0);
  return multiply(series, vec2(abs(quarters - 2.0) - 1.0, 1.0 - abs(quarters - 1.0)));
}

void effect() {
  vec2 rowAndList = divide(getTexel().y, arguments.x);
  float index = rowAndList.x * COLUMN_COUNT + getColumn(), inputLength = arguments.y / float(RADIX);
  vec2 groupAndBin = divide(index, arguments.y);
  float column = groupAndBin.x * inputLength + divide(groupAndBin.y, inputLength).y;
  vec2 twiddle = getRotation(-groupAndBin.y / arguments.y), sum = vec2(0.0);
#if IS_FIRST
  vec2 updateAndStream = divide(rowAndList.y, STREAM_COUNT);
  vec4 isStream = vec4(equal(vec4(updateAndStream.y), vec4(0.0, 1.0, 2.0, 3.0)));
  float channel = dot(isStream, CHANNELS), isShifted = dot(isStream, SHIFTS);
  vec2 phase = multiply(getRotation(2.0 * column / SIZE), WINDOW_START);
#endif
  for (int tap = RADIX - 1; tap >= 0; tap--) {
#if IS_FIRST
    // Two samples in turn are a real and an imaginary part.
    float first = arguments.z + updateAndStream.x * HOP + 2.0 * column + float(tap) * (SIZE / float(RADIX));
    phase = multiply(phase, WINDOW_TAP_STEP);
    vec2 window = (0.53836 - 0.46164 * vec2(phase.x, multiply(phase, WINDOW_SAMPLE_STEP).x)) / SAMPLE_RANGE;
    vec2 term = window * vec2(loadSample(first, channel, isShifted), loadSample(first + 1.0, channel, isShifted));
#else
    vec2 term = loadPair(source, WORK_HEIGHT, column, float(tap) * arguments.x + rowAndList.y);
#endif
    sum = multiply(sum, twiddle) + term;
  }
  sum /= float(RADIX);
#if IS_LAST
  vec2 boost = max(FFT_SCALE * (2.0 * index + vec2(0.0, 1.0)) / SIZE + 1.0 - FFT_CUTOFF, 1.0) / 3.0;
  sum = min(log(abs(sum) * (SAMPLE_RANGE * SIZE / 2.0) + 1.0) * boost, 1.0);
#endif
  love_PixelColor = encodePair(sum);
}
]]

-- Shifts a batch of levels into the lists of each stream's last AGE_COUNT updates after gravity. arguments.x counts the
-- batch's updates, which are at most UPDATE_LIMIT, and y is 0 if nothing is held from before.
shaders.GRAVITY = COMMON .. PAIRS .. [[
SAMPLER held;

void effect() {
  vec2 rowAndList = divide(getTexel().y, AGE_COUNT * STREAM_COUNT), ageAndStream = divide(rowAndList.y, STREAM_COUNT);
  float column = getColumn(), updateCount = arguments.x - ageAndStream.x;
  float heldRow = (rowAndList.x * AGE_COUNT + max(0.0, -updateCount)) * STREAM_COUNT + ageAndStream.y;
  vec2 value = arguments.y * loadPair(held, extent.y, column, heldRow);
  for (int update = 0; update < UPDATE_LIMIT; update++) {
    if (float(update) >= updateCount) break;
    float row = (rowAndList.x * arguments.x + float(update)) * STREAM_COUNT + ageAndStream.y;
    value = max(max(value, loadPair(source, WORK_HEIGHT, column, row)) - FALL, 0.0);
  }
  love_PixelColor = encodePair(value);
}
]]

local STREAM_OUTPUT = [[
float getIndex() { return dot(getTexel(), vec2(1.0, extent.x)); }
vec4 encodeLevel(float level) {
  return vec4(divide(floor(clamp(level, 0.0, 1.0) * 65535.0 + 0.5), 256.0) / 255.0, 0.0, 1.0);
}
]]

-- arguments.x is the stream's list at the newest age that is averaged, and y the source's height.
shaders.AVERAGE = COMMON .. PAIRS .. STREAM_OUTPUT .. [[
#define HELD(age) loadPair(source, arguments.y, at.y, (at.x * AGE_COUNT + float(age)) * STREAM_COUNT + arguments.x)

void effect() {
  vec2 pairAndPart = divide(getIndex(), 2.0), at = divide(pairAndPart.x, COLUMN_COUNT);
  vec2 average = WEIGHTED_SUM;
  love_PixelColor = encodeLevel(pairAndPart.y < 0.5 ? average.x : average.y);
}
]]

-- The arguments are those of `loadSample`, for the first sample.
shaders.WAVEFORM = COMMON .. PAIRS .. STREAM_OUTPUT .. [[
void effect() { love_PixelColor = encodeLevel(loadSample(arguments.x + getIndex(), arguments.y, arguments.z)); }
]]

---@param macros table<string, string|integer>
---@return string defines In a fixed order, since they are the key of a compiled program.
function shaders.formatDefines(macros)
  local lines = {}
  for name, value in pairs(macros) do
    lines[#lines + 1] = ("#define %s %s\n"):format(name, value)
  end
  table.sort(lines)
  return table.concat(lines)
end

---@type shaderfx.Vector
local vector = { name = "" }

---@param program shaderfx.Program The active one.
---@param name string
---@param x number
---@param y number
---@param z number?
---@param w number?
function shaders.sendVector(program, name, x, y, z, w)
  vector.name, vector[1], vector[2], vector[3], vector[4] = name, x, y, z or 0, w or 0
  program:send(vector)
end

---Draws `rowCount` rows of `target` with the active program, in the neutral state.
---@param program shaderfx.Program
---@param source shaderfx.Surface
---@param target shaderfx.Surface
---@param firstRow integer
---@param rowCount integer
function shaders.drawRows(program, source, target, firstRow, rowCount)
  glsl.bind(program, "source", source, "nearest")
  shaders.sendVector(program, "extent", target.width, rowCount)
  graphics.setCanvas(target.texture)
  quad.draw(0, firstRow, target.width, rowCount)
end

return shaders
