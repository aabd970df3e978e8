-- A compiled shader that remembers what it was sent. Passes and presets share it.

---@alias shaderfx.Vector { name: string, [integer]: number } A uniform's name and four numbers.

---@class shaderfx.Program
---@field shader love.Shader
---@field user table? Whoever sent the vectors last.
---@field private sent table<string, number[]>
---@field private bound table<string, love.Texture>
local Program = {}
Program.__index = Program

---@type love.Texture?
local placeholder

---@param code { vertex: string, fragment: string }
---@param defines string Lines to add after the first line of both stages.
---@return shaderfx.Program
function Program.compile(code, defines)
  local function withDefines(text)
    local lineEnd = text:find("\n", 1, true) or 0
    return text:sub(1, lineEnd) .. defines .. text:sub(lineEnd + 1)
  end
  local shader = love.graphics.newShader(withDefines(code.fragment), withDefines(code.vertex))
  return setmetatable({ shader = shader, sent = {}, bound = {} }, Program)
end

---A driver drops the uniforms that it finds unused, and sending one of those is an error.
---@param name string
---@return boolean
function Program:has(name)
  return self.shader:hasUniform(name)
end

---Sends a vector if it changed. The shader must be active: LÖVE queues other sends without bound.
---@param vector shaderfx.Vector
function Program:send(vector)
  local name, x, y, z, w = vector.name, vector[1], vector[2], vector[3], vector[4]
  local sent = self.sent[name]
  if not sent then
    sent = {}
    self.sent[name] = sent
  end
  if x ~= sent[1] or y ~= sent[2] or z ~= sent[3] or w ~= sent[4] then
    sent[1], sent[2], sent[3], sent[4] = x, y, z, w
    self.shader:send(name, sent)
  end
end

---@param name string
---@param texture love.Texture
function Program:bind(name, texture)
  if not rawequal(self.bound[name], texture) then
    self.bound[name] = texture
    self.shader:send(name, texture)
  end
end

---A shader keeps its textures alive, so one that outlives a preset has to let go of them.
function Program:unbind()
  if next(self.bound) then
    placeholder = placeholder or (love.graphics.newTexture or love.graphics.newImage)(love.image.newImageData(1, 1))
    for name in pairs(self.bound) do
      self.shader:send(name, placeholder)
    end
  end
  self.bound, self.user = {}, nil
end

function Program:release()
  self.shader:release()
end

return Program
