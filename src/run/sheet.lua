-- Every pass's output in a grid, each under its label.

local CELL_WIDTH, LABEL_HEIGHT, GAP = 384, 20, 8

---@class run.sheet
local sheet = {}

---@param count integer
---@return integer columns
---@return integer rows
local function grid(count)
  local columns = math.ceil(math.sqrt(count))
  return columns, math.ceil(count / columns)
end

---@param count integer Of passes.
---@param viewport love.Canvas Cells have its shape, within bounds.
---@return { width: integer, height: integer }
function sheet.size(count, viewport)
  local columns, rows = grid(count)
  local height = math.ceil(CELL_WIDTH * math.min(2, viewport:getHeight() / viewport:getWidth()))
  return { width = columns * (CELL_WIDTH + GAP) + GAP, height = rows * (LABEL_HEIGHT + height + GAP) + GAP }
end

---@param preset shaderfx.Preset
---@param labels string[]
---@param target love.Canvas The active one.
function sheet.draw(preset, labels, target)
  local columns, rows = grid(#labels)
  local rowHeight = (target:getHeight() - GAP) / rows
  love.graphics.clear(0.15, 0.16, 0.18)
  for index, size in ipairs(preset:getPassSizes()) do
    local x = GAP + (index - 1) % columns * (CELL_WIDTH + GAP)
    local y = GAP + math.floor((index - 1) / columns) * rowHeight
    love.graphics.setScissor(x, y, CELL_WIDTH, LABEL_HEIGHT)
    love.graphics.print(("%d   %dx%d   %s"):format(index - 1, size.width, size.height, labels[index]), x, y + 2)
    love.graphics.setScissor()
    preset:drawPass(index - 1, x, y + LABEL_HEIGHT, CELL_WIDTH, rowHeight - LABEL_HEIGHT - GAP)
  end
end

return sheet
