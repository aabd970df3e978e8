-- Resamples a game's sound to a visualiser's own rate. Each sample is the mean of the input over its time.
local import = ...
local SampleRing = import("visualisers/sample_ring") ---@type shaderfx.SampleRing

local ceil, floor, max, min = math.ceil, math.floor, math.max, math.min

-- GLava's pipe divides 16-bit samples by 65,535.
local USUAL_GAIN = 0.5
-- A longer run of a SoundData goes to the GPU as a chunk. That takes less time, but makes garbage.
local MAX_LUA_FRAMES = 1600
-- A recording that advances by at most the first has the second uploaded ahead, for the calls that follow.
local MAX_STEADY_FRAMES, READ_AHEAD_FRAMES = 8192, 65536
-- One frame in this many shows whether the game has written to a recording since its upload.
local PROBE_INTERVAL = 256

---The frames of a chunk. The chunk grows as they are added.
---@class shaderfx.ChunkInput
---@field chunk shaderfx.SampleChunk
---@field data love.SoundData? Absent for silence.
---@field first integer Like `limit`, a frame of `data`.
---@field limit integer
---@field taken integer The input's number of the frame `first`.
---@field probes table<integer, number> The left sample of some frames, as uploaded.

---@class shaderfx.Sound
---@field ring shaderfx.SampleRing
---@field written integer The number of the next sample.
---@field gain number
---@field private audio shaderfx.AudioData
---@field private step number How many samples one of the input's frames lasts.
---@field private origin number The time of the input's frame 0, in samples.
---@field private taken integer The number of the input's next frame.
---@field private left number Like the next, the sum for the sample that is being made.
---@field private right number
---@field private input shaderfx.ChunkInput? That of the last run, if its recording is followed.
---@field private lastGain number? That of the last run.
---@field private mutableData love.SoundData? A recording that the game writes to, which is never read ahead.
local Sound = {}
Sound.__index = Sound

---@param audio shaderfx.AudioData
---@param ring shaderfx.SampleRing
---@return shaderfx.Sound
function Sound.new(audio, ring)
  local self = setmetatable({ audio = audio, ring = ring, gain = 1 }, Sound)
  self:restart(audio.rate, 0)
  return self
end

---Goes on from this frame of an input that starts at time 0. The caller then adds enough frames to fill the ring.
---@param rate number
---@param taken integer
function Sound:restart(rate, taken)
  self.step, self.origin, self.taken = self.audio.rate / rate, 0, 0
  self:skipFrames(taken)
  self.ring:restart()
end

---@param rate number Of the frames that follow.
function Sound:setRate(rate)
  local step = self.audio.rate / rate
  if step ~= self.step then
    self.step, self.origin, self.taken = step, self.origin + self.taken * self.step, 0
  end
end

---@private
---@param count integer
function Sound:skipFrames(count)
  self.taken, self.left, self.right, self.input = self.taken + count, 0, 0, nil
  self.written = floor(self.origin + self.taken * self.step)
end

---@private
---@param count integer Of the frames that follow.
---@return integer skippedCount Of their first, which the others would overwrite.
function Sound:skipOverwritten(count)
  local skippedCount = max(0, count - ceil((self.ring.capacity + 1) / self.step))
  if skippedCount > 0 then
    self:skipFrames(skippedCount)
  end
  return skippedCount
end

---@private
---@generic T
---@param getSample fun(source: T, index: integer): number
---@param source T
---@param firstIndex integer
---@param count integer Of frames.
---@param channelCount integer
function Sound:resampleFrames(getSample, source, firstIndex, count, channelCount)
  local ring, isMono, scale = self.ring, self.audio.mono, USUAL_GAIN * self.gain
  local step, origin, taken, written = self.step, self.origin, self.taken, self.written
  local leftSum, rightSum, from = self.left, self.right, max(origin + taken * step, written)
  for index = firstIndex, firstIndex + (count - 1) * channelCount, channelCount do
    local left = getSample(source, index)
    local right = channelCount > 1 and getSample(source, index + 1) or left
    taken = taken + 1
    local to = origin + taken * step
    while to >= written + 1 do
      local share = written + 1 - from
      leftSum, rightSum = scale * (leftSum + share * left), scale * (rightSum + share * right)
      if isMono then
        leftSum = (leftSum + rightSum) / 2
        rightSum = leftSum
      end
      ring:writeSample(written, leftSum, rightSum)
      written, from, leftSum, rightSum = written + 1, written + 1, 0, 0
    end
    leftSum, rightSum, from = leftSum + (to - from) * left, rightSum + (to - from) * right, to
  end
  self.taken, self.written, self.left, self.right = taken, written, leftSum, rightSum
end

---@param samples number[] With the channels in turn.
---@param channelCount integer
function Sound:addList(samples, channelCount)
  local count = #samples / channelCount
  local skippedCount = self:skipOverwritten(count)
  self:resampleFrames(rawget, samples, skippedCount * channelCount + 1, count - skippedCount, channelCount)
end

---@return number
local function getSilence()
  return 0
end

---@private
---@param data love.SoundData? Absent for silence.
---@param first integer
---@param count integer
function Sound:resampleData(data, first, count)
  local channelCount = data and data:getChannelCount() or 1
  self:resampleFrames(data and data.getSample or getSilence, data, first * channelCount, count, channelCount)
end

---@private
---@param data love.SoundData?
---@param first integer
---@param frameCount integer To upload, at most.
---@param ahead integer The first frame that this call does not add.
---@return shaderfx.ChunkInput
function Sound:openChunk(data, first, frameCount, ahead)
  local ratio, chunk, probes = 1 / self.step, {}, {}
  if data then
    chunk, frameCount = SampleRing.uploadFrames(data, first, frameCount)
    local channelCount = data:getChannelCount()
    for frame = ceil(ahead / PROBE_INTERVAL) * PROBE_INTERVAL, first + frameCount - 1, PROBE_INTERVAL do
      probes[frame] = data:getSample(frame * channelCount)
    end
  end
  local taken, start = self.taken, self.origin + self.taken * self.step
  -- A chunk has whole samples only, so Lua ends the one before it.
  self:resampleData(data, first, ceil(ratio))
  chunk.first, chunk.limit, chunk.startFrame = self.written, self.written, (self.written - start) * ratio
  chunk.ratio, chunk.gain = ratio, USUAL_GAIN * self.gain
  self.ring:addChunk(chunk)
  return { chunk = chunk, data = data, first = first, limit = first + frameCount, taken = taken, probes = probes }
end

---@private
---@param input shaderfx.ChunkInput
---@param limit integer The frame after the last to add.
function Sound:extendChunk(input, limit)
  local start = self.origin + input.taken * self.step
  input.chunk.limit = floor(self.origin + (input.taken + limit - input.first) * self.step)
  -- Lua starts the sample after the chunk.
  local offset = max(0, floor((input.chunk.limit - start) / self.step))
  self.taken, self.written, self.left, self.right = input.taken + offset, input.chunk.limit, 0, 0
  self:resampleData(input.data, input.first + offset, limit - input.first - offset)
end

---@private
---@param data love.SoundData?
---@param first integer
---@param limit integer
---@return shaderfx.ChunkInput? input The last one, if it has the frame `first` and is still right up to `limit`.
function Sound:findInput(data, first, limit)
  local input = self.input
  if not (input and rawequal(input.data, data) and first < input.limit and self.gain == self.lastGain) then
    return nil
  end
  if not data then
    return input
  end
  for frame = ceil(first / PROBE_INTERVAL) * PROBE_INTERVAL, limit - 1, PROBE_INTERVAL do
    if input.probes[frame] and input.probes[frame] ~= data:getSample(frame * data:getChannelCount()) then
      self.mutableData = data
      return nil
    end
  end
  return input
end

---@private
---@param data love.SoundData? Absent for silence.
---@param first integer
---@param limit integer
---@param isFollowed boolean? The next call is likely to go on from `limit`.
function Sound:addRun(data, first, limit, isFollowed)
  local ratio, length = 1 / self.step, data and data:getSampleCount() or math.huge
  while first < limit do
    local input, count = isFollowed and self:findInput(data, first, limit), limit - first
    local isSteady = isFollowed and count <= MAX_STEADY_FRAMES and self.gain == self.lastGain
    local aheadCount = isSteady and READ_AHEAD_FRAMES or SampleRing.MAX_ROW_FRAMES
    local canReadAhead = isFollowed and not (data and rawequal(data, self.mutableData))
    local uploadCount = min(count + (canReadAhead and aheadCount or 0), length - first)
    if not input and uploadCount > MAX_LUA_FRAMES and ratio <= min(count, SampleRing.MAX_RATIO) then
      input = self:openChunk(data, first, uploadCount, limit)
    end
    self.input, self.lastGain = isFollowed and input or nil, self.gain
    if not input then
      return self:resampleData(data, first, count)
    end
    first = min(limit, input.limit)
    self:extendChunk(input, first)
  end
end

---Adds the frames from `first` to `last` of a recording. It is silent before its start and after its end.
---@param data love.SoundData
---@param first integer
---@param last integer
---@param isFollowed boolean? Unless `restart` comes between, the last call was for the frames just before these.
function Sound:addFrom(data, first, last, isFollowed)
  local limit = max(first, last + 1)
  first = first + self:skipOverwritten(limit - first)
  local recordedFirst = min(max(first, 0), limit)
  local recordedLimit = max(recordedFirst, min(limit, data:getSampleCount()))
  self:addRun(nil, first, recordedFirst, isFollowed)
  self:addRun(data, recordedFirst, recordedLimit, isFollowed)
  self:addRun(nil, recordedLimit, limit, isFollowed)
end

function Sound:release()
  self.ring:release()
  self.input, self.mutableData = nil, nil
end

return Sound
