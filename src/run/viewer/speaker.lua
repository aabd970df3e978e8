-- Plays the user's sound file while a visualiser shows it. The test tone stays silent.
local recording = require("recording")
local settings = require("settings")

local DRIFT_SECONDS = 0.1

---@class viewer.speaker
---@field isWanted boolean?
local speaker = {}

recording.file = settings.sound

---It is false if it cannot be opened.
---@type love.Source|false?
local source

---@param isWanted boolean?
---@param seconds number
function speaker.follow(isWanted, seconds)
  speaker.isWanted = isWanted
  if isWanted and settings.sound and source == nil then
    local ok, opened = pcall(function() return require("love.audio").newSource(recording.get()) end)
    source = ok and opened
  end
  if source and not isWanted then
    source:pause()
  elseif source then
    -- With no sound card, LÖVE may give a source whose duration is -1.
    local position = seconds % recording.get():getDuration()
    source:play()
    if math.abs(source:tell() - position) > DRIFT_SECONDS then
      source:seek(position)
    end
  end
end

return speaker
