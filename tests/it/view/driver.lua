-- Uses the viewer as a person would, through its events, and judges it by the pixels of its window.
-- It runs in the test's folder, where `p` has `dim` (GAIN of 0.5) and `swap` (red and blue change places).

local LEFT, RIGHT, MIDDLE_Y = 400, 880, 350
local SLIDER = { left = 1060, right = 1184, y = 176 }
local RESET_X = 1240
-- Reached only if something is broken.
local PATIENCE_SECONDS = 60

---@param name string
local function key(name)
  love.keypressed(name, name, false)
  love.keyreleased(name, name)
  coroutine.yield()
end

---@param name string
local function control(name)
  love.keypressed("lctrl", "lctrl", false)
  key(name)
  love.keyreleased("lctrl", "lctrl")
end

---@param x number
---@param y number
local function click(x, y)
  love.mousepressed(x, y, 1)
  love.mousereleased(x, y, 1)
  coroutine.yield()
end

---@param what string
---@param isTrue fun(): any
local function await(what, isTrue)
  local start = love.timer.getTime()
  repeat
    assert(love.timer.getTime() - start < PATIENCE_SECONDS, "never saw " .. what)
    coroutine.yield()
  until isTrue()
end

---@param x integer
---@param red integer
---@param green integer
---@param blue integer
local function awaitColour(x, red, green, blue)
  local isSeen = false
  await(("%d, %d, %d at %d"):format(red, green, blue, x), function()
    love.graphics.captureScreenshot(function(picture)
      local r, g, b = picture:getPixel(x, MIDDLE_Y)
      isSeen = math.abs(r * 255 - red) + math.abs(g * 255 - green) + math.abs(b * 255 - blue) < 4
      picture:release()
    end)
    return isSeen
  end)
end

---@param path string
---@param from string
---@param to string
local function edit(path, from, to)
  local file = assert(io.open(path))
  local text = file:read("*a"):gsub(from, to)
  file:close()
  file = assert(io.open(path, "w"))
  file:write(text)
  file:close()
end

local function session()
  awaitColour(LEFT, 200, 100, 40)
  love.textinput("DIM")
  key("return")
  awaitColour(LEFT, 100, 50, 20)

  click(SLIDER.right, SLIDER.y)
  awaitColour(LEFT, 200, 100, 40)
  click(RESET_X, SLIDER.y)
  awaitColour(LEFT, 100, 50, 20)
  click(SLIDER.left + (SLIDER.right - SLIDER.left) / 4, SLIDER.y)
  awaitColour(LEFT, 50, 25, 10)

  key("tab")
  key("escape")
  love.textinput("swap")
  key("down")
  awaitColour(LEFT, 10, 25, 50)
  key("tab")
  key("right")
  awaitColour(LEFT, 50, 25, 10)
  key("left")
  key("tab")
  awaitColour(LEFT, 10, 25, 50)
  control("b")
  awaitColour(LEFT, 200, 100, 40)
  awaitColour(RIGHT, 10, 25, 50)
  key("delete")
  awaitColour(RIGHT, 50, 25, 10)

  -- A broken save keeps the picture, and the next good one keeps the edit.
  key("tab")
  edit("p/gain.inc", "1%.0", "oops")
  await("the error", function()
    local log = assert(io.open("errors.log"))
    return log:read("*a"):find("oops"), log:close()
  end)
  awaitColour(RIGHT, 50, 25, 10)
  edit("p/gain.inc", "oops", "3.00")
  awaitColour(RIGHT, 150, 75, 30)

  control("s")
  control("s")
  key("tab")
  key("return")
  awaitColour(RIGHT, 30, 75, 150)
  control("j")
  control("q")
end

local run, draw = coroutine.create(session), love.draw
function love.draw()
  draw()
  if coroutine.status(run) ~= "dead" then
    assert(coroutine.resume(run))
  end
end
