-- Times work on the GPU, which runs behind the program that asks for it.

---@class run.timing
local timing = {}

---Returns once all that was drawn on a canvas has been done. No canvas is active afterwards.
---@param canvas love.Canvas
function timing.finish(canvas)
  love.graphics.setCanvas()
  -- LÖVE 12 deprecates the second.
  local readback = love.graphics.readbackTexture or canvas.newImageData
  readback(canvas, 1, 1, 0, 0, 1, 1):release()
end

---@param canvas love.Canvas The last that `work` draws on.
---@param work fun()
---@return number milliseconds
function timing.measure(canvas, work)
  timing.finish(canvas)
  local start = love.timer.getTime()
  work()
  timing.finish(canvas)
  return (love.timer.getTime() - start) * 1000
end

return timing
