-- Works through the jobs of jobs.lua, with the output folder at `out`. Job N leaves N.rgba or N.txt beside this file.

local jobs = require("jobs")
local recording = require("recording")
local sheet = require("sheet")
local Showcase = require("showcase")
local timing = require("timing")

-- Presets stay loaded for a while, as neighbours in a pack share most of their shaders.
local KEPT_PRESETS = 8
local ROUNDS, SHORTEST_ROUND_MILLISECONDS, LONGEST_ROUND_FRAMES = 5, 20, 1024

---The features and formats that the current job hides from the player.
---@type string[]
local hidden = {}
for _, query in ipairs({ "getSupported", "getCanvasFormats", "getTextureFormats" }) do
  local original = love.graphics[query]
  love.graphics[query] = original and function(...) -- luacheck: ignore 122
    local supported = original(...)
    for _, name in ipairs(hidden) do
      supported[name] = nil
    end
    return supported
  end
end

local getRendererInfo = love.graphics.getRendererInfo
love.graphics.getRendererInfo = function() -- luacheck: ignore 122
  local name, version, vendor, device = getRendererInfo()
  local posesAsWeb = table.concat(hidden, " "):find("native")
  return name, posesAsWeb and "WebGL" or version, vendor, device
end

---@param name string
---@param contents string
local function save(name, contents)
  local file = assert(io.open(love.filesystem.getSource() .. "/" .. name, "wb"))
  assert(file:write(contents))
  assert(file:close())
end

---@type shaderfx.Preset[]
local kept = {}

---@alias run.Job { preset: string, dialect: string, scene: table, without: string[] }

---@param job run.Job
---@return shaderfx.Preset
---@return love.Texture[] inputs
local function open(job)
  hidden = job.without
  local options = { dialect = job.dialect, specialise = "always", onError = function() end }
  local preset = assert(Showcase.load(job.preset, options, job.scene.is_test_card))
  if preset.shown then
    preset.progress, recording.file = job.scene.progress, job.scene.sound
  end
  if job.scene.console or job.scene.variant then
    assert(preset.shown:setConsole(job.scene.console, job.scene.variant), "the file has no such block to draw")
  end
  table.insert(kept, preset)
  if #kept > KEPT_PRESETS then
    table.remove(kept, 1):release()
  end
  for _, setting in ipairs(job.scene.values) do
    preset:setParameter(setting[1], setting[2])
  end
  local inputs = {}
  for index, name in ipairs(job.scene.inputs) do
    inputs[index] = (love.graphics.newTexture or love.graphics.newImage)(name)
  end
  return preset, inputs
end

---@param size { width: integer, height: integer }
---@return love.Canvas
local function newTarget(size)
  return love.graphics.newCanvas(size.width, size.height, { format = "rgba8", dpiscale = 1 })
end

---@type table<string, fun(job: any, number: integer): string>
local tasks = {}

---@param job run.Job
---@param number integer
---@return string result It is empty, since the picture is in a file.
function tasks.draw(job, number)
  local preset, inputs = open(job)
  local scene, target = job.scene, nil
  if scene.shown.kind == "pass" or scene.shown.kind == "sheet" then
    preset:keepPasses(true)
  end
  -- History and feedback start black at any frame count, as they do in RetroArch and in the stored pictures.
  if preset.resetHistory then
    preset:resetHistory()
  end
  for frame = 0, scene.frames - 1 do
    target = scene.sizes[frame + 1] and newTarget(scene.sizes[frame + 1]) or target
    love.graphics.setCanvas(target)
    preset:setFrameCount(scene.first_frame + frame)
    assert(preset:draw(inputs[frame % #inputs + 1]))
  end
  if scene.shown.kind == "pass" then
    target = newTarget(preset:getPassSizes()[scene.shown.number + 1])
    love.graphics.setCanvas(target)
    preset:drawPass(scene.shown.number, 0, 0, target:getDimensions())
  elseif scene.shown.kind == "sheet" then
    target = newTarget(sheet.size(#scene.shown.labels, target))
    love.graphics.setCanvas(target)
    sheet.draw(preset, scene.shown.labels, target)
  elseif scene.shown.kind == "moments" then
    target = newTarget(scene.sizes[1])
    love.graphics.setCanvas(target)
    preset:drawMoments(inputs[1], scene.shown)
  end
  love.graphics.setCanvas()
  local pixels = love.graphics.readbackTexture and love.graphics.readbackTexture(target) or target:newImageData()
  save(number .. ".rgba", ("%dx%d\n"):format(pixels:getDimensions()) .. pixels:getString())
  return ""
end

---@param job run.Job
---@return string result The milliseconds of a frame in the median round, a space, and the device's name.
function tasks.time(job)
  local preset, inputs = open(job)
  -- A tiling GPU would merge frames that go to one target, and draw only the last.
  local targets = { newTarget(job.scene.sizes[1]), newTarget(job.scene.sizes[1]) }
  local frame, count = job.scene.first_frame, 1
  local function round()
    for left = count, 1, -1 do
      frame = frame + 1
      love.graphics.setCanvas(targets[left % 2 + 1])
      preset:setFrameCount(frame)
      assert(preset:draw(inputs[frame % #inputs + 1]))
    end
  end
  round()
  while timing.measure(targets[2], round) < SHORTEST_ROUND_MILLISECONDS and count < LONGEST_ROUND_FRAMES do
    count = count * 2
  end
  local times = {}
  for index = 1, ROUNDS do
    times[index] = timing.measure(targets[2], round) / count
  end
  table.sort(times)
  return ("%f %s"):format(times[(ROUNDS + 1) / 2], (select(4, love.graphics.getRendererInfo())))
end

---@param path string From the output folder.
---@return string notes
function tasks.compile(path)
  local program = assert(love.filesystem.load("out/" .. path))()
  love.graphics.newShader(program.fragment, program.vertex):release()
  return ""
end

---@param arguments string[] The task, and the number of the first job to do, from 0.
function love.load(arguments)
  print("shaderfx: ready")
  for number = tonumber(arguments[2]), #jobs - 1 do
    io.stdout:flush()
    local ok, result = pcall(tasks[arguments[1]], jobs[number + 1], number)
    love.graphics.setCanvas()
    save(number .. ".txt", (tostring(result):gsub("^main%.lua:%d+: ", ""):gsub("^shaderfx: ", "")))
    collectgarbage()
    print(ok and "shaderfx: done" or "shaderfx: failed")
  end
  love.event.quit()
end
