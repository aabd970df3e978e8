-- Times both players in alternate rounds, and prints the fastest round of each.
require("love.sound")

local players = { require("released"), require("current") }

local RATE, SONG_SECONDS, WIDTH, HEIGHT, ROUND_COUNT = 44100, 60, 160, 90, 5
-- Seconds of sound between two frames. The first is the steady state, and the last goes backwards.
local GAPS = { 1 / 60, 1 / 30, 0.05, 0.1, 0.25, 0.5, 1, 2, -1 }
-- The steady frames span an upload of the song. The released player takes too long for many frames after a gap.
local STEADY_FRAME_COUNT, GAP_FRAME_COUNTS = 100, { 3, 14 }

local song = love.sound.newSoundData(RATE * SONG_SECONDS, RATE, 16, 2)
for index = 0, 2 * RATE * SONG_SECONDS - 1 do
  song:setSample(index, math.random() - 0.5)
end
local canvas = love.graphics.newCanvas(WIDTH, HEIGHT)

---Draws a frame for each step from `first` to `last`, and waits for the driver.
---@param visualiser shaderfx.Visualiser
---@param gap number
---@param first integer
---@param last integer
local function drawFrames(visualiser, gap, first, last)
  love.graphics.setCanvas(canvas)
  for step = first, last do
    visualiser:follow(song, 30 + step * gap)
    assert(visualiser:draw())
  end
  love.graphics.setCanvas()
  canvas:newImageData(1, 1, 0, 0, 1, 1):release()
end

---@param visualiser shaderfx.Visualiser
---@param gap number
---@param count integer
---@return number milliseconds Of CPU time for each frame, in all threads.
local function timeFrames(visualiser, gap, count)
  drawFrames(visualiser, gap, 0, 0)
  local start = os.clock()
  drawFrames(visualiser, gap, 1, count)
  return (os.clock() - start) / count * 1000
end

---@param name string
local function compare(name)
  local visualisers, times = {}, { {}, {} }
  for side, player in ipairs(players) do
    visualisers[side] = assert(player.loadVisualiser(name, { specialise = "always" }))
  end
  for _ = 1, ROUND_COUNT do
    for index, gap in ipairs(GAPS) do
      for side, visualiser in ipairs(visualisers) do
        local time = timeFrames(visualiser, gap, index == 1 and STEADY_FRAME_COUNT or GAP_FRAME_COUNTS[side])
        times[side][index] = math.min(times[side][index] or math.huge, time)
      end
    end
  end
  local released, current = times[1], times[2]
  for index, gap in ipairs(GAPS) do
    local time = current[index]
    local row = "%-12s %7.3f %11.2f %11.2f %17.3f %13.2f"
    print(row:format(name, gap, released[index], time, time / released[1], time / current[1]))
  end
end

function love.load()
  print("visualiser    gap, s  1bc3630, ms     now, ms  / 1bc3630 steady  / now steady")
  for _, name in ipairs(players[2].listVisualisers()) do
    compare(name)
  end
  love.event.quit()
end
