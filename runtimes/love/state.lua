-- Shields the player's drawing from the game's graphics state, and the game's state from the player.

---@class shaderfx.state
local state = {}

-- LÖVE 12 deprecates the second.
local resetStencil = love.graphics.setStencilState or love.graphics.setStencilTest

---Resets all that could change a drawing, except the target. The player's shaders ignore the colour.
local function neutralise()
  local graphics = love.graphics
  graphics.origin()
  graphics.setBlendMode("replace", "premultiplied")
  graphics.setScissor()
  graphics.setColorMask(true, true, true, true)
  resetStencil()
  graphics.setDepthMode()
  graphics.setMeshCullMode("none")
  graphics.setWireframe(false)
end

---Calls `work` as pcall does, in a neutral graphics state, and then restores the game's.
---@param work function
---@param ... any
---@return boolean ok
---@return any result
function state.protect(work, ...)
  love.graphics.push("all")
  neutralise()
  local ok, result = pcall(work, ...)
  love.graphics.pop()
  return ok, result
end

---As `protect`, but it raises the error of `work` again.
---@param work function
---@param ... any
---@return any result
function state.isolate(work, ...)
  local ok, result = state.protect(work, ...)
  if not ok then
    error(result, 0)
  end
  return result
end

return state
