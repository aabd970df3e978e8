-- The last samples of both channels, in a canvas. Lua writes single samples, and the GPU resamples long chunks straight
-- from the bytes of a SoundData.
local import = ...
local float = import("float") ---@type shaderfx.float
local glsl = import("glsl") ---@type shaderfx.glsl
local shaders = import("visualisers/sound_shaders") ---@type shaderfx.soundShaders
local Surface = import("surface") ---@type shaderfx.Surface

local floor, max, min = math.floor, math.max, math.min

-- Samples of one channel in a row.
local WIDTH = 256
-- A sample of greater magnitude is clamped.
local SAMPLE_RANGE = 16
-- The texture of a chunk, in texels of 4 bytes.
local PCM_WIDTH, MAX_PCM_HEIGHT = 128, 1024

---@class shaderfx.SampleChunk
---@field first integer The number of its first sample.
---@field limit integer That of the sample after its last.
---@field pcm shaderfx.Surface? Absent for silence, as the rest may be.
---@field startFrame number Where in `pcm` the sample `first` starts.
---@field ratio number Frames of `pcm` for each sample.
---@field gain number
---@field sampleBytes integer
---@field channelCount integer
---@field defines string? Once it has been drawn.

---@class shaderfx.SampleRing
---@field capacity integer Sample N has the index N modulo this.
---@field canvas shaderfx.Surface
---@field defines string What a shader needs in order to read the canvas.
---@field private pixels love.ImageData The samples that Lua wrote.
---@field private image shaderfx.Surface? Of `pixels`.
---@field private chunks shaderfx.SampleChunk[] The oldest first. They override `pixels`.
---@field private flushed number The canvas has the samples before this one.
local SampleRing = { MAX_RATIO = WIDTH, MAX_ROW_FRAMES = 4 * PCM_WIDTH }
SampleRing.__index = SampleRing

---@param minCapacity integer
---@param isMono boolean A chunk gives both channels the mean of the two.
---@param storage shaderfx.Storage For four bytes a texel.
---@return shaderfx.SampleRing
function SampleRing.new(minCapacity, isMono, storage)
  local height = math.ceil(minCapacity / WIDTH)
  local self = { capacity = height * WIDTH, canvas = Surface.new(storage), chunks = {}, flushed = -math.huge }
  self.pixels = love.image.newImageData(2 * WIDTH, height)
  self.defines = shaders.formatDefines({
    RING_WIDTH = float.literal(WIDTH),
    RING_HEIGHT = float.literal(height),
    SAMPLE_RANGE = float.literal(SAMPLE_RANGE),
    PCM_WIDTH = float.literal(PCM_WIDTH),
    IS_MONO = isMono and 1 or 0,
  })
  return setmetatable(self, SampleRing)
end

---As `packNumber` of the shaders. It calls no function, since that is slow without a JIT.
---@param value number
---@return number red
---@return number green
---@return number blue
---@return number alpha
local function packSample(value)
  local sign, first = 0, value * (128 / SAMPLE_RANGE)
  if first < 0 then
    sign, first = 128, -first
  end
  first = first < 127.99999 and first or 127.99999
  local second = first % 1 * 256
  local third = second % 1 * 256
  local fourth = third % 1 * 256
  return (sign + first - second / 256) / 255, (second - third / 256) / 255, (third - fourth / 256) / 255, fourth / 255
end

---@param number integer
---@param left number
---@param right number
function SampleRing:writeSample(number, left, right)
  local index, pixels = number % self.capacity, self.pixels
  local column = index % WIDTH
  local row = (index - column) / WIDTH
  pixels:setPixel(column, row, packSample(left))
  pixels:setPixel(column + WIDTH, row, packSample(right))
end

---Copies a run of frames to the GPU, in whole rows of a texture.
---@param data love.SoundData
---@param first integer
---@param count integer At least `MAX_ROW_FRAMES`.
---@return shaderfx.SampleChunk chunk With only the fields that describe `data`.
---@return integer copiedCount
function SampleRing.uploadFrames(data, first, count)
  local sampleBytes, channelCount = data:getBitDepth() / 8, data:getChannelCount()
  local frameBytes, rowBytes = sampleBytes * channelCount, 4 * PCM_WIDTH
  local height = min(floor(count * frameBytes / rowBytes), MAX_PCM_HEIGHT)
  local view = require("love.data").newDataView(data, first * frameBytes, height * rowBytes)
  local pixels = love.image.newImageData(PCM_WIDTH, height, "rgba8", view)
  local chunk = { pcm = Surface.fromImage(pixels, false), sampleBytes = sampleBytes, channelCount = channelCount }
  view:release()
  pixels:release()
  return chunk, floor(height * rowBytes / frameBytes)
end

---@private
---@param oldest number The first sample that is still needed.
function SampleRing:dropChunks(oldest)
  local chunks = self.chunks
  while chunks[1] and chunks[1].limit <= oldest do
    local pcm = table.remove(chunks, 1).pcm
    if pcm then
      pcm:release()
    end
  end
end

---@param chunk shaderfx.SampleChunk
function SampleRing:addChunk(chunk)
  self:dropChunks(chunk.limit - self.capacity)
  table.insert(self.chunks, chunk)
end

---The next `flush` draws every sample again.
function SampleRing:invalidate()
  self.flushed = -math.huge
end

---The caller then writes a whole ring of samples, from any number.
function SampleRing:restart()
  self:dropChunks(math.huge)
  self:invalidate()
end

---Draws the samples from `first` to `limit` with the active program, whose arguments go on with `z` and `w`.
---@private
---@param program shaderfx.Program
---@param source shaderfx.Surface
---@param first integer
---@param limit integer
---@param z number
---@param w number?
function SampleRing:drawSamples(program, source, first, limit, z, w)
  local index, canvas = first % self.capacity, self.canvas
  local firstRow, limitRow = floor(index / WIDTH), math.ceil((index + limit - first) / WIDTH)
  -- LÖVE 11 flips a scissor that was set while the screen was the target.
  love.graphics.setCanvas(canvas.texture)
  if limitRow <= canvas.height then
    love.graphics.setScissor(0, firstRow, canvas.width, limitRow - firstRow)
  end
  shaders.sendVector(program, "arguments", index, limit - first, z, w)
  shaders.drawRows(program, source, canvas, 0, canvas.height)
  love.graphics.setScissor()
end

---@private
---@param first integer
---@param limit integer
---@param factor 0|1 On the samples that Lua wrote.
function SampleRing:copySamples(first, limit, factor)
  self:drawSamples(glsl.activate(shaders.COPY, self.defines), self.image, first, limit, factor)
end

---@private
---@param chunk shaderfx.SampleChunk
---@param first integer
function SampleRing:resampleChunk(chunk, first)
  local ratio, sampleBytes, channelCount = chunk.ratio, chunk.sampleBytes, chunk.channelCount
  chunk.defines = chunk.defines or ("%s#define TAP_COUNT %d\n"):format(self.defines, math.ceil(ratio) + 1)
  local program = glsl.activate(shaders.RESAMPLE, chunk.defines)
  local coarseRatio, start = floor(ratio * WIDTH) / WIDTH, chunk.startFrame + (first - chunk.first) * ratio
  shaders.sendVector(program, "timing", coarseRatio, ratio - coarseRatio, floor(start), start % 1)
  local rightOffset = channelCount > 1 and sampleBytes or 0
  shaders.sendVector(program, "encoding", sampleBytes * channelCount, rightOffset, sampleBytes - 1)
  self:drawSamples(program, chunk.pcm, first, chunk.limit, chunk.pcm.height, chunk.gain)
end

---Brings the canvas up to date, in the neutral state.
---@param limit integer The number of the next sample.
function SampleRing:flush(limit)
  local first = max(self.flushed, limit - self.capacity)
  if first >= limit then
    return
  end
  self.canvas:resize(2 * WIDTH, self.capacity / WIDTH)
  self.image = self.image or Surface.fromImage(self.pixels, false)
  local newest = self.chunks[#self.chunks]
  if not (newest and newest.first <= first and newest.limit >= limit) then
    local texture = self.image.texture --[[@as love.Image]]
    texture:replacePixels(self.pixels)
    self:copySamples(first, limit, 1)
  end
  self:dropChunks(limit - self.capacity)
  for _, chunk in ipairs(self.chunks) do
    if chunk.limit > first and chunk.pcm then
      self:resampleChunk(chunk, max(first, chunk.first))
    elseif chunk.limit > first then
      self:copySamples(max(first, chunk.first), chunk.limit, 0)
    end
  end
  self.flushed = limit
end

function SampleRing:release()
  self:dropChunks(math.huge)
  self.canvas:release()
  self.pixels:release()
  if self.image then
    self.image:release()
  end
end

return SampleRing
