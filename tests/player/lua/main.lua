-- Runs in LÖVE the cases of one file of this folder, which the game has as cases.lua,
-- and exits with status 1 if any fails.

function love.load()
  local cases, names, failures = require("cases"), {}, 0
  for name in pairs(cases) do
    table.insert(names, name)
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local ok, problem = xpcall(cases[name], debug.traceback)
    print(ok and "ok: " .. name or "FAILED: " .. name .. "\n" .. problem)
    failures = failures + (ok and 0 or 1)
    love.graphics.reset()
  end
  love.event.quit((failures > 0 or #names == 0) and 1 or 0)
end
