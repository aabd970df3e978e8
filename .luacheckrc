std = "luajit+love"
max_line_length = 120
exclude_files = { "target", "snapshots", "tests/released", "**/shaderfx-out" }
-- Calls of LÖVE 11.3 and 12, which luacheck does not know.
read_globals = {
  "love.graphics.getStencilState",
  "love.graphics.getTextureFormats",
  "love.graphics.newTexture",
  "love.graphics.readbackTexture",
  "love.graphics.setStencilMode",
  "love.graphics.setStencilState",
  "love.sensor",
  "love.window.getDisplayOrientation",
}
