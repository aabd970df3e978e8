-- The baseline: a plain loop over an artifact that keeps its shaders and canvases, and sends every uniform by name
-- in every frame. It has neither history nor feedback, and takes this frame's textures for them.

local WRAP =
  { clamp_to_border = "clampzero", clamp_to_edge = "clamp", ["repeat"] = "repeat", mirrored_repeat = "mirroredrepeat" }

---@param path string
---@return any
local function read(path)
  return love.filesystem.load("out/" .. path)()
end

---@param width number
---@param height number
---@return number[]
local function sizeOf(width, height)
  return { width, height, 1 / width, 1 / height }
end

---@param name string
---@param dialect shaderfx.Dialect
---@return fun(input: love.Texture, width: integer, height: integer) draw
return function(name, dialect)
  local graphics, artifact = love.graphics, read(dialect .. "/" .. name .. ".lua")
  local quad = graphics.newMesh({ { 0, 0, 0, 0 }, { 1, 0, 1, 0 }, { 1, 1, 1, 1 }, { 0, 1, 0, 1 } }, "fan", "static")
  local parameters, images, programs, shaders, canvases, frame = {}, {}, {}, {}, {}, 0
  for _, parameter in ipairs(read(artifact.parameters).parameters) do
    parameters[parameter.id] = artifact.values[parameter.id] or parameter.initial
  end
  for index, texture in ipairs(artifact.textures) do
    images[index] = graphics.newImage("out/" .. texture.path, { mipmaps = texture.mipmap })
  end
  for index, pass in ipairs(artifact.passes) do
    programs[index] = read(pass.program)
    shaders[index] = graphics.newShader(programs[index].fragment, programs[index].vertex)
  end

  local function sendUniforms(index, builtIns, textureOf)
    local pass, shader, vectors, sizeCount = artifact.passes[index], shaders[index], {}, 0
    for _, uniform in ipairs(programs[index].uniforms) do
      local value = parameters[uniform.name] or builtIns[uniform.semantic] or 0
      if uniform.semantic == "TextureSize" then
        sizeCount = sizeCount + 1
        value = sizeOf(textureOf(pass.sizes[sizeCount]):getDimensions())
      end
      vectors[uniform.vector] = vectors[uniform.vector] or { 0, 0, 0, 0 }
      for component = 1, uniform.count do
        vectors[uniform.vector][uniform.offset + component] = type(value) == "table" and value[component] or value
      end
    end
    for vectorName, vector in pairs(vectors) do
      if shader:hasUniform(vectorName) then
        shader:send(vectorName, vector)
      end
    end
    for position, uniform in ipairs(programs[index].samplers) do
      local sampler = pass.samplers[position]
      local texture = textureOf(sampler)
      texture:setFilter(sampler.filter, sampler.filter)
      texture:setWrap(WRAP[sampler.wrap_mode])
      if shader:hasUniform(uniform.uniform) then
        shader:send(uniform.uniform, texture)
      end
    end
  end

  local function draw(input, width, height)
    local function textureOf(which)
      local list = which.semantic == "User" and images or which.semantic:find("^Pass") and canvases
      return list and list[which.index + 1] or input
    end
    local function scaled(scale, source, viewport, original)
      local base = ({ source = source, viewport = viewport, original = original, absolute = 1 })[scale.scale_type]
      return math.max(1, math.floor(base * scale.factor + 0.5))
    end
    local target, source = graphics.getCanvas(), input
    graphics.push("all")
    graphics.origin()
    graphics.setColor(1, 1, 1, 1)
    graphics.setBlendMode("replace", "premultiplied")
    for index, pass in ipairs(artifact.passes) do
      local w = scaled(pass.scale_x, source:getWidth(), width, input:getWidth())
      local h = scaled(pass.scale_y, source:getHeight(), height, input:getHeight())
      if not canvases[index] or canvases[index]:getWidth() ~= w or canvases[index]:getHeight() ~= h then
        canvases[index] = graphics.newCanvas(w, h, { format = pass.format })
      end
      source = canvases[index]
      graphics.setCanvas(source)
      graphics.clear()
      graphics.setShader(shaders[index])
      local builtIns = { Output = sizeOf(w, h), FinalViewport = sizeOf(width, height), FrameCount = frame }
      sendUniforms(index, builtIns, textureOf)
      graphics.draw(quad, 0, 0, 0, w, h)
    end
    graphics.setCanvas(target)
    graphics.setShader()
    graphics.draw(source, 0, 0, 0, width / source:getWidth(), height / source:getHeight())
    graphics.pop()
    frame = frame + 1
  end

  return draw
end
