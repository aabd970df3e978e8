-- Reads the data files of the output directory.
local _, root = ...

local SCHEMA = 1

---@class shaderfx.outputDirectory
local outputDirectory = {}

---Raises an error if the file is absent. On the web, LÖVE's own error would end the game.
---@param path string From the output directory.
---@return string path As love.filesystem knows it.
function outputDirectory.locate(path)
  if not love.filesystem.getInfo(root .. path) then
    error(root .. path .. " is missing", 0)
  end
  return root .. path
end

---Runs a data file with no access to globals. Raises an error if it is absent, damaged or of another schema.
---@param path string
---@return any
function outputDirectory.read(path)
  local located = outputDirectory.locate(path)
  local text = assert(love.filesystem.read(located))
  local chunk, problem = loadstring(text, "@" .. located)
  local data = chunk and setfenv(chunk, {})()
  if type(data) ~= "table" then
    error(problem or located .. " is damaged", 0)
  elseif data.schema ~= SCHEMA then
    error(("%s has schema %s, and this player reads %d"):format(located, tostring(data.schema), SCHEMA), 0)
  end
  return data
end

return outputDirectory
