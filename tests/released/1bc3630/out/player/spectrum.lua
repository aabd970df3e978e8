-- Turns sound into the texture that a visualiser's passes read, by GLava's formulas: window, FFT, gravity and
-- averaging. The first pass does the smoothing.
local import = ...
local rules = import("rules") ---@type shaderfx.Rules
local Surface = import("surface") ---@type shaderfx.Surface

local abs, cos, floor, log, max, min, pi = math.abs, math.cos, math.floor, math.log, math.max, math.min, math.pi

-- With less gravity, a peak is remembered for no longer than this when the sound jumps.
local LONGEST_FALL_SECONDS = 2

---@class shaderfx.Spectrum
---@field surface shaderfx.Surface
---@field memory integer How many samples back can still show in the texture.
---@field private audio shaderfx.AudioData
---@field private pixels love.ImageData
---@field private held number[][][] For each stream, its last updates after gravity, in a ring.
---@field private done integer? The number of the last update.
---@field private window number[]
---@field private boost number[]
---@field private reversed integer[] Where each pair of samples goes, for the FFT.
---@field private turns number[] The cosine and the sine of each of its angles.
---@field private numbers number[] Real and imaginary parts in turn.
local Spectrum = {}
Spectrum.__index = Spectrum

---@param count integer
---@return number[]
local function zeros(count)
  local list = {}
  for index = 1, count do
    list[index] = 0
  end
  return list
end

---@private
function Spectrum:tabulate()
  local audio = self.audio
  local size, pairCount = audio.size, floor(audio.size / 2)
  self.window, self.boost, self.reversed, self.turns, self.numbers = {}, {}, { 0 }, {}, zeros(size)
  for index = 0, size - 1 do
    -- GLava's macro leaves out a pair of brackets, which moves the 1 out of the divisor.
    self.window[index + 1] = 0.53836 - 0.46164 * cos(2 * pi * index / size - 1)
    self.boost[index + 1] = max(1, audio.fft_scale * index / size + 1 - audio.fft_cutoff) / 3
  end
  for pair = 1, pairCount - 1 do
    self.reversed[pair + 1] = self.reversed[floor(pair / 2) + 1] / 2 + pair % 2 * pairCount / 2
  end
  for turn = 0, pairCount / 2 - 1 do
    local angle = -2 * pi * turn / pairCount
    self.turns[2 * turn + 1], self.turns[2 * turn + 2] = cos(angle), math.sin(angle)
  end
end

---@param audio shaderfx.AudioData
---@return shaderfx.Spectrum
function Spectrum.new(audio)
  local self = setmetatable({ audio = audio, held = {} }, Spectrum)
  local fall = audio.gravity * LONGEST_FALL_SECONDS > 1 and 1 / audio.gravity or LONGEST_FALL_SECONDS
  self.memory = audio.size + math.ceil(fall * audio.rate) + (#audio.weights + 1) * audio.hop
  self:tabulate()
  for stream = 1, #audio.streams do
    self.held[stream] = {}
    for age = 1, #audio.weights do
      self.held[stream][age] = zeros(audio.needed)
    end
  end
  local height = math.ceil(audio.size / rules.audio_width) * max(1, #audio.streams)
  self.pixels = love.image.newImageData(rules.audio_width, height)
  self.surface = Surface.fromImage(self.pixels, false)
  return self
end

function Spectrum:forget()
  self.done = nil
end

---The unscaled forward FFT of `numbers`, which are in reversed order.
---@private
function Spectrum:transform()
  local numbers, turns, size = self.numbers, self.turns, self.audio.size
  local span = 2
  while span < size do
    local stride, angles = size / span / 2, span / 2
    -- One loop for all butterflies of a size compiles better than two.
    for butterfly = 0, size / 4 - 1 do
      local within = butterfly % angles
      local low, turn = 4 * butterfly - 2 * within + 1, 2 * within * stride + 1
      local high, cosine, sine = low + span, turns[turn], turns[turn + 1]
      local real = cosine * numbers[high] - sine * numbers[high + 1]
      local imaginary = cosine * numbers[high + 1] + sine * numbers[high]
      numbers[high], numbers[high + 1] = numbers[low] - real, numbers[low + 1] - imaginary
      numbers[low], numbers[low + 1] = numbers[low] + real, numbers[low + 1] + imaginary
    end
    span = 2 * span
  end
end

---@private
---@param sound shaderfx.Sound
---@param position integer Of the stream.
---@param update integer
---@param isFirst boolean Nothing is held from before.
function Spectrum:analyse(sound, position, update, isFirst)
  local audio, numbers, window, reversed = self.audio, self.numbers, self.window, self.reversed
  local stream, ring = audio.streams[position], self.held[position]
  local samples, capacity, start = sound.channels[stream.channel + 1], sound.capacity, update * audio.hop - audio.size
  local shift, scale = stream.shifted and 1 or 0, stream.shifted and 0.5 or 1
  for pair = 0, audio.size / 2 - 1 do
    local from, to = 2 * pair, 2 * reversed[pair + 1]
    numbers[to + 1] = (samples[(start + from) % capacity + 1] + shift) * scale * window[from + 1]
    numbers[to + 2] = (samples[(start + from + 1) % capacity + 1] + shift) * scale * window[from + 2]
  end
  self:transform()
  local before, now, boost = ring[(update - 1) % #ring + 1], ring[update % #ring + 1], self.boost
  local kept, fall = isFirst and 0 or 1, audio.gravity * audio.hop / audio.rate
  for index = 1, audio.needed do
    now[index] = max(0, max(kept * before[index], min(log(abs(numbers[index]) + 1) * boost[index], 1)) - fall)
  end
end

---@private
---@param sound shaderfx.Sound
---@param position integer Of the stream.
function Spectrum:paint(sound, position)
  local audio, numbers, ring, width = self.audio, self.numbers, self.held[position], rules.audio_width
  local stream, start = audio.streams[position], self.done * audio.hop - audio.size
  local samples = sound.channels[stream.channel + 1]
  local shift, scale = stream.shifted and 1 or 0, stream.shifted and 0.5 or 1
  for index = 1, audio.needed do
    numbers[index] = stream.spectrum and 0 or (samples[(start + index - 1) % sound.capacity + 1] + shift) * scale
  end
  for age = 1, stream.spectrum and #ring or 0 do
    local held, weight = ring[(self.done - age + 1) % #ring + 1], audio.weights[age]
    for index = 1, audio.needed do
      numbers[index] = numbers[index] + weight * held[index]
    end
  end
  local firstRow = (position - 1) * math.ceil(audio.size / width)
  for index = 0, audio.needed - 1 do
    local steps = floor(max(0, min(numbers[index + 1], 1)) * 65535 + 0.5)
    local high, low = floor(steps / 256), steps % 256
    self.pixels:setPixel(index % width, firstRow + floor(index / width), high / 255, low / 255, 0, 1)
  end
end

---Brings the texture up to the last update at or before this sample.
---@param sound shaderfx.Sound
---@param sample number
function Spectrum:advance(sound, sample)
  local audio, last = self.audio, floor(sample / self.audio.hop)
  if self.done and last <= self.done then
    return
  end
  -- Earlier updates have left no trace by now.
  local earliest = last - math.ceil((self.memory - audio.size) / audio.hop)
  local isCut = not self.done or self.done < earliest
  local first = isCut and earliest or self.done + 1
  self.done = last
  for position, stream in ipairs(audio.streams) do
    for update = first, stream.spectrum and last or first - 1 do
      self:analyse(sound, position, update, isCut and update == first)
    end
    self:paint(sound, position)
  end
  self.surface.texture:replacePixels(self.pixels)
end

function Spectrum:release()
  self.surface:release()
  self.pixels:release()
end

return Spectrum
