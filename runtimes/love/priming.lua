-- Fills an executor's history and feedback with the current input. They start black, as in RetroArch, and a game that
-- holds its frame count would otherwise show a mix with black for as long as it is paused.
local import = ...
local windowMode = import("window_mode") ---@type shaderfx.windowMode

-- Feedback has no closed form, so it is iterated. The steps are spread over draws to bound the cost of each.
local STEPS_PER_DRAW, TOTAL_STEPS = 8, 64
-- A 60 Hz game on a 240 Hz display draws each frame this many times, and must start as it does at 60 Hz.
local MAX_DRAWS_PER_FRAME = 4

---@class shaderfx.Priming
---@field private executor shaderfx.Executor
---@field private generation integer Of the window mode, at the last draw.
---@field private drawCount integer Of the current frame. It is 0 before the first frame.
---@field private isBlack boolean No frame has entered history or feedback since they were cleared.
---@field private isClearRequested boolean? The game asked for a black start.
---@field private remainingSteps integer
local Priming = {}
Priming.__index = Priming

---@param executor shaderfx.Executor
---@return shaderfx.Priming
function Priming.new(executor)
  local self = { executor = executor, generation = windowMode.getGeneration(), drawCount = 0, isBlack = true }
  self.remainingSteps = 0
  return setmetatable(self, Priming)
end

function Priming:requestClear()
  self.isBlack, self.isClearRequested, self.drawCount, self.remainingSteps = true, true, 0, 0
end

---Call it before each draw's `Executor:begin`.
---@param isRepeat boolean The draw has the frame count of the previous one.
---@param isMidGame boolean The game has set a frame count above 0.
function Priming:startDraw(isRepeat, isMidGame)
  local generation, isFirstDraw = windowMode.getGeneration(), self.drawCount == 0
  if not (isRepeat or isFirstDraw) then
    self.isBlack, self.remainingSteps, self.drawCount = false, 0, 0
  end
  self.drawCount = self.drawCount + 1
  local wasCleared = generation ~= self.generation and not isFirstDraw
  local startsMidGame = isFirstDraw and isMidGame and not self.isClearRequested
  if wasCleared or startsMidGame or self.isBlack and self.drawCount > MAX_DRAWS_PER_FRAME then
    self:restart()
  end
  self.generation = generation
end

function Priming:restart()
  self.isBlack, self.remainingSteps = false, TOTAL_STEPS
  self.executor:forget()
end

---Takes the steps that are due. The executor has begun its frame with no target, and is left so.
---@param request shaderfx.Request
---@param width integer Of the viewport.
---@param height integer
function Priming:run(request, width, height)
  local executor = self.executor
  local hasFeedback = executor.hasFeedback
  local historySteps = self.remainingSteps == TOTAL_STEPS and executor.historyLength or 0
  for step = 1, historySteps + (hasFeedback and STEPS_PER_DRAW or 0) do
    if step > historySteps then
      executor:draw()
    end
    executor:advance()
    executor:begin(request.input, request.variant, width, height)
  end
  self.remainingSteps = hasFeedback and self.remainingSteps - STEPS_PER_DRAW or 0
end

---@return boolean
function Priming:isDue()
  return self.remainingSteps > 0
end

return Priming
