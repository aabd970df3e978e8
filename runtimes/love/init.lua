-- Plays the shader presets of the folder that this file is in. Written by shaderfx.
--
--     local shaders = require("shaderfx-out")
--     local crt = assert(shaders.load("crt/crt-lottes"))
--     crt:draw(canvas, x, y, w, h)

-- The chunk's name gives the folder whatever the require path is. Stripped bytecode has only the module's name.
local root = debug.getinfo(1, "S").source:match("^@(.-)init%.lua$")
  or ((...):gsub("%.init$", ""):gsub("%.", "/") .. "/")

---@type table<string, table>
local modules = {}

---Loads a module of the player, which `require` could not find under every require path.
---@param name string
---@return any
local function import(name)
  modules[name] = modules[name] or assert(love.filesystem.load(root .. "player/" .. name .. ".lua"))(import, root)
  return modules[name]
end

local loader = import("loader") ---@type shaderfx.loader
local Stack = import("presets/stack") ---@type shaderfx.Stack

---@return shaderfx.sensors
local function sensors()
  return import("sensors/sensors")
end

return {
  list = loader.list,
  load = loader.load,
  listEffects = loader.listEffects,
  loadEffect = loader.loadEffect,
  listVisualisers = loader.listVisualisers,
  loadVisualiser = loader.loadVisualiser,
  listBlocks = loader.listBlocks,
  loadBlock = loader.loadBlock,
  stack = Stack.new,
  sensors = sensors,
}
