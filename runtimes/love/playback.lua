-- Runs one preset's passes, frame after frame. Besides the game's picture, a layer and `toSource` send pictures of
-- their own through the preset. Each goes through a chain of its own, so that their histories stay apart.
local import = ...
local blit = import("blit") ---@type shaderfx.blit
local Executor = import("executor") ---@type shaderfx.Executor
local Priming = import("priming") ---@type shaderfx.Priming
local rules = import("rules") ---@type shaderfx.Rules
local selection = import("selection") ---@type shaderfx.selection
local windowMode = import("window_mode") ---@type shaderfx.windowMode

-- Past any opening animation, and even, so that a flicker is in its bright phase.
local STILL_FRAME = 10000

---@alias shaderfx.ChainName "main"|"mask"|"white"|"black"|"measurement"

---@class shaderfx.ChainInstance
---@field executor shaderfx.Executor
---@field priming shaderfx.Priming? Absent unless the plan prefills history.
---@field frameCount integer? Like the next, of its last frame.
---@field subFrame integer?
---@field pictureRevision integer? The playback's, while the last pass's target holds the picture.

---What a preset is asked to draw.
---@class shaderfx.Request
---@field skipsBlit boolean? A result of warming: the last pass draws straight onto the target.
---@field purpose "draw"|"redraw"|"warm"|"still" A still is a picture with no past. Only a draw moves time on.
---@field isInputNew boolean? In a redraw: an earlier preset has drawn again.
---@field hasNextPreset boolean? Another preset takes the picture as its input.
---@field chain shaderfx.ChainName
---@field input shaderfx.Surface
---@field variant string? The blit that turns the input's values into those of a screen, if they differ.
---@field width number Of the viewport, in pixels.
---@field height number
---@field rotation integer
---@field target shaderfx.Target? If the preset may draw straight onto it.

---@class shaderfx.Playback
---@field context shaderfx.Context
---@field renderScale number
---@field gameFrame integer|false The game's frame count, where it gives one.
---@field chains table<shaderfx.ChainName, shaderfx.ChainInstance> Empty once released.
---@field optimizerProblem string? Why the device does not run the optimised plan.
---@field private name string
---@field private setup shaderfx.ExecutorSetup
---@field private options shaderfx.LoadOptions With every default filled in.
---@field private failure { message: string, [integer]: integer }? With the input's and the viewport's size.
local Playback = {}
Playback.__index = Playback

---Raises an error if the device cannot draw the preset, and then holds nothing.
---@param name string
---@param artifact shaderfx.Artifact
---@param device shaderfx.Device
---@param options shaderfx.LoadOptions
---@param values table<string, number>
---@return shaderfx.Playback
function Playback.new(name, artifact, device, options, values)
  local usual = rules.usual_values
  local context = { revision = 0, draws = 0, frameCount = 0, swapCount = 0, values = values }
  context.inputs, context.textures = {}, {}
  context.sensors = { Gyroscope = { 0, 0, 0 }, Accelerometer = { 0, 0, 0 }, AccelerometerRest = { 0, 0, 0 } }
  context.direction, context.rate, context.rotation = usual.FrameDirection, usual.OriginalFPS, usual.Rotation
  context.subFrame, context.subFrames = usual.CurrentSubFrame, usual.TotalSubFrames
  for _, input in ipairs(artifact.inputs) do
    context.inputs[input] = {}
  end
  local setup = { artifact = artifact, device = device, context = context }
  local optimizerProblem
  setup.plan, setup.selections, optimizerProblem = selection.selectPlan(artifact, device)
  setup.specialise, setup.inputFormat = options.specialise, "rgba8"
  local self = { name = name, setup = setup, options = options, context = context, optimizerProblem = optimizerProblem }
  self.renderScale, self.gameFrame, self.chains = 1, false, {}
  setmetatable(self, Playback)
  local ok, problem = pcall(self.rebuild, self)
  if not ok and setup.plan.is_optimized then
    self:leaveOptimizedPlan(problem)
  elseif not ok then
    error(problem, 0)
  end
  return self
end

---Takes the plan with the author's own passes. If that raises an error, nothing changes.
---@private
---@param cause any Why the optimised plan failed.
function Playback:leaveOptimizedPlan(cause)
  local setup = self.setup
  local plan, selections = setup.plan, setup.selections
  setup.plan, setup.selections = selection.selectPlan(setup.artifact, setup.device, true)
  local ok, problem = pcall(self.rebuild, self)
  if not ok then
    setup.plan, setup.selections = plan, selections
    error(problem, 0)
  end
  self.optimizerProblem = tostring(cause)
end

---@private
---@return shaderfx.ChainInstance
function Playback:newChain()
  local executor = Executor.new(self.setup)
  return { executor = executor, priming = self.setup.plan.prefills_history and Priming.new(executor) or nil }
end

---@param name shaderfx.ChainName
function Playback:closeChain(name)
  local chain = self.chains[name]
  if chain then
    chain.executor:release()
    self.chains[name] = nil
  end
end

function Playback:release()
  for name in pairs(self.chains) do
    self:closeChain(name)
  end
end

---Sets the passes up anew, for other textures of the game's. If that raises an error, they stay as they were.
function Playback:rebuild()
  local main = self:newChain()
  self:release()
  self.chains.main = main
end

---@param holder table The context, or a table in it.
---@param key string|integer
---@param value number|boolean?
function Playback:change(holder, key, value)
  if holder[key] ~= value then
    holder[key] = value
    self.context.revision = self.context.revision + 1
  end
end

---@private
---@param chain shaderfx.ChainInstance
---@return boolean isRepeat The chain's previous draw was of the same frame.
function Playback:startFrame(chain)
  local context = self.context
  if chain == self.chains.main then
    local isNewFrame = context.draws > 0 and context.subFrame == 1
    context.frameCount = self.gameFrame or (isNewFrame and context.frameCount + 1 or context.frameCount)
  end
  local isRepeat = chain.frameCount == context.frameCount and chain.subFrame == context.subFrame
  if chain.frameCount and not isRepeat then
    chain.executor:advance()
  end
  return isRepeat
end

---@private
---@param executor shaderfx.Executor
---@param request shaderfx.Request
---@param width integer
---@param height integer
function Playback:drawStill(executor, request, width, height)
  local context = self.context
  -- Later sub-frames may be black.
  self:change(context, "subFrame", 1)
  executor:forget()
  executor:begin(request.input, request.variant, width, height)
  for _ = 1, executor.historyLength do
    executor:advance()
    executor:begin(request.input, request.variant, width, height)
  end
  repeat until not executor:step(false)
  context.frameCount = STILL_FRAME
  executor:draw()
end

---@private
---@return integer revision It changes with whatever outdates a picture, except the input and the time.
function Playback:getRevision()
  return self.context.revision + windowMode.getGeneration()
end

---Leaves the last frame's picture in the last pass's target, and draws only if it is not there.
---@private
---@param chain shaderfx.ChainInstance
---@param request shaderfx.Request
---@param width integer
---@param height integer
function Playback:redraw(chain, request, width, height)
  local executor = chain.executor
  local isKept = chain.pictureRevision == self:getRevision() and executor:hasSizes(request.input, width, height)
  if request.isInputNew or not isKept then
    executor:begin(request.input, request.variant, width, height)
    executor:draw()
    chain.pictureRevision, request.isInputNew = self:getRevision(), true
  end
end

---@private
---@param request shaderfx.Request
---@param width integer
---@param height integer
---@return boolean? isDone To warm: no step was left. To draw: the picture is on the game's target.
function Playback:run(request, width, height)
  local context, chain = self.context, self.chains[request.chain] or self:newChain()
  local executor, target = chain.executor, self.renderScale == 1 and request.target or nil
  self.chains[request.chain] = chain
  self:change(context, "rotation", request.rotation)
  self:change(context, "keepsSize", request.hasNextPreset or self.renderScale ~= 1)
  if request.purpose == "still" then
    local frameCount, subFrame = context.frameCount, context.subFrame
    local ok, problem = pcall(self.drawStill, self, executor, request, width, height)
    context.frameCount = frameCount
    self:change(context, "subFrame", subFrame)
    return not ok and error(problem, 0) or nil
  elseif request.purpose == "warm" then
    executor:begin(request.input, request.variant, width, height, target, true)
    request.skipsBlit = executor:drawsOnTarget(executor.result)
    return not executor:step(false)
  elseif request.purpose == "redraw" and chain.frameCount then
    return self:redraw(chain, request, width, height)
  end
  local isRepeat, priming = self:startFrame(chain), chain.priming
  if priming then
    priming:startDraw(isRepeat, (self.gameFrame or 0) > 0)
    if isRepeat and not executor:hasSizes(request.input, width, height) then
      priming:restart()
    end
  end
  if request.chain == "main" then
    context.swapCount = context.draws
  end
  executor:begin(request.input, request.variant, width, height, target)
  executor:compileAsDue()
  if priming and priming:isDue() then
    executor:setTarget(nil)
    priming:run(request, width, height)
    executor:setTarget(target)
  end
  chain.frameCount, chain.subFrame = context.frameCount, context.subFrame
  context.draws = context.draws + (request.chain == "main" and 1 or 0)
  local isOnTarget = executor:draw()
  chain.pictureRevision = not isOnTarget and self:getRevision() or nil
  return isOnTarget
end

---@private
---@param request shaderfx.Request
---@param width integer
---@param height integer
---@return boolean? isDone As `run` gives it.
---@return shaderfx.Surface picture
function Playback:runAndUnpack(request, width, height)
  local isDone = self:run(request, width, height)
  return isDone, self.chains[request.chain].executor.result.output.surface:toPlain()
end

---@private
---@param request shaderfx.Request
---@param width integer
---@param height integer
---@return boolean ok
---@return any result As `runAndUnpack` gives it, or else the error.
---@return shaderfx.Surface picture
function Playback:tryRun(request, width, height)
  local ok, result, picture = pcall(self.runAndUnpack, self, request, width, height)
  if self.chains[request.chain] then
    self.chains[request.chain].executor:giveBackTextures()
  end
  return ok, result, picture
end

---After a failure it tries again only when a size changes, and reports nothing more.
---@param request shaderfx.Request
---@return shaderfx.Surface? output
---@return string result The filter that stretches the output, or else the problem.
---@return boolean? isDone As `run` gives it.
function Playback:process(request)
  local failure, input = self.failure, request.input
  if not self.chains.main then
    return nil, "the preset has been released"
  end
  local width = math.max(1, math.floor(request.width * self.renderScale + 0.5))
  local height = math.max(1, math.floor(request.height * self.renderScale + 0.5))
  local sameInput = failure and failure[1] == input.width and failure[2] == input.height
  if sameInput and failure[3] == width and failure[4] == height then
    return nil, failure.message
  end
  local ok, result, output = self:tryRun(request, width, height)
  -- A table has a margin, so it may pass the device's limit on a texture's size where the author's passes do not.
  local chain = not ok and self.chains[request.chain]
  if chain and chain.executor:isStoppedByTable() and pcall(self.leaveOptimizedPlan, self, result) then
    ok, result, output = self:tryRun(request, width, height)
  end
  if not ok then
    self:forget()
    self.failure = { input.width, input.height, width, height, message = self.name .. ": " .. tostring(result) }
    if not failure then
      pcall(self.options.onError, self.failure.message)
    end
    return nil, self.failure.message
  end
  self.failure = nil
  -- Unfiltered, a reduced viewport would stretch into uneven rows and columns.
  local isReduced = self.renderScale ~= 1 and output.width == width and output.height == height
  return output, isReduced and not output.encoded and "linear" or "nearest", result
end

function Playback:forget()
  for _, chain in pairs(self.chains) do
    chain.executor:forget()
    if chain.priming then
      chain.priming:requestClear()
    end
  end
end

---Runs presets in a row, and leaves the picture in `request.input`. One that fails is left out.
---@param playbacks shaderfx.Playback[]
---@param request shaderfx.Request
---@return shaderfx.Filter? filter That stretches the picture. Absent if no preset drew.
---@return boolean? isDone As `run` gives it, for the last that ran.
---@return string? problem The first preset's that failed.
function Playback.runAll(playbacks, request)
  local target, filter, isDone, problem = request.target, nil, request.purpose == "warm", nil
  for index = 1, #playbacks do
    request.target, request.hasNextPreset = index == #playbacks and target or nil, index < #playbacks
    local output, result, isOwnDone = playbacks[index]:process(request)
    if output then
      request.input, request.variant, filter, isDone = output, blit.opaque(output, false), result, isOwnDone
    else
      problem = problem or result
    end
    if request.purpose == "warm" and not isDone then
      break
    end
  end
  return filter, isDone, problem
end

return Playback
