-- A steady frame creates nothing, and what presets create is shared and can be freed.
local kit = require("kit")
local shaders = require("out")

local cases = {}
local Shader = debug.getregistry().Shader

---@param player shaderfx.Preset|shaderfx.Stack
---@param count integer
local function run(player, count)
  for frame = 1, count do
    player:draw(kit.frames[frame % 3], 0, 0, 16, 16)
  end
end

---@return integer bytes
local function textureMemory()
  collectgarbage()
  collectgarbage()
  return love.graphics.getStats().texturememory
end

function cases.a_steady_frame_makes_no_shader_canvas_or_garbage()
  -- The traces of LuaJIT's compiler would count as garbage.
  jit.off()
  for _, name in ipairs({ "crt/slot-mask", "runtime/mip-levels", "runtime/history", "runtime/built-ins" }) do
    local stack = shaders.stack(kit.load(name), kit.load("handheld/lcd-grid"))
    love.graphics.setCanvas(love.graphics.newCanvas(16, 16))
    run(stack, 4)
    for _, maker in ipairs({ "newShader", "newCanvas" }) do
      kit.equal(kit.countCalls(love.graphics, maker, function() run(stack, 2) end), 0)
    end
    collectgarbage("stop")
    run(stack, 1)
    local before = collectgarbage("count")
    for frame = 1, 5 do
      stack:setFrameCount(frame)
      stack:setGyroscope(frame, 0, 0)
      run(stack, 1)
    end
    local garbage = collectgarbage("count") - before
    collectgarbage("restart")
    kit.equal(garbage, 0)
    stack:release()
  end
  jit.on()
end

function cases.only_what_changed_is_sent()
  local function sends(preset)
    return kit.countCalls(Shader, "send", function() preset:draw(kit.frames[0], 0, 0, 16, 16) end)
  end
  local general = { specialise = "never" }
  local grid, clock = kit.load("handheld/lcd-grid", general), kit.load("runtime/built-ins", general)
  assert(sends(grid) > 1)
  kit.equal(sends(grid), 0)
  grid:setParameter("GAP", 0.3)
  kit.equal(sends(grid), 1)
  sends(clock)
  kit.equal(sends(clock), 1)
  shaders.stack(grid, clock):release()
end

local function assertSharedUntilLastRelease()
  local bayer, halftone = kit.load("dither/bayer"), nil
  local function loadHalftone() halftone = kit.load("dither/halftone") end
  kit.equal(kit.countCalls(love.graphics, kit.NEW_TEXTURE, function()
    kit.equal(kit.countCalls(love.graphics, "newShader", loadHalftone), 0)
  end), 0)
  local expected = kit.play(halftone, 1)
  bayer:release()
  kit.same(kit.play(halftone, 1), expected)
  halftone:release()
  kit.equal(kit.countCalls(love.graphics, "newShader", loadHalftone), 1)
  halftone:release()
end

function cases.shaders_and_textures_are_shared_until_the_last_release()
  -- An optimised program is for one preset's values, so this takes the plan with the shader that both have.
  local function takeNextPlan(text) return (text:gsub('plan="[^"]+",%s*fallback_plans={("[^"]+")}', "plan=%1")) end
  kit.editing("dither/", takeNextPlan, assertSharedUntilLastRelease)
end

function cases.release_frees_canvases_that_a_shared_shader_last_read()
  local keeper = kit.load("crt/slot-mask")
  local before = textureMemory()
  local preset = kit.load("crt/slot-mask")
  kit.play(preset, 2)
  assert(textureMemory() > before + 1e6)
  preset:release()
  -- Each shader keeps a placeholder of one pixel.
  assert(textureMemory() < before + 100)
  keeper:release()
end

function cases.two_sampler_states_on_one_target_are_kept_apart()
  -- `cases.rs` has planned the preset with these filters.
  local function drawWith(...)
    local pixels
    local path = ("plan-%s-%s.lua"):format(kit.load("runtime/channels").dialect, table.concat({ ... }, "-"))
    local plan = love.filesystem.read(path)
    kit.editing("plans/", function() return plan end, function()
      pixels = kit.play(kit.load("runtime/channels"), 1)
    end)
    return pixels
  end
  local nearest = drawWith("nearest", "nearest", "nearest")
  local linear = drawWith("linear", "linear", "linear")
  local mixed = drawWith("nearest", "linear", "nearest")
  local fromNearest, fromLinear = 0, 0
  for x = 0, kit.WIDTH - 1 do
    local pixel, a, b = kit.pixel(mixed, x, 200), kit.pixel(nearest, x, 200), kit.pixel(linear, x, 200)
    assert(pixel == a or pixel == b)
    fromNearest, fromLinear = fromNearest + (pixel ~= b and 1 or 0), fromLinear + (pixel ~= a and 1 or 0)
  end
  assert(fromNearest > 20 and fromLinear > 20, fromNearest .. " " .. fromLinear)
end

return cases
