-- What the player's cases share.
local shaders = require("out")

local kit = { WIDTH = 320, HEIGHT = 288, frames = {} }

-- The names that differ between LÖVE 11 and 12.
kit.NEW_TEXTURE = love.graphics.newTexture and "newTexture" or "newImage"
kit.GET_FORMATS = love.graphics.getTextureFormats and "getTextureFormats" or "getCanvasFormats"
kit.newTexture = love.graphics[kit.NEW_TEXTURE]

for index = 0, 2 do
  kit.frames[index] = kit.newTexture("frames/" .. index .. ".png")
end

---@param name string
---@param options shaderfx.LoadOptions?
---@return shaderfx.Preset
function kit.load(name, options)
  return assert(shaders.load(name, options))
end

---@param actual any
---@param expected any
function kit.equal(actual, expected)
  if actual ~= expected then
    error(("expected %s, got %s"):format(tostring(expected), tostring(actual)), 2)
  end
end

---@param text string?
---@param part string
function kit.contains(text, part)
  if not tostring(text):find(part, 1, true) then
    error(("expected %q in %q"):format(part, tostring(text)), 2)
  end
end

---@param part string Of the message.
---@param work function
---@param ... any
function kit.raises(part, work, ...)
  local ok, problem = pcall(work, ...)
  kit.equal(ok, false)
  kit.contains(problem, part)
end

---What `paint` draws on a new canvas.
---@param paint function
---@param canvas love.Canvas?
---@return love.ImageData
function kit.capture(paint, canvas)
  canvas = canvas or love.graphics.newCanvas(kit.WIDTH, kit.HEIGHT)
  love.graphics.setCanvas(canvas)
  paint()
  love.graphics.setCanvas()
  return (love.graphics.readbackTexture or canvas.newImageData)(canvas)
end

---The last of `count` frames, which cycle through the test pictures.
---@param player shaderfx.Preset|shaderfx.Stack
---@param count integer
---@param canvas love.Canvas?
---@return love.ImageData
function kit.play(player, count, canvas)
  return kit.capture(function()
    for frame = 0, count - 1 do
      assert(player:draw(kit.frames[frame % 3]))
    end
  end, canvas)
end

---@param pixels love.ImageData
---@param x integer
---@param y integer
---@return string bytes As "r g b a".
function kit.pixel(pixels, x, y)
  local r, g, b, a = pixels:getPixel(x, y)
  return ("%d %d %d %d"):format(r * 255 + 0.5, g * 255 + 0.5, b * 255 + 0.5, a * 255 + 0.5)
end

---The largest difference of any channel, in 8-bit steps.
---@param first love.ImageData
---@param second love.ImageData
---@return integer
function kit.distance(first, second)
  local a, b, largest = first:getString(), second:getString(), 0
  kit.equal(#a, #b)
  for index = 1, #a do
    largest = math.max(largest, math.abs(a:byte(index) - b:byte(index)))
  end
  return largest
end

---@param first love.ImageData
---@param second love.ImageData
---@return number decibels The peak signal-to-noise ratio.
function kit.decibels(first, second)
  local a, b, sum = first:getString(), second:getString(), 0
  kit.equal(#a, #b)
  for index = 1, a == b and 0 or #a do
    sum = sum + (a:byte(index) - b:byte(index)) ^ 2
  end
  return 10 * math.log10(255 ^ 2 * #a / sum)
end

---@param first love.ImageData
---@param second love.ImageData
function kit.same(first, second)
  local distance = kit.distance(first, second)
  assert(distance == 0, "the pictures differ by " .. distance)
end

---Runs `work` with `holder[name]` replaced by what `wrap` makes of it.
---@param holder table
---@param name string
---@param wrap fun(original: function): function
---@param work function
function kit.replacing(holder, name, wrap, work)
  local original = holder[name]
  holder[name] = wrap(original)
  local ok, problem = xpcall(work, debug.traceback)
  holder[name] = original
  assert(ok, problem)
end

---Runs `work` with a clock that moves by the same time whenever it is read.
---@param seconds number
---@param work function
function kit.withClock(seconds, work)
  local now = 0
  kit.replacing(love.timer, "getTime", function()
    return function()
      now = now + seconds
      return now
    end
  end, work)
end

---@param holder table
---@param name string
---@param work function
---@return integer calls Of `holder[name]`, during `work`.
function kit.countCalls(holder, name, work)
  local calls = 0
  kit.replacing(holder, name, function(original)
    return function(...)
      calls = calls + 1
      return original(...)
    end
  end, work)
  return calls
end

---@param warm function Comes first, and is not counted.
---@param work function
---@return number kibibytes That `work` allocates. The compiler is off, as its traces count as memory.
function kit.garbageOf(warm, work)
  jit.off()
  jit.flush()
  collectgarbage("stop")
  warm()
  local before = collectgarbage("count")
  work()
  local grown = collectgarbage("count") - before
  collectgarbage("restart")
  jit.on()
  return grown
end

---Runs `work` with the text of one file of the output folder changed.
---@param path string
---@param edit fun(text: string): string
---@param work function
function kit.editing(path, edit, work)
  kit.replacing(love.filesystem, "read", function(read)
    return function(name)
      local text = read(name)
      return name:find(path, 1, true) and edit(text) or text
    end
  end, work)
end

return kit
