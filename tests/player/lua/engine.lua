-- A small engine for bridge artifacts, with the faults that docs/bridge.md lists for the original's. It stands in for
-- the player, as the init.lua of an output folder.
local graphics = love.graphics

local WRAP =
  { clamp_to_border = "clampzero", clamp_to_edge = "clamp", ["repeat"] = "repeat", mirrored_repeat = "mirroredrepeat" }

---Turns a stage into what LÖVE takes: the members of its structs become uniforms, and `main` the given function.
---@param text string
---@param signature string
---@param output string The pattern of the variable that `main` writes.
---@return string
local function forLove(text, signature, output)
  local uniforms = ""
  assert(not text:find("[%w_]+%s+[%w_]+%[%d+%] = [%w_]+;"), "the engine would take this for a copy of an array")
  text = text:gsub("#version %d+\n", ""):gsub("uniform LIBRA_%u+_%u+ %S+;", ""):gsub("attribute [^;]+;", "")
  text = text:gsub("precision highp float;\nprecision highp int;", "")
  text = text:gsub("struct LIBRA_%u+_%u+%s*{(.-)};", function(members)
    uniforms = uniforms .. members:gsub("mat4 MVP;", ""):gsub("%S+ %S+;", "uniform %0")
    return ""
  end)
  text = text:gsub("LIBRA_UBO_VERTEX_INSTANCE%.MVP", "transform"):gsub("LIBRA_PUSH_%u+_INSTANCE%.", "")
  text = text:gsub("%f[%w_]Position", "corner"):gsub("%f[%w_]TexCoord", "VertexTexCoord.xy")
  text = text:gsub("void main%(%)\n{", signature .. " { vec4 result;"):gsub(output, "result")
  return "#ifdef GL_ES\nprecision highp float;\n#endif\n" .. uniforms .. text:gsub("}%s*$", "return result; }")
end

---@param pass table
---@return love.Shader
local function compile(pass)
  local effect = "vec4 effect(mediump vec4 a, Image b, mediump vec2 c, mediump vec2 d)"
  local fragment = forLove(pass.fragment, effect, "gl_FragData%[0%]")
  local vertex = forLove(pass.vertex, "vec4 position(mat4 transform, vec4 corner)", "gl_Position")
  -- On a desktop system the engine validates as desktop GLSL, whatever the context.
  assert(graphics.validateShader(false, fragment, vertex))
  return graphics.newShader(fragment, vertex)
end

---@param texture table
---@param directory string Of the preset.
---@return love.Texture
local function loadLookup(texture, directory)
  local file = assert(io.open(directory .. texture.path, "rb"))
  local pixels = love.image.newImageData(love.data.newByteData(file:read("*a")))
  file:close()
  local image = (graphics.newTexture or graphics.newImage)(pixels)
  image:setFilter(texture.filter_mode)
  image:setWrap(WRAP[texture.wrap_mode])
  return image
end

---@param scale table
---@param bases table<string, integer>
---@return integer
local function side(scale, bases)
  return math.max(1, math.floor((bases[scale.scale_type] or 1) * scale.factor + 0.5))
end

---@param artifact table
---@param input love.Texture
---@param viewport love.Texture
local function draw(artifact, input, viewport)
  local values, outputs = {}, {}
  for _, pass in ipairs(artifact.passes) do
    for _, parameter in ipairs(pass.parameters) do
      values[parameter.id] = parameter.initial
    end
  end
  for _, override in ipairs(artifact.parameter_overrides) do
    values[override.name] = override.value
  end
  input:setFilter("nearest")
  for number, pass in ipairs(artifact.passes) do
    local source = outputs[number - 1] or input
    local function bases(get)
      return { source = source[get](source), viewport = viewport[get](viewport), original = input[get](input) }
    end
    local target = graphics.newCanvas(side(pass.scale_x, bases("getWidth")), side(pass.scale_y, bases("getHeight")))
    target:setFilter("nearest")
    local function textureOf(entry)
      local index = entry.index + 1
      local textures = { Source = source, Original = input, OriginalHistory = input, PassOutput = outputs[index] }
      textures.Output = target
      local lookup = entry.semantic == "User" and artifact.textures[index]
      return lookup and loadLookup(lookup, artifact.directory) or textures[entry.semantic]
    end
    local shader = compile(pass)
    for _, sampler in ipairs(pass.samplers) do
      pcall(shader.send, shader, "LIBRA_TEXTURE_" .. sampler.name, textureOf(sampler))
    end
    for _, member in ipairs(pass.size_uniforms) do
      local texture, value = textureOf(member), values[member.name]
      if texture then
        local width, height = texture:getDimensions()
        value = { width, height, 1 / width, 1 / height }
      end
      pcall(shader.send, shader, member.name, value)
    end
    graphics.setCanvas(target)
    graphics.setShader(shader)
    graphics.setBlendMode("replace", number == #artifact.passes and "premultiplied" or "alphamultiply")
    graphics.draw(source, 0, 0, 0, target:getWidth() / source:getWidth(), target:getHeight() / source:getHeight())
    outputs[number] = target
  end
  graphics.setCanvas(viewport)
  graphics.setShader()
  graphics.setBlendMode("alpha")
  outputs[#outputs]:setFilter(artifact.passes[#outputs].filter)
  for _, layer in ipairs({ input, outputs[#outputs] }) do
    graphics.draw(layer, 0, 0, 0, viewport:getWidth() / layer:getWidth(), viewport:getHeight() / layer:getHeight())
  end
  return true
end

local function nothing() end

return {
  load = function(name)
    local artifact = assert(love.filesystem.load("out/" .. name .. ".lua"))()
    artifact.directory = love.filesystem.read("out/pack-path.txt") .. "/" .. (name:match(".*/") or "")
    local preset = { substitutions = {}, setFrameCount = nothing, release = nothing }
    function preset.draw(_, input)
      return draw(artifact, input, graphics.getCanvas())
    end
    return preset
  end,
}
