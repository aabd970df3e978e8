-- Prints the calls that blocks make, as recorder.cpp does for a header.
local job = require("job")
local shaders = require("out")

local BLENDS = { MATERIAL = 0, ADD = 1, OPAQUE = 2, ALPHA = 3 }
local COMBINERS = { MODULATE = 0, SILHOUETTE = 1, MODULATE_X2 = 2, MODULATE_X4 = 3, TINT_MIX = 4, LUMA_RAMP = 5 }

---@param call string
---@param ... number
local function say(call, ...)
  local words = { call }
  for index, number in ipairs({ ... }) do
    words[index + 1] = number == number and ("%.9g"):format(number) or "nan"
  end
  print(table.concat(words, " "))
end

---@param pass shaderfx.BlockPass
local function sayPass(pass)
  local shift = pass.screen_offset
  say("colour", unpack(pass.color))
  say("offset", pass.has_offset and 1 or 0, unpack(pass.offset_color))
  say("state", shift[1], shift[2], pass.luma_gain[1], BLENDS[pass.blend], COMBINERS[pass.tev])
  say("repeat", pass.texture_repeat and 1 or 0)
end

---@param given number[]
---@param has boolean
---@return table context
local function recording(given, has)
  local context = { COLOR = { unpack(given, 1, 4) }, texel_size = { given[5], given[6] }, has_texel_size = has }
  for index, name in ipairs({ "quad_origin", "quad_axis_x", "quad_axis_y" }) do
    context[name] = { 256 * given[5 + 2 * index], 256 * given[6 + 2 * index] }
  end
  for _, name in ipairs({ "strip_position", "strip_uv", "strip_color", "strip_q" }) do
    context[name] = function(_, ...) say(name, ...) end
  end
  context.quad_tex_rect = { unpack(given, 9, 12) }
  context.has_uniform = function() return has end
  context.uniform = function(_, _, part) return has and 256 * given[12 + part] or 0 end
  context.submit_quad = function(_, pass)
    say("quad")
    sayPass(pass)
  end
  context.submit_strip = function(_, pass, count, isShaded)
    say("strip", count, isShaded and 1 or 0)
    sayPass(pass)
  end
  return context
end

for program, variant in job.rows:gmatch("== (%S+) (%S*)") do
  local block, seed = assert(shaders.loadBlock(program:lower())), 1
  assert(block:setConsole(job.console, variant))
  print(("== %s %s"):format(program, variant))
  for round = 1, job.rounds do
    local given = {}
    for index = 1, 16 do
      seed = seed * 16807 % 2147483647
      given[index] = seed % 65537 / 65536
    end
    block.run(recording(given, round % 4 ~= 0))
  end
end
love.event.quit()
