-- What is missing is said, and a broken preset gives the plain frame and one error.
local kit = require("kit")
local shaders = require("out")

local cases = {}

---@param name string
---@param options shaderfx.LoadOptions?
---@return string? problem
local function refusal(name, options)
  local preset, problem = shaders.load(name, options)
  kit.equal(preset, nil)
  return problem
end

---@param query string The function of love.graphics that lists what is supported.
---@param names string[]
---@param work function
local function without(query, names, work)
  kit.replacing(love.graphics, query, function(original)
    return function(...)
      local supported = original(...)
      for _, name in ipairs(names) do
        supported[name] = false
      end
      return supported
    end
  end, work)
end

---@return love.ImageData
local function plainFrame()
  return kit.capture(function() love.graphics.draw(kit.frames[0]) end, love.graphics.newCanvas(160, 144))
end

function cases.an_unknown_preset_or_dialect_is_refused()
  kit.contains(refusal("crt/none"), "crt/none: no such preset")
  kit.contains(refusal(nil), "is a string")
  kit.contains(refusal("dither/bayer", { dialect = "hlsl" }), "hlsl was asked for, this device runs")
end

function cases.the_best_dialect_is_chosen_and_a_damaged_one_is_passed_over()
  local isEs, hasGlsl3 = love.graphics.getRendererInfo() == "OpenGL ES", love.graphics.getSupported().glsl3
  local old, new = isEs and "es100" or "glsl120", isEs and "es300" or "glsl330"
  kit.equal(kit.load("dither/bayer.slangp").dialect, hasGlsl3 and new or old)
  kit.editing(new .. "/", function(text) return text:sub(1, 40) end, function()
    kit.equal(kit.load("dither/bayer").dialect, old)
  end)
  kit.contains(table.concat(shaders.list(), " "), "crt/slot-mask dither/bayer dither/halftone")
end

function cases.damaged_files_are_named()
  local function withoutPrograms(getInfo)
    return function(path) return not path:find("programs/") and getInfo(path) or nil end
  end
  kit.replacing(love.filesystem, "getInfo", withoutPrograms, function()
    kit.contains(refusal("runtime/channels"), ".lua is missing")
  end)
  kit.editing("bayer", function() return "return { schema = 2 }" end, function()
    kit.contains(refusal("dither/bayer"), "has schema 2, and this player reads 1")
  end)
  kit.editing("bayer", function() return "os.exit(3)" end, function()
    kit.contains(refusal("dither/bayer"), "global 'os'")
  end)
  kit.editing("programs/", function(text) return text:gsub("love_PixelColor", "undeclared") end, function()
    collectgarbage()
    kit.contains(refusal("runtime/channels"), "pass 0: ")
  end)
end

function cases.a_device_without_highp_is_refused_unless_the_game_accepts()
  without("getSupported", { "pixelshaderhighp" }, function()
    kit.contains(refusal("dither/bayer"), "lacks highp")
    kit.equal(kit.load("dither/bayer", { allowMediump = true }).name, "dither/bayer")
  end)
end

function cases.float_targets_are_packed_and_never_fall_back_to_8_bits()
  local expected = kit.play(kit.load("runtime/float"), 2)
  without(kit.GET_FORMATS, { "rgba16f", "rgba32f" }, function()
    local preset = kit.load("runtime/float")
    assert(kit.distance(kit.play(preset, 2), expected) <= 1)
    kit.equal(#preset.substitutions, 0)
  end)
  without(kit.GET_FORMATS, { "rgba8", "rgba16f", "rgba32f" }, function()
    kit.contains(refusal("runtime/float"), "pass 0: this device lacks rgba8 render targets")
  end)
end

function cases.the_game_is_told_of_16_bit_floats_in_a_migrated_artifact()
  -- `cases.rs` has planned it as a migration does.
  local plan = love.filesystem.read(("migrated-%s.lua"):format(kit.load("runtime/float").dialect))
  kit.editing("plans/", function() return plan end, function()
    without(kit.GET_FORMATS, { "rgba32f" }, function()
      local change = kit.load("runtime/float").substitutions[1]
      kit.equal(table.concat({ change.pass, change.wanted, change.used }, " "), "1 rgba32f rgba16f")
    end)
  end)
end

function cases.a_pass_that_the_driver_refuses_takes_a_later_variant()
  local own = require("own")
  local usual = assert(own.load("many-varyings"))
  local expected = kit.play(usual, 1)
  usual:release()
  local refusalCount = 0
  kit.replacing(love.graphics, "newShader", function(newShader)
    return function(fragment, vertex)
      if select(2, fragment:gsub("vec4 sfx_v%d+;", "")) > 13 then
        refusalCount = refusalCount + 1
        error("too many varyings")
      end
      return newShader(fragment, vertex)
    end
  end, function()
    local preset = assert(own.load("many-varyings"))
    assert(kit.distance(kit.play(preset, 1), expected) <= 1)
  end)
  kit.equal(refusalCount, 1)
end

function cases.mipmaps_of_any_size_need_the_feature_or_es100()
  local isEs = love.graphics.getRendererInfo() == "OpenGL ES"
  without("getSupported", { "fullnpot" }, function()
    if isEs then
      kit.equal(kit.load("runtime/mipmaps").dialect, "es100")
    else
      kit.contains(refusal("runtime/mipmaps"), "power of two")
    end
  end)
end

---Runs `work` with the renderer under another name and version.
---@param name string
---@param version string
---@param work function
local function posingAs(name, version, work)
  kit.replacing(love.graphics, "getRendererInfo", function() return function() return name, version end end, work)
end

function cases.on_metal_and_vulkan_the_compiler_decides_the_dialect()
  if not love.graphics.getSupported().glsl3 then
    return kit.contains(refusal("dither/bayer", { dialect = "es300" }), "es300 was asked for")
  end
  local isEs = love.graphics.getRendererInfo() == "OpenGL ES"
  local expected = kit.play(kit.load("crt/slot-mask"), 1)
  posingAs("Metal", "", function()
    kit.equal(kit.load("dither/bayer").dialect, isEs and "es300" or "glsl330")
    assert(kit.distance(kit.play(kit.load("crt/slot-mask", { dialect = "es300" }), 1), expected) <= 1)
  end)
end

function cases.on_the_web_a_program_past_a_limit_is_refused_before_it_is_compiled()
  posingAs(love.graphics.getRendererInfo(), "WebGL 1.0", function()
    kit.editing("plans/", function(text) return (text:gsub("varyings=%d+", "varyings=14")) end, function()
      kit.equal(kit.countCalls(love.graphics, "newShader", function()
        kit.contains(refusal("dither/bayer"), "needs 14 varyings, and a browser may have only 13")
      end), 0)
    end)
  end)
end

function cases.a_shader_that_a_phone_skips_is_refused_and_the_trial_leaves_no_trace()
  local expected = kit.play(kit.load("ghosting/feedback"), 2)
  local function skipping(draw)
    return function(...)
      return not love.graphics.getShader():hasUniform("sfx_t1") and draw(...)
    end
  end
  local isEs = love.graphics.getRendererInfo() == "OpenGL ES"
  posingAs(love.graphics.getRendererInfo(), "", function()
    kit.same(kit.play(kit.load("ghosting/feedback"), 2), expected)
    kit.replacing(love.graphics, "draw", skipping, function()
      local preset, problem = shaders.load("ghosting/feedback")
      kit.equal(preset == nil, isEs)
      kit.contains(problem, isEs and "pass 0: the driver could not compile" or "nil")
    end)
  end)
end

function cases.a_phone_draws_with_no_general_version_if_the_game_always_specialises()
  local graphics, isGeneral = love.graphics, {}
  local function markShaders(newShader)
    return function(fragment, vertex)
      local shader = newShader(fragment, vertex)
      isGeneral[shader] = fragment:find("sfx_u0") and not fragment:find("#define SFX_U0 vec4")
      return shader
    end
  end
  local function refuseGeneral(draw)
    return function(...) return isGeneral[graphics.getShader()] and error("general") or draw(...) end
  end
  local expected = kit.play(kit.load("handheld/lcd-grid"), 1)
  posingAs(graphics.getRendererInfo(), "", function()
    kit.replacing(graphics, "newShader", markShaders, function()
      kit.replacing(graphics, "draw", refuseGeneral, function()
        local preset = assert(require("own").load("gamma-taps", { specialise = "always" }))
        kit.play(preset, 1)
        kit.equal(preset:getOptimizerProblem(), nil)
        kit.same(kit.play(kit.load("handheld/lcd-grid", { specialise = "always" }), 1), expected)
      end)
    end)
  end)
end

function cases.a_vertex_stage_that_a_phone_skips_moves_into_the_fragment_stage()
  local own, graphics, isSkipped = require("own"), love.graphics, {}
  local renderer = graphics.getRendererInfo()
  local options = { dialect = renderer == "OpenGL ES" and "es100" or nil }
  local usual = assert(own.load("long-vertex", options))
  local expected = kit.play(usual, 1)
  usual:release()
  local function markShaders(newShader)
    return function(fragment, vertex)
      local shader = newShader(fragment, vertex)
      isSkipped[shader] = options.dialect and vertex and vertex:find("atan") and not fragment:find("atan")
      return shader
    end
  end
  local function skipMarked(draw)
    return function(...) return not isSkipped[graphics.getShader()] and draw(...) end
  end
  posingAs(renderer, "", function()
    kit.replacing(graphics, "newShader", markShaders, function()
      kit.replacing(graphics, "draw", skipMarked, function()
        assert(kit.distance(kit.play(assert(own.load("long-vertex", options)), 1), expected) <= 1)
      end)
    end)
  end)
end

function cases.tables_that_the_device_refuses_give_way_to_the_authors_passes()
  local own, graphics = require("own"), love.graphics
  local function countPasses(preset) return #preset.playback.chains.main.executor.passes end
  local preset = assert(own.load("gamma-taps"))
  local expected = kit.play(preset, 1)
  assert(countPasses(preset) > 1)
  kit.equal(#preset:getPassSizes(), 1)
  kit.equal(preset:getOptimizerProblem(), nil)
  assert(preset:draw(graphics.newCanvas(graphics.getSystemLimits().texturesize, 1)))
  kit.contains(preset:getOptimizerProblem(), "past the limit")
  kit.equal(countPasses(preset), 1)
  preset:release()

  local callCount = 0
  local function refuseFirst(newShader)
    return function(...)
      callCount = callCount + 1
      return callCount > 1 and newShader(...) or error("refused")
    end
  end
  kit.replacing(graphics, "newShader", refuseFirst, function() preset = assert(own.load("gamma-taps")) end)
  kit.equal(countPasses(preset), 1)
  kit.contains(preset:getOptimizerProblem(), "refused")
  assert(kit.distance(kit.play(preset, 1), expected) <= 1)
end

function cases.es_2_makes_no_mipmaps_of_an_srgb_target()
  local isEs2 = love.graphics.getRendererInfo() == "OpenGL ES" and not love.graphics.getSupported().glsl3
  local hasMipmaps = false
  local function watching(newCanvas)
    return function(width, height, settings)
      hasMipmaps = hasMipmaps or settings and settings.format == "srgba8" and settings.mipmaps == "manual" or false
      return newCanvas(width, height, settings)
    end
  end
  local preset = assert(require("own").load("srgb-mipmaps"))
  kit.replacing(love.graphics, "newCanvas", watching, function() kit.play(preset, 1) end)
  kit.equal(hasMipmaps, not isEs2 and love.getVersion() < 12)
end

function cases.a_preset_that_cannot_draw_gives_the_plain_frame_and_one_error()
  local messages = {}
  local preset = kit.load("handheld/lcd-grid", { onError = function(message) table.insert(messages, message) end })
  local function small() return love.graphics.newCanvas(160, 144) end
  local expected = kit.play(preset, 1, small())
  for scale = 1000, 1002 do
    preset:setRenderScale(scale)
    kit.same(plainFrame(), kit.capture(function()
      local ok, problem = preset:draw(kit.frames[0])
      kit.equal(ok, false)
      kit.contains(problem, "handheld/lcd-grid: ")
    end, small()))
  end
  kit.equal(#messages, 1)
  kit.equal(love.graphics.getStackDepth(), 0)

  local bayer = kit.load("dither/bayer")
  local stacked = kit.capture(function() kit.equal(shaders.stack(preset, bayer):draw(kit.frames[0]), false) end)
  kit.same(stacked, kit.play(bayer, 1))

  preset:setRenderScale(1)
  kit.same(kit.play(preset, 1, small()), expected)
end

function cases.an_empty_stack_and_a_released_preset_give_the_plain_frame()
  kit.same(kit.play(shaders.stack(), 1, love.graphics.newCanvas(160, 144)), plainFrame())
  local preset = kit.load("dither/bayer")
  preset:release()
  preset:release()
  kit.same(plainFrame(), kit.capture(function()
    kit.contains(select(2, preset:draw(kit.frames[0])), "released")
  end, love.graphics.newCanvas(160, 144)))
end

return cases
