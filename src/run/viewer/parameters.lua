-- The panel of a slot's parameters.
local Scroll = require("scroll")
local ui = require("ui")

local ROW_HEIGHT, BUTTON, RESET_WIDTH = 50, 20, 48

---@class viewer.parameters
local parameters = {
  scroll = Scroll.new(function(parameter) return parameter.id .. " " .. parameter.description end),
}

---The nearest value in range that is a whole number of steps from the default, so that the default can be reached.
---@param parameter shaderfx.Parameter
---@param value number
---@return number
local function snapped(parameter, value)
  local default, step = parameter.default, math.abs(parameter.step)
  local low, high = math.min(parameter.minimum, parameter.maximum), math.max(parameter.minimum, parameter.maximum)
  if step > 0 and value > low and value < high then
    local steps = math.floor((value - default) / step + 0.5)
    -- Rounding drops the error of decimal steps in binary.
    value = steps == 0 and default or math.floor((default + steps * step) * 1e9 + 0.5) / 1e9
  end
  return math.max(low, math.min(value, high))
end

---@param slot viewer.Slot
---@param parameter shaderfx.Parameter
---@param box viewer.Box
local function drawSlider(slot, parameter, box)
  local span = parameter.maximum - parameter.minimum
  local function set(value)
    slot:set(parameter, snapped(parameter, value))
  end
  local track = ui.padded(ui.box(box.x + BUTTON, box.y, box.width - 2 * BUTTON - RESET_WIDTH - 4, box.height))
  ui.button("-", ui.box(box.x, box.y, BUTTON, box.height), function() set(parameter.value - parameter.step) end)
  local more = ui.box(track.x + track.width + ui.GAP, box.y, BUTTON, box.height)
  ui.button("+", more, function() set(parameter.value + parameter.step) end)
  if parameter.value ~= parameter.default then
    local reset = ui.box(box.x + box.width - RESET_WIDTH, box.y, RESET_WIDTH, box.height)
    ui.button("Reset", reset, function() slot:set(parameter, parameter.default) end)
  end

  local filled = track.width * math.max(0, math.min((parameter.value - parameter.minimum) / span, 1))
  ui.fill(track, ui.RAISED)
  ui.fill(ui.box(track.x, track.y, filled, track.height), ui.CHOSEN)
  ui.label(("%.6g"):format(parameter.value), track, ui.TEXT, 0.5)
  local function onDrag(x)
    set(parameter.minimum + span * (x - track.x) / math.max(1, track.width))
  end
  ui.listen({ box = ui.box(track.x - 6, track.y, track.width + 12, track.height), onDrag = onDrag })
end

---@param box viewer.Box
---@param slot viewer.Slot
---@return string? hint All about the parameter under the mouse.
function parameters.draw(box, slot)
  local hint
  parameters.scroll:setItems(slot.parameters)
  parameters.scroll:draw(box, "parameters", ROW_HEIGHT, function(parameter, row)
    local line = ui.padded(ui.box(row.x, row.y, row.width, 22))
    local description = parameter.description:gsub("%s+", " "):match("^ ?(.-) ?$")
    if ui.isHovered(row) then
      local format = "%s: %s (%g to %g, by default %g)"
      hint = format:format(parameter.id, description, parameter.minimum, parameter.maximum, parameter.default)
    end
    if parameter.kind == "heading" or parameter.kind == "note" then
      return ui.label(description, ui.padded(row), ui.DIM)
    end
    ui.label(description, line, parameter.value ~= parameter.default and ui.ACCENT or ui.TEXT)
    drawSlider(slot, parameter, ui.padded(ui.box(row.x, row.y + 22, row.width, BUTTON)))
  end)
  return hint
end

return parameters
