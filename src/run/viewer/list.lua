-- The panel of presets.
local Scroll = require("scroll")
local ui = require("ui")

local ROW_HEIGHT = 40

---@class viewer.list
local list = { scroll = Scroll.new(tostring) }

---@param path string
---@return string name
---@return string folder
function list.split(path)
  local bare = path:gsub("%.slangp$", ""):gsub("%.shader$", ""):gsub("%.effect%.toml$", ""):gsub("/1%.frag$", "")
  local folder, name = bare:match("^(.-)([^/]*)$")
  return name, folder
end

---Chooses the match that lies `step` rows from the slot's preset, or else the first.
---@param slot viewer.Slot
---@param step integer
function list.move(slot, step)
  local matches, position = list.scroll.matches, 1
  for index, path in ipairs(matches) do
    position = path == slot.chosen and math.max(1, math.min(index + step, #matches)) or position
  end
  if matches[position] then
    slot:choose(matches[position])
    list.scroll:reveal(position)
  end
end

---@param box viewer.Box
---@param slot viewer.Slot The one being edited.
---@return string? hint The whole path of the preset under the mouse.
function list.draw(box, slot)
  local hint
  list.scroll:draw(box, "presets", ROW_HEIGHT, function(path, row)
    hint = ui.isHovered(row) and path or hint
    if path == slot.chosen or path == hint then
      ui.fill(row, path == slot.chosen and ui.CHOSEN or ui.RAISED)
    end
    local name, folder = list.split(path)
    -- A name that is too long for one line takes its folder's as well.
    local first = ui.padded(ui.box(row.x, row.y + 3, row.width, 18))
    local start, rest = ui.cut(name, first.width)
    ui.label(start, first, ui.TEXT)
    ui.label(rest or folder, ui.box(first.x, row.y + 20, first.width, 16), rest and ui.TEXT or ui.DIM)
    ui.listen({ box = row, onClick = function() slot:choose(path) end })
  end)
  return hint
end

return list
