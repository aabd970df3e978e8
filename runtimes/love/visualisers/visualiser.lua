-- A loaded visualiser, as a game sees it: a preset whose input is sound, and whose picture keeps its alpha.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local glsl = import("glsl") ---@type shaderfx.glsl
local Input = import("input") ---@type shaderfx.Input
local parameters = import("parameters") ---@type shaderfx.parameters
local Playback = import("playback") ---@type shaderfx.Playback
local quad = import("quad") ---@type shaderfx.quad
local rules = import("rules") ---@type shaderfx.Rules
local SampleRing = import("visualisers/sample_ring") ---@type shaderfx.SampleRing
local Sound = import("visualisers/sound") ---@type shaderfx.Sound
local Spectrum = import("visualisers/spectrum") ---@type shaderfx.Spectrum
local state = import("state") ---@type shaderfx.state

local expect, isFinite, isObject = arguments.expect, arguments.isFinite, arguments.isObject
local floor, max = math.floor, math.max

-- Of the sound's time. A module with history steps once in each.
local FRAMES_A_SECOND = 60
-- More steps in one draw would only make a slow GPU later still.
local MOST_STEPS = 6
-- A source's position may waver by this much.
local JITTER_SECONDS = 0.05

local SHOW = [[
SAMPLER picture;

void effect() {
  vec4 colour = SAMPLE(picture, VaryingTexCoord.xy), tint = VaryingColor;
#ifdef DECODE
  colour.rgb = decode(colour.rgb / max(colour.a, 1e-4)) * max(colour.a, 1e-4);
#endif
#ifdef STRAIGHT
  tint.rgb *= tint.a;
#endif
  love_PixelColor = colour * tint;
}
]]
local DECODE = love.graphics.isGammaCorrect() and "#define DECODE\n" or ""
local DEFINES = { alphamultiply = DECODE .. "#define STRAIGHT\n", premultiplied = DECODE }

---@class shaderfx.Visualiser: shaderfx.Tunable
---@field dialect shaderfx.Dialect
---@field private audio shaderfx.AudioData
---@field private playback shaderfx.Playback
---@field private sound shaderfx.Sound
---@field private spectrum shaderfx.Spectrum? Absent once it is released.
---@field private request shaderfx.Request
---@field private prepared shaderfx.Surface? The output of `prepare`, until it is drawn.
---@field private hasHistory boolean?
---@field private frame integer? The last that was drawn.
---@field private followed love.SoundData?
---@field private next integer The number of the next sample of that.
---@field private clock number? What the game has set it to.
---@field private midnight number On the timer.
local Visualiser = {}
Visualiser.__index = Visualiser
parameters.addMethodsTo(Visualiser)

---Raises an error if the device cannot draw the visualiser, and then holds nothing.
---@param name string
---@param artifact shaderfx.Artifact
---@param device shaderfx.Device
---@param options shaderfx.LoadOptions With every default filled in.
---@return shaderfx.Visualiser
function Visualiser.new(name, artifact, device, options)
  local audio, now = assert(artifact.audio), os.date("*t")
  local self = setmetatable({ name = name, dialect = artifact.dialect, audio = audio }, Visualiser)
  self:readParameters(artifact)
  self.playback = Playback.new(name, artifact, device, options, self.values)
  local storage = device:selectStorage(rules.byte_storages)
  self.hasHistory = self.playback.chains.main.executor.hasFeedback
  -- The steps that a draw catches up on lie further back.
  local lag = self.hasHistory and math.ceil(audio.rate * MOST_STEPS / FRAMES_A_SECOND) or 0
  local ring = SampleRing.new(Spectrum.getMemory(audio) + lag + 2 * audio.hop, audio.mono, storage)
  self.sound, self.spectrum = Sound.new(audio, ring), Spectrum.new(audio, ring, lag, device)
  local input = self.spectrum.surface
  self.request = { purpose = "draw", chain = "main", input = input, rotation = 0, width = 0, height = 0 }
  self.midnight = love.timer.getTime() - (now.hour * 3600 + now.min * 60 + now.sec)
  return self
end

---@protected
---@param id string
---@param value number
function Visualiser:assign(id, value)
  self.playback:change(self.values, id, value)
end

---Gives a binding such as `fg` one colour. With only its name, the module's own is back.
---@param name string
---@param red number?
---@param green number?
---@param blue number?
---@param alpha number?
function Visualiser:setColour(name, red, green, blue, alpha)
  expect(self.defaults[name] and self.defaults[name .. "_a"], "the visualiser has no colour of that name")
  self:setParameter(name, red and 1 or self.defaults[name])
  for channel, value in pairs({ _r = red or false, _g = green or false, _b = blue or false, _a = alpha or 1 }) do
    self:setParameter(name .. channel, red and value or self.defaults[name .. channel])
  end
end

---@param gain number A factor on the samples that follow.
function Visualiser:setGain(gain)
  expect(isFinite(gain), "the gain is a finite number")
  self.sound.gain = gain
end

---@param seconds number? Since midnight, for a module that shows the time of day. With nil, it is the system's.
function Visualiser:setClock(seconds)
  expect(seconds == nil or isFinite(seconds), "setClock takes seconds, or nil")
  self.clock = seconds
end

---Takes the sound of a recording up to a moment. The moment may jump, in either direction.
---@param data love.SoundData
---@param seconds number As `Source:tell` gives it.
function Visualiser:follow(data, seconds)
  expect(self.spectrum, "the visualiser has been released")
  expect(isObject(data, "SoundData"), "follow takes a SoundData")
  expect(isFinite(seconds) and math.abs(seconds) < 1e9, "follow takes a time in seconds")
  local rate, sound = data:getSampleRate(), self.sound
  local target, reach = floor(seconds * rate + 0.5), math.ceil(sound.ring.capacity * rate / self.audio.rate)
  if not rawequal(data, self.followed) or target < self.next - JITTER_SECONDS * rate or target > self.next + reach then
    self.followed, self.next, self.frame = data, target - reach, nil
    sound:restart(rate, self.next)
    self.spectrum:forget()
  end
  sound:addFrom(data, self.next, target - 1, true)
  self.next = max(self.next, target)
end

---Takes the next samples of a sound that the game makes or records.
---@param samples love.SoundData|number[] A list has numbers from -1 to 1, with the channels in turn.
---@param rate number? Like the next, for a list.
---@param channels integer? By default, 1.
function Visualiser:push(samples, rate, channels)
  expect(self.spectrum, "the visualiser has been released")
  local sound = self.sound
  if isObject(samples, "SoundData") then
    sound:setRate(samples:getSampleRate())
    sound:addFrom(samples, 0, samples:getSampleCount() - 1)
  else
    channels = channels or 1
    expect(type(samples) == "table" and isFinite(rate) and rate >= 1, "push takes a SoundData, or a list and its rate")
    ---@cast rate number
    expect(arguments.isWhole(channels, 1, #samples + 8) and #samples % channels == 0, "the list must have whole frames")
    for index = 1, #samples do
      expect(isFinite(samples[index]), "samples are finite numbers")
    end
    sound:setRate(rate)
    sound:addList(samples, channels)
  end
  self.followed = nil
end

---@private
---@param frame integer
---@return number number Of the sample at which the frame is drawn.
function Visualiser:getSampleNumber(frame)
  return self.hasHistory and frame * self.audio.rate / FRAMES_A_SECOND or self.sound.written
end

---Runs the passes for each frame that is due, in the neutral state.
---@private
---@return shaderfx.Surface output
function Visualiser:run()
  local playback, audio, written = self.playback, self.audio, self.sound.written
  local inputs, cycle, now = playback.context.inputs, audio.time_cycle, floor(written * FRAMES_A_SECOND / audio.rate)
  local first = self.hasHistory and self.frame and math.min(now, max(self.frame + 1, now - MOST_STEPS + 1)) or now
  local output, problem
  self.spectrum:analyse(written, self:getSampleNumber(first), self:getSampleNumber(now))
  for frame = first, now do
    self.spectrum:paint(self:getSampleNumber(frame))
    playback:change(inputs.time, 1, cycle > 0 and frame % cycle or frame)
    playback:change(inputs.clock, 1, (self.clock or love.timer.getTime() - self.midnight) % (24 * 3600))
    playback.gameFrame, self.frame = frame, frame
    output, problem = playback:process(self.request)
  end
  return output or error(problem, 0)
end

---Does the off-screen work of the next `draw` of this size, which then changes no canvas. A change of canvas loses a
---temporary stencil or depth buffer.
---@param width number? By default, the size is the active target's.
---@param height number?
---@return boolean ok
---@return string? problem
function Visualiser:prepare(width, height)
  expect(self.spectrum, "the visualiser has been released")
  local target, request = Input.factsOfTarget(), self.request
  width, height = width or target.unitWidth, height or target.unitHeight
  expect(isFinite(width) and isFinite(height), "prepare takes a width and a height")
  request.width, request.height, self.prepared = width, height, nil
  if width <= 0 or height <= 0 then
    return true
  end
  local ok, result = state.protect(self.run, self)
  self.prepared = ok and result or nil
  return ok, not ok and result or nil
end

---Draws the picture over what is there, with the game's transform, colour and blend mode.
---@param x number?
---@param y number?
---@param width number? By default, the rectangle is the active target.
---@param height number?
---@return boolean ok
---@return string? problem
function Visualiser:draw(x, y, width, height)
  expect(self.spectrum, "the visualiser has been released")
  local graphics, target, request = love.graphics, Input.factsOfTarget(), self.request
  x, y, width, height = x or 0, y or 0, width or target.unitWidth, height or target.unitHeight
  expect(isFinite(x) and isFinite(y) and isFinite(width) and isFinite(height), "draw takes a rectangle")
  if not (self.prepared and request.width == width and request.height == height) then
    local ok, problem = self:prepare(width, height)
    if not self.prepared then
      return ok, problem
    end
  end
  local output = assert(self.prepared)
  self.prepared = nil
  local mode, alphaMode = graphics.getBlendMode()
  graphics.push("all")
  graphics.setBlendMode(mode, "premultiplied")
  graphics.setMeshCullMode("none")
  local isWhole = output.width == width and output.height == height
  glsl.bind(glsl.activate(SHOW, DEFINES[alphaMode]), "picture", output, isWhole and "nearest" or "linear")
  -- A module's first row is the lowest.
  quad.draw(x, y + height, width, -height)
  graphics.pop()
  return true
end

---Frees its shaders, targets and textures at once.
function Visualiser:release()
  if self.spectrum then
    self.playback:release()
    self.spectrum:release()
    self.sound:release()
  end
  self.spectrum, self.followed = nil, nil
end

return Visualiser
