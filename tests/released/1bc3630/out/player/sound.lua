-- The last seconds of both channels, at a visualiser's own rate. Each sample is the mean of the input over its time.

local floor = math.floor

-- GLava's pipe divides 16-bit samples by 65,535.
local USUAL_GAIN = 0.5

---@class shaderfx.Sound
---@field channels number[][] The left and the right. Sample N, from 0, lies at N modulo `capacity`, plus 1.
---@field capacity integer
---@field written integer The number of the next sample.
---@field gain number
---@field private audio shaderfx.AudioData
---@field private step number How many samples one of the input's lasts.
---@field private origin number The time of the input's sample 0, in samples.
---@field private taken integer The number of the input's next sample.
---@field private left number Like the next, the sum for the sample that is being made.
---@field private right number
local Sound = {}
Sound.__index = Sound

---@param audio shaderfx.AudioData
---@param capacity integer
---@return shaderfx.Sound
function Sound.new(audio, capacity)
  local self = setmetatable({ audio = audio, capacity = capacity, channels = { {}, {} }, gain = 1 }, Sound)
  self:restart(audio.rate, 0)
  return self
end

---Forgets all, and goes on from this sample of an input that starts at time 0.
---@param rate number
---@param taken integer
function Sound:restart(rate, taken)
  self.step, self.origin, self.taken, self.left, self.right = self.audio.rate / rate, 0, taken, 0, 0
  self.written = floor(taken * self.step)
  for index = 1, self.capacity do
    self.channels[1][index], self.channels[2][index] = 0, 0
  end
end

---@param rate number Of the samples that follow.
function Sound:setRate(rate)
  local step = self.audio.rate / rate
  if step ~= self.step then
    self.step, self.origin, self.taken = step, self.origin + self.taken * self.step, 0
  end
end

---@param left number
---@param right number
function Sound:add(left, right)
  local from, to = self.origin + self.taken * self.step, self.origin + (self.taken + 1) * self.step
  self.taken = self.taken + 1
  while to >= self.written + 1 do
    local share, index, scale = self.written + 1 - from, self.written % self.capacity + 1, USUAL_GAIN * self.gain
    local ownLeft, ownRight = scale * (self.left + share * left), scale * (self.right + share * right)
    if self.audio.mono then
      ownLeft = (ownLeft + ownRight) / 2
      ownRight = ownLeft
    end
    self.channels[1][index], self.channels[2][index] = ownLeft, ownRight
    self.written, self.left, self.right = self.written + 1, 0, 0
    from = self.written
  end
  self.left, self.right = self.left + (to - from) * left, self.right + (to - from) * right
end

---Adds a stretch of a recording. It is silent before its start and after its end.
---@param data love.SoundData
---@param first integer
---@param last integer
function Sound:addFrom(data, first, last)
  local length, channels = data:getSampleCount(), data:getChannelCount()
  local toRight = channels > 1 and 1 or 0
  for index = first, last do
    if index >= 0 and index < length then
      self:add(data:getSample(index * channels), data:getSample(index * channels + toRight))
    else
      self:add(0, 0)
    end
  end
end

return Sound
