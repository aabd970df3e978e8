-- Runs each example of the manual as a game of its own, with the names that the examples take for granted.
local shaders = require("shaderfx-out")

local graphics = love.graphics

---Uses a stencil, as many games do.
local function drawGame()
  if graphics.stencil then
    graphics.stencil(function() graphics.rectangle("fill", 0, 0, 8, 8) end)
  end
  graphics.rectangle("fill", 2, 2, 20, 20)
end

---@return table
local function newEnvironment()
  local names = { shaders = shaders, drawGame = drawGame, love = setmetatable({}, { __index = love }) }
  names.crt, names.lights = assert(shaders.load("crt/slot-mask")), assert(require("own").load("lights"))
  names.canvas, names.sprite = graphics.newCanvas(32, 24), graphics.newCanvas(8, 8)
  names.song = require("love.sound").newSoundData(64)
  names.source = { tell = function() return 0 end }
  names.lightMap = graphics.newCanvas()
  names.x, names.y, names.w, names.h = 0, 0, 32, 24
  -- These two have only the calls of the real libraries that the recipes use.
  names.push = {
    toReal = function(_, x, y) return x * 2, y * 2 end,
    toGame = function(_, x, y) return x / 2, y / 2 end,
  }
  names.effect = function(draw) draw() end
  return setmetatable(names, { __index = _G })
end

local CALLS = {
  { "load" }, { "update", 0.01 }, { "draw" }, { "mousepressed", 9, 9, 1 }, { "keypressed", "f5" }, { "draw" },
}

function love.load()
  local examples = require("examples")
  for _, text in ipairs(examples) do
    local environment = newEnvironment()
    setfenv(assert(loadstring(text)), environment)()
    for _, call in ipairs(CALLS) do
      local callback = rawget(environment.love, call[1])
      if callback then
        callback(unpack(call, 2))
      end
    end
    assert(graphics.getCanvas() == nil and graphics.getStackDepth() == 0, text)
    graphics.reset()
  end
  print(#examples .. " ran")
  love.event.quit()
end
