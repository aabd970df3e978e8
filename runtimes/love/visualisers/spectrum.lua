-- Turns sound into the texture that a visualiser's passes read, by GLava's formulas: window, FFT, gravity and
-- averaging. The GPU does that for a whole batch of updates at once, so Lua's work does not grow with a gap. The first
-- pass does the smoothing.
local import = ...
local float = import("float") ---@type shaderfx.float
local glsl = import("glsl") ---@type shaderfx.glsl
local rules = import("rules") ---@type shaderfx.Rules
local shaders = import("visualisers/sound_shaders") ---@type shaderfx.soundShaders
local Surface = import("surface") ---@type shaderfx.Surface
local windowMode = import("window_mode") ---@type shaderfx.windowMode

local ceil, floor, max, min = math.ceil, math.floor, math.max, math.min

-- With less gravity, a peak is remembered for no longer than this when the sound jumps.
local LONGEST_FALL_SECONDS = 2
-- Of each stage but the first. A stage's input has a row for each of its taps.
local RADIX = 8
-- The canvases of a batch then have at most 2,048 rows, with four streams.
local MAX_BATCH_SIZE = 64
-- A driver may unroll the loop over a batch and run every iteration, so batches up to this size have their own program.
local STEADY_BATCH_SIZE = 2

---@class shaderfx.TransformStage
---@field defines string
---@field length integer Of the transforms that it completes.
---@field rowCount integer Of each list. The last stage leaves out what no pass reads.

---@class shaderfx.Spectrum
---@field surface shaderfx.Surface
---@field private audio shaderfx.AudioData
---@field private ring shaderfx.SampleRing
---@field private streamCount integer Of those that have a spectrum.
---@field private settlingCount integer An update leaves no trace after this many more.
---@field private batchSize integer
---@field private ageCount integer
---@field private width integer Of `work` and `held`.
---@field private defines string
---@field private gravityDefines { steady: string, full: string }
---@field private stages shaderfx.TransformStage[]
---@field private work shaderfx.Surface[] The input and the output of a stage.
---@field private held shaderfx.Surface[] The last updates after gravity, and the canvas for the next.
---@field private analysed integer? The newest update in `held`.
---@field private painted integer? The update in `surface`.
---@field private generation integer? Of the window's mode.
local Spectrum = {}
Spectrum.__index = Spectrum

---@param audio shaderfx.AudioData
---@return integer sampleCount How far back a sample can still show in the texture.
function Spectrum.getMemory(audio)
  local fall = audio.gravity * LONGEST_FALL_SECONDS > 1 and 1 / audio.gravity or LONGEST_FALL_SECONDS
  return audio.size + ceil(fall * audio.rate) + (#audio.weights + 1) * audio.hop
end

---@private
---@param partCount 1|2 Texels for each complex number.
---@return string
function Spectrum:formatDefines(partCount)
  local audio, channels, shifts, terms = self.audio, { 0, 0, 0, 0 }, { 0, 0, 0, 0 }, {}
  self.streamCount = 0
  for _, stream in ipairs(audio.streams) do
    if stream.spectrum then
      self.streamCount = self.streamCount + 1
      channels[self.streamCount], shifts[self.streamCount] = stream.channel, stream.shifted and 1 or 0
    end
  end
  for age, weight in ipairs(audio.weights) do
    terms[age] = ("%s * HELD(%d)"):format(float.literal(weight), age - 1)
  end
  ---@type table<string, any>
  local macros = {
    SIZE = audio.size,
    HOP = audio.hop,
    FFT_SCALE = audio.fft_scale,
    FFT_CUTOFF = audio.fft_cutoff,
    FALL = audio.gravity * audio.hop / audio.rate,
    STREAM_COUNT = max(1, self.streamCount),
    AGE_COUNT = self.ageCount,
    COLUMN_COUNT = self.width / partCount,
    WORK_HEIGHT = RADIX * self.batchSize * self.streamCount,
  }
  for name, number in pairs(macros) do
    macros[name] = ("(%s)"):format(float.literal(number))
  end
  macros.PART_COUNT, macros.WEIGHTED_SUM = partCount, table.concat(terms, " + ")
  macros.CHANNELS, macros.SHIFTS = ("vec4(%d, %d, %d, %d)"):format(unpack(channels)),
    ("vec4(%d, %d, %d, %d)"):format(unpack(shifts))
  return self.ring.defines .. shaders.formatDefines(macros)
end

---@param angle number
---@return string
local function formatRotation(angle)
  return ("vec2(%s, %s)"):format(float.literal(math.cos(angle)), float.literal(math.sin(angle)))
end

---@private
---@return shaderfx.TransformStage[]
function Spectrum:planStages()
  local stages, audio = {}, self.audio
  local length = audio.size / 2
  while length > 1 do
    local isLast = #stages == 0
    local macros = { RADIX = min(length, RADIX), IS_FIRST = length <= RADIX and 1 or 0, IS_LAST = isLast and 1 or 0 }
    -- GLava's macro leaves out a pair of brackets, which subtracts 1 from the window's angle.
    macros.WINDOW_START, macros.WINDOW_TAP_STEP = formatRotation(-1), formatRotation(-2 * math.pi / macros.RADIX)
    macros.WINDOW_SAMPLE_STEP = formatRotation(2 * math.pi / audio.size)
    local rowCount = isLast and ceil(RADIX * audio.needed / audio.size) or RADIX
    local defines = self.defines .. shaders.formatDefines(macros)
    table.insert(stages, 1, { defines = defines, length = length, rowCount = rowCount })
    length = length / RADIX
  end
  return stages
end

---@param audio shaderfx.AudioData
---@param ring shaderfx.SampleRing
---@param lag integer How many samples `paint` may be behind `analyse`.
---@param device shaderfx.Device
---@return shaderfx.Spectrum
function Spectrum.new(audio, ring, lag, device)
  local byteStorage = ring.canvas.storage
  local self = setmetatable({ audio = audio, ring = ring, surface = Surface.new(byteStorage) }, Spectrum)
  local storage = device.formats.rgba16f and { format = "rgba16f" } or byteStorage
  local partCount, lagCount = device.formats.rgba16f and 1 or 2, ceil(lag / audio.hop)
  self.settlingCount = ceil((Spectrum.getMemory(audio) - audio.size) / audio.hop)
  self.batchSize, self.ageCount = min(self.settlingCount + lagCount + 1, MAX_BATCH_SIZE), #audio.weights + lagCount
  self.width = partCount * audio.size / 2 / RADIX
  self.work, self.held = { Surface.new(storage), Surface.new(storage) }, { Surface.new(storage), Surface.new(storage) }
  self.defines = self:formatDefines(partCount)
  self.gravityDefines = {
    steady = self.defines .. shaders.formatDefines({ UPDATE_LIMIT = STEADY_BATCH_SIZE }),
    full = self.defines .. shaders.formatDefines({ UPDATE_LIMIT = self.batchSize }),
  }
  self.stages = self.streamCount > 0 and self:planStages() or {}
  return self
end

function Spectrum:forget()
  self.analysed, self.painted = nil, nil
end

---@private
---@param update integer
---@return integer index In the ring, of the update's first sample.
function Spectrum:getWindowStart(update)
  return (update * self.audio.hop - self.audio.size) % self.ring.capacity
end

---@private
---@param first integer The first update.
---@param count integer
---@param isFirst boolean Nothing is held from before.
function Spectrum:analyseBatch(first, count, isFirst)
  local work, held, source, listCount = self.work, self.held, self.ring.canvas, count * self.streamCount
  for index, stage in ipairs(self.stages) do
    local program, target = glsl.activate(shaders.TRANSFORM, stage.defines), work[index % 2 + 1]
    target:resize(self.width, RADIX * self.batchSize * self.streamCount)
    shaders.sendVector(program, "arguments", listCount, stage.length, self:getWindowStart(first))
    shaders.drawRows(program, source, target, 0, stage.rowCount * listCount)
    source = target
  end
  local height = self.stages[#self.stages].rowCount * self.ageCount * self.streamCount
  held[1]:resize(self.width, height)
  held[2]:resize(self.width, height)
  local defines = self.gravityDefines[count <= STEADY_BATCH_SIZE and "steady" or "full"]
  local program = glsl.activate(shaders.GRAVITY, defines)
  glsl.bind(program, "held", held[1], "nearest")
  shaders.sendVector(program, "arguments", count, isFirst and 0 or 1)
  shaders.drawRows(program, source, held[2], 0, height)
  held[1], held[2] = held[2], held[1]
end

---Prepares, in the neutral state, for calls of `paint` with samples from `oldest` to `newest`.
---@param written integer The number of the ring's next sample.
---@param oldest number
---@param newest number
function Spectrum:analyse(written, oldest, newest)
  local audio, generation = self.audio, windowMode.getGeneration()
  if generation ~= self.generation then
    self.generation = generation
    self.ring:invalidate()
    self:forget()
  end
  self.surface:resize(rules.audio_width, ceil(audio.size / rules.audio_width) * max(1, #audio.streams))
  self.ring:flush(written)
  local earliest, last = floor(oldest / audio.hop) - self.settlingCount, floor(newest / audio.hop)
  local isCut = not self.analysed or self.analysed < earliest
  local first = isCut and earliest or self.analysed + 1
  for start = first, self.streamCount > 0 and last or first - 1, self.batchSize do
    self:analyseBatch(start, min(self.batchSize, last - start + 1), isCut and start == first)
  end
  self.analysed = last
end

---Draws the last update at or before this sample into `surface`.
---@param sample number
function Spectrum:paint(sample)
  local audio, width, update = self.audio, rules.audio_width, floor(sample / self.audio.hop)
  if update == self.painted then
    return
  end
  local list, held = (self.analysed - update) * self.streamCount, self.held[1]
  for index, stream in ipairs(audio.streams) do
    local program = glsl.activate(stream.spectrum and shaders.AVERAGE or shaders.WAVEFORM, self.defines)
    if stream.spectrum then
      shaders.sendVector(program, "arguments", list, held.height)
      list = list + 1
    else
      shaders.sendVector(program, "arguments", self:getWindowStart(update), stream.channel, stream.shifted and 1 or 0)
    end
    local source, firstRow = stream.spectrum and held or self.ring.canvas, (index - 1) * ceil(audio.size / width)
    shaders.drawRows(program, source, self.surface, firstRow, ceil(audio.needed / width))
  end
  self.painted = update
end

function Spectrum:release()
  for _, surface in ipairs({ self.surface, self.work[1], self.work[2], self.held[1], self.held[2] }) do
    surface:release()
  end
end

return Spectrum
