-- Widgets that are drawn and laid out in one step. What is drawn in a frame takes the mouse until the next.
local utf8 = require("utf8")

---@alias viewer.Box { x: number, y: number, width: number, height: number }
---@alias viewer.Area { box: viewer.Box, onClick: fun()?, onDrag: fun(x: number, y: number)?, onWheel: fun(y: number)? }

---@class viewer.ui
local ui = {
  GAP = 8,
  LINE = 26,
  BACK = { 0.05, 0.055, 0.065 },
  PANEL = { 0.11, 0.12, 0.145 },
  RAISED = { 0.18, 0.195, 0.235 },
  CHOSEN = { 0.16, 0.3, 0.52 },
  ACCENT = { 0.49, 0.7, 1 },
  TEXT = { 0.92, 0.93, 0.95 },
  DIM = { 0.62, 0.66, 0.72 },
  ERROR = { 1, 0.5, 0.46 },
}

local ELLIPSIS = "…"

---@type viewer.Area[]
local areas = {}
---@type fun(x: number, y: number)?
local dragging

---@param x number
---@param y number
---@param width number
---@param height number
---@return viewer.Box
function ui.box(x, y, width, height)
  return { x = x, y = y, width = math.max(0, width), height = math.max(0, height) }
end

---@param box viewer.Box
---@param x number
---@param y number
---@return boolean
local function contains(box, x, y)
  return x >= box.x and x < box.x + box.width and y >= box.y and y < box.y + box.height
end

---@param box viewer.Box
---@return boolean
function ui.isHovered(box)
  return contains(box, love.mouse.getPosition())
end

---@param area viewer.Area It lies over those that were added before it.
function ui.listen(area)
  table.insert(areas, 1, area)
end

function ui.beginFrame()
  areas = {}
  love.graphics.clear(ui.BACK)
end

---@param x number
---@param y number
function ui.press(x, y)
  for _, area in ipairs(areas) do
    if (area.onClick or area.onDrag) and contains(area.box, x, y) then
      dragging = area.onDrag
      return (area.onClick or area.onDrag)(x, y)
    end
  end
end

---@param x number
---@param y number
function ui.move(x, y)
  return dragging and dragging(x, y)
end

function ui.release()
  dragging = nil
end

---@param dy number
function ui.wheel(dy)
  for _, area in ipairs(areas) do
    if area.onWheel and ui.isHovered(area.box) then
      return area.onWheel(dy)
    end
  end
end

---@param box viewer.Box
---@param colour number[]
---@param radius number?
function ui.fill(box, colour, radius)
  love.graphics.setColor(colour)
  love.graphics.rectangle("fill", box.x, box.y, box.width, box.height, radius)
end

---LÖVE raises an error for text that is not UTF-8, which a driver's message need not be.
---@param text string
---@return string
local function printable(text)
  return (text:gsub(utf8.len(text) and "%c" or "[%c\128-\255]", " "))
end

---The longest form of a text that is at most `width` wide.
---@param text string
---@param width number
---@param shorten fun(kept: integer): string The form that keeps this many characters, at least one.
---@return string
local function longestForm(text, width, shorten)
  local font = love.graphics.getFont()
  if font:getWidth(text) <= width then
    return text
  end
  local best, fits, tooMany = "", 0, utf8.len(text)
  while tooMany - fits > 1 do
    local kept = math.floor((fits + tooMany) / 2)
    if font:getWidth(shorten(kept)) <= width then
      best, fits = shorten(kept), kept
    else
      tooMany = kept
    end
  end
  return best
end

---@param text string
---@param count integer
---@return string
local function head(text, count)
  return text:sub(1, utf8.offset(text, count + 1) - 1)
end

---Takes the middle out of a text that is too wide: presets of a family differ at both ends.
---@param text string
---@param width number
---@return string
local function fit(text, width)
  text = printable(text)
  return longestForm(text, width, function(kept)
    return head(text, math.floor(kept / 2)) .. ELLIPSIS .. text:sub(utf8.offset(text, -math.ceil(kept / 2)))
  end)
end

---@param text string
---@param width number
---@return string start As much as fits.
---@return string? rest
function ui.cut(text, width)
  text = printable(text)
  local start = longestForm(text, width, function(kept) return head(text, kept) end)
  return start, start ~= text and text:sub(#start + 1) or nil
end

---One line, centred in the box's height.
---@param text string
---@param box viewer.Box
---@param colour number[]
---@param alignment number? 0 for the left, which is the default, and 1 for the right.
function ui.label(text, box, colour, alignment)
  local font, line = love.graphics.getFont(), fit(text, box.width)
  local x = box.x + (box.width - font:getWidth(line)) * (alignment or 0)
  love.graphics.setColor(colour)
  love.graphics.print(line, math.floor(x), math.floor(box.y + (box.height - font:getHeight()) / 2))
end

---A whole text, wrapped, on a panel that ends at the bottom of the box.
---@param text string
---@param box viewer.Box
---@param colour number[]
function ui.paragraph(text, box, colour)
  local font, width = love.graphics.getFont(), math.max(1, box.width - 2 * ui.GAP)
  local _, lines = font:getWrap(printable(text), width)
  local height = math.min(#lines * font:getHeight() + 2 * ui.GAP, box.height)
  local top = box.y + box.height - height
  ui.fill(ui.box(box.x, top, box.width, height), ui.RAISED)
  love.graphics.setColor(colour)
  love.graphics.printf(printable(text), box.x + ui.GAP, top + ui.GAP, width)
end

---@param box viewer.Box
---@return viewer.Box
function ui.padded(box)
  return ui.box(box.x + ui.GAP, box.y, box.width - 2 * ui.GAP, box.height)
end

---@param text string
---@param box viewer.Box
---@param onClick fun()
---@param isOn boolean?
function ui.button(text, box, onClick, isOn)
  ui.fill(box, isOn and ui.CHOSEN or ui.RAISED, 4)
  ui.label(text, ui.box(box.x + 4, box.y, box.width - 8, box.height), ui.isHovered(box) and ui.ACCENT or ui.TEXT, 0.5)
  ui.listen({ box = box, onClick = onClick })
end

return ui
