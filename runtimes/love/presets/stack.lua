-- Presets in a row, each feeding the next.
local import = ...
local Preset = import("presets/preset") ---@type shaderfx.Preset
local Screen = import("presets/screen") ---@type shaderfx.Screen

---@class shaderfx.Stack: shaderfx.Screen
local Stack = {}

---@param ... shaderfx.Preset First to last. With none, the stack draws the plain frame.
---@return shaderfx.Stack
function Stack.new(...)
  local presets, playbacks, seen = { ... }, {}, {}
  for index = 1, select("#", ...) do
    local preset = presets[index]
    if getmetatable(preset) ~= Preset then
      error(("shaderfx: argument %d of stack is not a loaded preset"):format(index), 2)
    elseif seen[preset] then
      error(("shaderfx: a preset has one history, so load %s again to stack it twice"):format(preset.name), 2)
    end
    playbacks[index], seen[preset] = preset.playback, true
  end
  return setmetatable({ playbacks = playbacks }, Screen)
end

return Stack
