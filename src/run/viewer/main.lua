-- The window of `shaderfx view`: its layout, its keys, and what it does with the command's replies.
local host = require("host")
local list = require("list")
local parameters = require("parameters")
local Scroll = require("scroll")
local Slot = require("slot")
local stage = require("stage")
local ui = require("ui")

---@type { dialect: shaderfx.Dialect, frames: string[] }
local settings = require("settings")

local NOTE_SECONDS, ROWS_A_PAGE, NARROWEST_PANEL, TIME_WIDTH = 6, 10, 230, 90
local HELP = "Type to search    Up, Down: preset    Left, Right: pass    Tab: slot    Delete: empty it    "
  .. "Ctrl+F: search parameters    Ctrl+B: split    Ctrl+P: pause    Ctrl+R: reset    Ctrl+S: save    Ctrl+J: join"

local slots = { Slot.new(1), Slot.new(2) }
local active = slots[1]
---@type { text: string, colour: number[], ends: number }?
local note

---@return viewer.Slot
local function otherSlot()
  return slots[active.number % #slots + 1]
end

---@param setting "isSplit"|"isPaused"|"isWhole"
---@return fun()
local function toggle(setting)
  return function() stage[setting] = not stage[setting] end
end

---@type table<string, fun()>
local KEYS = {
  up = function() list.move(active, -1) end,
  down = function() list.move(active, 1) end,
  left = function() active:stepPass(-1) end,
  right = function() active:stepPass(1) end,
  pageup = function() list.move(active, -ROWS_A_PAGE) end,
  pagedown = function() list.move(active, ROWS_A_PAGE) end,
  ["return"] = function() list.move(active, 0) end,
  tab = function() active = otherSlot() end,
  delete = function() active:choose(nil) end,
  backspace = function() Scroll.focused:backspace() end,
  escape = function()
    Scroll.focused:setSearch("")
    Scroll.focused = list.scroll
  end,
}

---@type table<string, fun()>
local CONTROL_KEYS = {
  b = toggle("isSplit"),
  f = function() Scroll.focused = Scroll.focused == list.scroll and parameters.scroll or list.scroll end,
  j = function() Slot.save(slots) end,
  p = toggle("isPaused"),
  q = love.event.quit,
  r = function() active:resetAll() end,
  s = function() Slot.save({ active }) end,
}

---Followed by events: a slow frame may deliver a key after Ctrl has been let go.
---@type table<string, boolean>
local held = {}

function love.load()
  -- LÖVE 12 takes this from conf.lua, and deprecates it here.
  local highdpi = love.getVersion() < 12 or nil
  love.window.setMode(1280, 720, { resizable = true, minwidth = 800, minheight = 400, highdpi = highdpi, vsync = 1 })
  love.window.setTitle("shaderfx view")
  love.graphics.setFont(love.graphics.newFont(13))
  love.keyboard.setKeyRepeat(true)
  stage.load(settings.frames)
  Scroll.focused = list.scroll
end

---@param elapsed number
function love.update(elapsed)
  stage.update(elapsed)
  for reply in host.poll do
    if reply.kind == "presets" then
      list.scroll:setItems(reply.presets)
      if #reply.presets == 1 and not active.chosen then
        active:choose(reply.presets[1])
      end
    elseif reply.kind == "built" then
      slots[reply.slot]:receive(reply)
    else
      local ends = love.timer.getTime() + NOTE_SECONDS
      note = { text = reply.text, colour = reply.is_error and ui.ERROR or ui.ACCENT, ends = ends }
    end
  end
  note = note and love.timer.getTime() < note.ends and note or nil
end

---@param row viewer.Box
---@param buttons { [1]: string, [2]: fun(), [3]: boolean? }[] Each one's text, action and whether it is on.
local function drawButtons(row, buttons)
  local width = (row.width - ui.GAP) / #buttons
  for index, button in ipairs(buttons) do
    local box = ui.box(row.x + ui.GAP + (index - 1) * width, row.y, width - ui.GAP, ui.LINE)
    ui.button(button[1], box, button[2], button[3])
  end
end

---@param box viewer.Box
---@return string? hint
local function drawEditor(box)
  local y, hint = box.y, nil
  for _, slot in ipairs(slots) do
    local row = ui.box(box.x + ui.GAP, y, box.width - 3 * ui.GAP - ui.LINE, ui.LINE)
    local name = slot.chosen and list.split(slot.chosen) or "empty"
    ui.button(slot.number .. ": " .. name, row, function() active = slot end, slot == active)
    ui.button("×", ui.box(row.x + row.width + ui.GAP, y, ui.LINE, ui.LINE), function() slot:choose(nil) end)
    y, hint = y + ui.LINE + ui.GAP, ui.isHovered(row) and slot.chosen or hint
  end
  local actions = { { "Reset all", CONTROL_KEYS.r }, { "Save", CONTROL_KEYS.s }, { "Join", CONTROL_KEYS.j } }
  drawButtons(ui.box(box.x, y, box.width, ui.LINE), actions)
  y = y + ui.LINE + ui.GAP
  return parameters.draw(ui.box(box.x, y, box.width, box.y + box.height - y), active) or hint
end

---@param hint string?
---@return string? text
---@return number[] colour
local function message(hint)
  local problem = active.problem or otherSlot().problem
  if problem and not (note and note.colour == ui.ERROR) then
    return (note and note.text .. ". " or "") .. problem, ui.ERROR
  elseif note then
    return note.text, note.colour
  elseif active.isWaiting then
    return "Compiling " .. active.chosen, ui.DIM
  elseif active.shownPass and not hint then
    local size = active.preset:getPassSizes()[active.shownPass + 1]
    return ("The output of pass %d, %dx%d"):format(active.shownPass, size.width, size.height), ui.ACCENT
  end
  return hint or active.chosen, ui.TEXT
end

function love.draw()
  local width, height = love.graphics.getDimensions()
  local side, bottom = math.max(NARROWEST_PANEL, math.floor(width / 5)), height - ui.LINE
  local middle, top = ui.box(side, 0, width - 2 * side, bottom), ui.LINE + 2 * ui.GAP
  ui.beginFrame()
  stage.draw(ui.box(side, top, middle.width, bottom - top - ui.LINE - ui.GAP), slots, active)
  local time = ui.box(width - side - TIME_WIDTH, ui.GAP, TIME_WIDTH, ui.LINE)
  ui.label(stage.milliseconds and ("%.2f ms"):format(stage.milliseconds) or "", time, ui.TEXT, 0.5)
  drawButtons(ui.box(side, ui.GAP, middle.width - TIME_WIDTH, ui.LINE), {
    { "Split", CONTROL_KEYS.b, stage.isSplit },
    { "Pause", CONTROL_KEYS.p, stage.isPaused },
    { active.shownPass and "Pass " .. active.shownPass or "Passes", KEYS.right, active.shownPass ~= nil },
    { "Whole scale", toggle("isWhole"), stage.isWhole },
  })
  ui.fill(ui.box(0, 0, side, bottom), ui.PANEL)
  ui.fill(ui.box(width - side, 0, side, bottom), ui.PANEL)
  local ofList = list.draw(ui.box(0, ui.GAP, side, bottom - ui.GAP), active)
  local ofEditor = drawEditor(ui.box(width - side, ui.GAP, side, bottom - ui.GAP))
  local text, colour = message(ofList or ofEditor)
  if text then
    ui.paragraph(text, middle, colour)
  end
  ui.label(HELP, ui.padded(ui.box(0, bottom, width, ui.LINE)), ui.DIM)
end

---AltGr, which types characters, counts as Ctrl and Alt on Windows.
---@return boolean
local function isControlHeld()
  return (held.lctrl or held.rctrl or held.lgui or held.rgui) and not held.ralt
end

---@param key string
---@param isRepeat boolean
function love.keypressed(key, _, isRepeat)
  held[key] = true
  local action = KEYS[key] or isControlHeld() and not isRepeat and CONTROL_KEYS[key]
  return action and action()
end

---@param key string
function love.keyreleased(key)
  held[key] = nil
end

---@param text string
function love.textinput(text)
  Scroll.focused:type(text)
end

---@param x number
---@param y number
---@param button integer
function love.mousepressed(x, y, button)
  return button == 1 and ui.press(x, y)
end

---@param dy number
function love.wheelmoved(_, dy)
  ui.wheel(dy)
end

love.mousemoved, love.mousereleased = ui.move, ui.release
