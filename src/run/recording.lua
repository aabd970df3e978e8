-- The sound that a command gives to visualisers: the user's file, or else a test tone.

local RATE, SECONDS, BEATS_A_SECOND = 22050, 4, 2
local NOTES = { 0, 7, 3, 10, 12, 7, 15, 10 }

---@class run.recording
---@field file string? In the game's folder.
local recording = {}

---@type love.SoundData?
local loaded

---A bass, and a plucked tune that lies more to the right.
---@return love.SoundData
local function testTone()
  local data = love.sound.newSoundData(RATE * SECONDS, RATE, 16, 2)
  for index = 0, RATE * SECONDS - 1 do
    local time = index / RATE
    local beat, age = math.modf(time * BEATS_A_SECOND)
    local turn = 2 * math.pi * time
    local bass, tune = math.sin(110 * turn) + 0.5 * math.sin(220 * turn), 0
    for harmonic = 1, 6 do
      tune = tune + math.sin(harmonic * 262 * 2 ^ (NOTES[beat % #NOTES + 1] / 12) * turn) / harmonic
    end
    tune = tune * math.exp(-2 * age) * math.min(1, 50 * age, 50 * (1 - age))
    data:setSample(2 * index, 0.3 * bass + 0.15 * tune)
    data:setSample(2 * index + 1, 0.15 * bass + 0.35 * tune)
  end
  return data
end

---Raises an error for a file that LÖVE cannot decode.
---@return love.SoundData
function recording.get()
  require("love.sound")
  loaded = loaded or recording.file and love.sound.newSoundData(recording.file) or testTone()
  return loaded
end

return recording
