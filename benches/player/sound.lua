-- A visualiser's whole frame: a sixtieth of a second of stereo at 44,100 Hz, its analysis, and its passes.
require("love.sound")

local RATE, SECONDS = 44100, 60

---@param visualiser shaderfx.Visualiser
---@return function frame
return function(visualiser)
  local data, frame = love.sound.newSoundData(RATE * SECONDS, RATE, 16, 2), 0
  for index = 0, 2 * RATE * SECONDS - 1 do
    data:setSample(index, math.random() - 0.5)
  end
  return function()
    frame = frame + 1
    visualiser:follow(data, frame / 60)
    assert(visualiser:draw())
  end
end
