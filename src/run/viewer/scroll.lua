-- A search field over rows that scroll. Only the rows in sight are drawn.
local ui = require("ui")
local utf8 = require("utf8")

---@class viewer.Scroll
---@field matches any[] The items that have every word of the search, the closest first.
---@field private search string
---@field private items any[]
---@field private textOf fun(item: any): string
---@field private first integer The top row, from 0.
---@field private rows integer How many fit.
local Scroll = {}
Scroll.__index = Scroll

---The one that takes what is typed.
---@type viewer.Scroll?
Scroll.focused = nil

local BAR_WIDTH = 8
local ROWS_A_NOTCH = 3

---@param textOf fun(item: any): string What is searched.
---@return viewer.Scroll
function Scroll.new(textOf)
  return setmetatable({ textOf = textOf, search = "", items = {}, matches = {}, first = 0, rows = 1 }, Scroll)
end

---@param text string
---@param search string Both are in lower case.
---@return integer? rank 1 if the search is the name, 2 if it starts the name, else 3. Absent if a word is missing.
local function rank(text, search)
  for word in search:gmatch("%S+") do
    if not text:find(word, 1, true) then
      return nil
    end
  end
  local path = text:gsub("%.slangp?$", ""):gsub("%.effect%.toml$", "")
  local name = path:match("[^/]*$")
  if name == search or path == search or text == search then
    return 1
  end
  return name:sub(1, #search) == search and 2 or 3
end

---@private
function Scroll:match()
  local search, byRank = self.search:lower():match("^%s*(.-)%s*$"), { {}, {}, {} }
  for _, item in ipairs(self.items) do
    local own = rank(self.textOf(item):lower(), search)
    if own then
      table.insert(byRank[search == "" and 1 or own], item)
    end
  end
  self.matches = {}
  for _, items in ipairs(byRank) do
    for _, item in ipairs(items) do
      table.insert(self.matches, item)
    end
  end
end

---@param items any[]
function Scroll:setItems(items)
  if items ~= self.items then
    self.items = items
    self:match()
  end
end

---@param search string
function Scroll:setSearch(search)
  self.search, self.first = search, 0
  self:match()
end

---@param text string
function Scroll:type(text)
  self:setSearch(self.search .. text)
end

function Scroll:backspace()
  self:setSearch(self.search:sub(1, (utf8.offset(self.search, -1) or 1) - 1))
end

---@param position integer In `matches`.
function Scroll:reveal(position)
  self.first = math.max(position - self.rows, math.min(self.first, position - 1))
end

---@private
---@param box viewer.Box
---@param noun string
function Scroll:drawSearch(box, noun)
  local isFocused, inside = Scroll.focused == self, ui.padded(box)
  ui.fill(box, isFocused and ui.ACCENT or ui.RAISED, 4)
  ui.fill(ui.box(box.x + 1, box.y + 1, box.width - 2, box.height - 2), ui.BACK, 3)
  local number = tostring(#self.matches)
  ui.label(number, inside, ui.DIM, 1)
  inside.width = inside.width - love.graphics.getFont():getWidth(number) - ui.GAP
  if self.search == "" then
    ui.label("Search " .. noun, inside, ui.DIM)
  else
    ui.label(self.search .. (isFocused and "|" or ""), inside, ui.TEXT)
  end
  ui.listen({ box = box, onClick = function() Scroll.focused = self end })
end

---@private
---@param track viewer.Box
function Scroll:drawBar(track)
  local hidden = #self.matches - self.rows
  local height = math.max(ui.LINE, track.height * self.rows / #self.matches)
  local travel = math.max(1, track.height - height)
  ui.fill(ui.box(track.x + 2, track.y + travel * self.first / hidden, track.width - 4, height), ui.DIM, 2)
  local function onDrag(_, y)
    self.first = math.floor((y - track.y - height / 2) / travel * hidden + 0.5)
  end
  ui.listen({ box = track, onDrag = onDrag })
end

---@param box viewer.Box
---@param noun string What the items are.
---@param rowHeight number
---@param drawRow fun(item: any, box: viewer.Box)
function Scroll:draw(box, noun, rowHeight, drawRow)
  self:drawSearch(ui.padded(ui.box(box.x, box.y, box.width, ui.LINE)), noun)
  local list = ui.box(box.x, box.y + ui.LINE + ui.GAP, box.width - BAR_WIDTH, box.height - ui.LINE - ui.GAP)
  self.rows = math.max(1, math.floor(list.height / rowHeight))
  self.first = math.max(0, math.min(self.first, #self.matches - self.rows))
  ui.listen({ box = box, onWheel = function(dy) self.first = math.floor(self.first - dy * ROWS_A_NOTCH + 0.5) end })
  for row = 1, math.min(self.rows, #self.matches) do
    drawRow(self.matches[self.first + row], ui.box(list.x, list.y + (row - 1) * rowHeight, list.width, rowHeight))
  end
  if #self.matches > self.rows then
    self:drawBar(ui.box(list.x + list.width, list.y, BAR_WIDTH, list.height))
  end
end

return Scroll
