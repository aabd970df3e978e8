-- Keeps the chosen filter and each filter's values between runs, as lines of tab-separated words.

local FILE = "settings.txt"

---@class example.Settings
---@field filter string?
---@field values table<string, table<string, number>> By filter, and then by parameter.

local settings = {}

---@return example.Settings
function settings.load()
  local text = love.filesystem.getInfo(FILE) and love.filesystem.read(FILE) or ""
  local loaded = { filter = text:match("^[^\t\n]+"), values = {} }
  for filter, id, value in text:gmatch("\n([^\t\n]+)\t([^\t\n]+)\t([^\t\n]+)") do
    loaded.values[filter] = loaded.values[filter] or {}
    loaded.values[filter][id] = tonumber(value)
  end
  return loaded
end

---@param chosen example.Settings
function settings.save(chosen)
  local lines = { chosen.filter or "" }
  for filter, values in pairs(chosen.values) do
    for id, value in pairs(values) do
      table.insert(lines, table.concat({ filter, id, value }, "\t"))
    end
  end
  love.filesystem.write(FILE, table.concat(lines, "\n"))
end

return settings
