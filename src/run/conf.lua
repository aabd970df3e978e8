-- A game with graphics and little else, which reports an error on the terminal and not in a window.

---@param settings table
function love.conf(settings)
  settings.window.title, settings.window.width, settings.window.height = "shaderfx", 64, 64
  settings.window.vsync = 0
  -- These two are LÖVE 12's. Only OpenGL lets a command choose between desktop and ES.
  settings.highdpi = true
  if settings.graphics then
    settings.graphics.renderers = { "opengl" }
  end
  for _, module in ipairs({ "audio", "sound", "joystick", "physics", "video" }) do
    settings.modules[module] = false
  end
end

---@param message any
function love.errorhandler(message)
  io.stderr:write(debug.traceback(tostring(message), 2), "\n")
  os.exit(1)
end
