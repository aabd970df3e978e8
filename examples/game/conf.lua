---@param settings table
function love.conf(settings)
  settings.identity = "shaderfx-example"
  settings.window.title, settings.window.width, settings.window.height = "shaderfx example", 960, 540
  settings.window.resizable = true
end
