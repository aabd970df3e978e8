-- A loaded `fixed_function` block, as a game sees it.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local Clipper = import("blocks/clipper") ---@type shaderfx.StripClipper
local Context = import("blocks/context") ---@type shaderfx.BlockContext
local Input = import("input") ---@type shaderfx.Input
local maths = import("blocks/maths") ---@type shaderfx.blockMaths
local parameters = import("parameters") ---@type shaderfx.parameters

local graphics = love.graphics
local expect, isFinite, round = arguments.expect, arguments.isFinite, maths.round

local LETTERS = { "_x", "_y", "_z", "_w" }

---@class shaderfx.Block: shaderfx.Tunable
---@field dialect shaderfx.Dialect
---@field console string
---@field readsTexelSize boolean
---@field private entries shaderfx.BlockData[]
---@field private context shaderfx.BlockContext? Absent once it is released.
---@field private run fun(context: shaderfx.BlockContext)
local Block = {}
Block.__index = Block
parameters.addMethodsTo(Block)

---@param name string
---@param artifact shaderfx.Artifact
---@return shaderfx.Block
function Block.new(name, artifact)
  local self = setmetatable({ name = name, dialect = artifact.dialect, entries = artifact.blocks }, Block)
  self:readParameters(artifact)
  self:setConsole(self.entries[1].consoles[1], self.entries[1].variant)
  return self
end

---@protected
---@param id string
---@param value number
function Block:assign(id, value)
  self.values[id] = round(value)
end

---Chooses whose block is drawn, and how. By default, it is the first console of the file's first block.
---@param console "pvr"|"gx"|"gu"|"gs"|"rdp"|"pica"|"legacygl"|"psp"|nil
---@param variant string?
---@return boolean found Otherwise nothing changes.
function Block:setConsole(console, variant)
  console = console == "psp" and "gu" or console or self.console
  for _, entry in ipairs(self.entries) do
    for _, own in ipairs(entry.consoles) do
      if own == console and entry.variant == (variant or "") then
        local isSet = self.context and self.context.isSet
        self:release()
        self.console, self.readsTexelSize = console, entry.reads_texel_size
        self.run = maths.compile(entry, entry.clips_strips and Clipper.new() or nil)
        self.context = Context.new(console, self.values)
        self.context.isSet = isSet or {}
        return true
      end
    end
  end
  return false
end

---@param name string
---@param ... number One, two or four. With none, the uniform is absent again.
function Block:setUniform(name, ...)
  expect(self.context, "the block has been released")
  expect(type(name) == "string", "setUniform takes a name")
  for part, letter in ipairs(LETTERS) do
    local value = select(part, ...) or 0
    expect(isFinite(value), "a uniform's numbers must be finite")
    if self.defaults[name .. letter] then
      self:assign(name .. letter, value)
    end
  end
  self.context.isSet[name] = ... ~= nil
end

---Draws a sprite with the game's transform. The game's colour is `COLOR`, and its blend mode is `MATERIAL`.
---@param texture love.Texture
---@param quad love.Quad? It may be nil or left out, for all of the texture.
---@param x number?
---@param y number?
---@param width number? By default, like the next, the sprite's own.
---@param height number?
---@return boolean ok
function Block:draw(texture, quad, x, y, width, height)
  if type(quad) == "number" then
    quad, x, y, width, height = nil, quad, x, y, width
  end
  local context, values = self.context, self.values
  expect(context, "the block has been released")
  expect(Input.accepts(texture), "a block takes a readable 2D Canvas or Image")
  expect(not quad or arguments.isObject(quad, "Quad"), "a sprite's part of its texture is a Quad")
  local wholeWidth, wholeHeight = texture:getDimensions()
  local left, top, ownWidth, ownHeight = 0, 0, wholeWidth, wholeHeight
  if quad then
    wholeWidth, wholeHeight = quad:getTextureDimensions()
    left, top, ownWidth, ownHeight = quad:getViewport()
  end
  x, y, width, height = x or 0, y or 0, width or ownWidth, height or ownHeight
  expect(isFinite(x) and isFinite(y) and isFinite(width) and isFinite(height), "draw takes a rectangle")

  local uv, colour, red, green, blue, alpha = context.uv, context.COLOR, graphics.getColor()
  uv[1], uv[2], uv[3], uv[4] = left / wholeWidth, top / wholeHeight, ownWidth / wholeWidth, ownHeight / wholeHeight
  colour[1], colour[2] = round(red * values.COLOR_r), round(green * values.COLOR_g)
  colour[3], colour[4] = round(blue * values.COLOR_b), round(alpha * values.COLOR_a)
  context.quad_origin[1], context.quad_origin[2] = round(x), round(y)
  context.quad_axis_x[1], context.quad_axis_y[2] = round(width), round(height)
  local rectangle = context.quad_tex_rect
  rectangle[1], rectangle[2], rectangle[3], rectangle[4] = round(uv[3]), round(uv[1]), round(uv[4]), round(uv[2])
  context.has_texel_size = uv[3] ~= 0 and uv[4] ~= 0
  context.texel_size[1] = context.has_texel_size and round(width * colour[1] / uv[3]) or 0
  context.texel_size[2] = context.has_texel_size and round(height * colour[2] / uv[4]) or 0
  context.texture, context.mode, context.alphaMode = texture, graphics.getBlendMode()

  graphics.push("all")
  graphics.setColor(1, 1, 1, 1)
  graphics.setMeshCullMode("none")
  self.run(context)
  graphics.pop()
  context.texture, context.hasQ = nil, false
  context.mesh:setTexture()
  return true
end

function Block:release()
  if self.context then
    self.context.mesh:release()
  end
  self.context = nil
end

return Block
