-- Detects a change of window mode, which clears every canvas. LÖVE has no event for it, so this module wraps the two
-- functions that cause it. A change of size covers the libraries that took those functions before the player loaded.

---@class shaderfx.windowMode
local windowMode = {}

local generation = 0
local lastWidth, lastHeight = love.graphics.getPixelDimensions()

for _, name in ipairs({ "setMode", "updateMode" }) do
  local original = love.window[name]
  love.window[name] = function(...) -- luacheck: ignore 122
    generation = generation + 1
    return original(...)
  end
end

---@return integer generation It increases whenever canvases may have been cleared.
function windowMode.getGeneration()
  local width, height = love.graphics.getPixelDimensions()
  if width ~= lastWidth or height ~= lastHeight then
    generation, lastWidth, lastHeight = generation + 1, width, height
  end
  return generation
end

return windowMode
