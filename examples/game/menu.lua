-- A column of rows: the filters, and then the chosen one's parameters.
local graphics = love.graphics

local ROW, MARGIN, FIRST_PARAMETER = 20, 10, 240

local menu = { WIDTH = 240 }

---@param preset shaderfx.Preset?
---@return shaderfx.Parameter[] parameters Without those that do nothing.
local function rowsOf(preset)
  local rows = {}
  for _, parameter in ipairs(preset and preset:getParameters() or {}) do
    rows[#rows + 1] = (parameter.used or parameter.kind == "heading") and parameter or nil
  end
  return rows
end

---@param filters string[]
---@param chosen string
---@param preset shaderfx.Preset?
function menu.draw(filters, chosen, preset)
  for index, name in ipairs(filters) do
    graphics.print((name == chosen and "> " or "  ") .. name, MARGIN, index * ROW)
  end
  for index, parameter in ipairs(rowsOf(preset)) do
    local y = FIRST_PARAMETER + (index - 1) * ROW
    if parameter.kind ~= "heading" then
      local share = (parameter.value - parameter.minimum) / (parameter.maximum - parameter.minimum)
      graphics.setColor(0.2, 0.35, 0.6)
      graphics.rectangle("fill", MARGIN, y, (menu.WIDTH - 2 * MARGIN) * share, ROW - 2)
      graphics.setColor(1, 1, 1)
    end
    graphics.print(parameter.description, MARGIN + 2, y + 2)
  end
end

---@param filters string[]
---@param y number
---@return string? name
function menu.filterAt(filters, y)
  return filters[math.floor(y / ROW)]
end

---@param preset shaderfx.Preset?
---@param y number
---@return shaderfx.Parameter? parameter
function menu.sliderAt(preset, y)
  local parameter = rowsOf(preset)[math.floor((y - FIRST_PARAMETER) / ROW) + 1]
  return parameter and parameter.kind ~= "heading" and parameter or nil
end

---@param parameter shaderfx.Parameter
---@param x number
---@return number value
function menu.valueAt(parameter, x)
  local share = math.max(0, math.min((x - MARGIN) / (menu.WIDTH - 2 * MARGIN), 1))
  share = parameter.kind == "switch" and math.floor(share + 0.5) or share
  return parameter.minimum + share * (parameter.maximum - parameter.minimum)
end

return menu
