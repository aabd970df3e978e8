-- A thousand sprites with one effect: as a batch, and as a game would draw them with a shader of its own.

local COUNT, PICTURES, SIDE = 1000, 16, 32

-- It reads as many uniforms as it is sent. With no GPU, what it computes takes no time.
local SHADER = [[
uniform vec4 region;
uniform vec4 timing;
vec4 effect(vec4 colour, Image picture, vec2 uv, vec2 place) { return Texel(picture, uv + region.xy * timing.xy); }
]]

---@param effect shaderfx.Effect
---@return function batched
---@return function plain
return function(effect)
  local sheet, shader, quads = love.graphics.newCanvas(PICTURES * SIDE, SIDE), love.graphics.newShader(SHADER), {}
  for index = 0, PICTURES - 1 do
    quads[index] = love.graphics.newQuad(index * SIDE, 0, SIDE, SIDE, sheet:getDimensions())
  end
  local function batched()
    effect:begin(sheet)
    for index = 1, COUNT do
      effect:add(quads[index % PICTURES], index % 600, index % 500, index / 60, index / COUNT, nil, index)
    end
    assert(effect:finish())
  end
  local region, timing = {}, {}
  local function plain()
    love.graphics.setShader(shader)
    for index = 1, COUNT do
      local quad = quads[index % PICTURES]
      region[1], region[2], region[3], region[4] = quad:getViewport()
      timing[1], timing[2], timing[3], timing[4] = index / 60, index / COUNT, 1, index
      shader:send("region", region)
      shader:send("timing", timing)
      love.graphics.draw(sheet, quad, index % 600, index % 500)
    end
    love.graphics.setShader()
  end
  return batched, plain
end
