-- Borrows a texture of the game's for one frame, and hands it back with the sampler state that it came with.
local import = ...
local Surface = import("surface") ---@type shaderfx.Surface

---What cannot change in a texture's life.
---@class shaderfx.Facts: shaderfx.Size
---@field unitWidth number In the units of drawing.
---@field unitHeight number
---@field density number
---@field format string
---@field mipmaps boolean?
---@field isImage boolean?
---@field isSource boolean? A preset can read it.

---@class shaderfx.Input
---@field ownFilter shaderfx.Filter The one with which the game would have enlarged the texture.
---@field private surface shaderfx.Surface
---@field private minFilter shaderfx.Filter Like the rest, as the texture came.
---@field private anisotropy number
---@field private wrapX string
---@field private wrapY string
---@field private wrapZ string
---@field private mipFilter shaderfx.Filter?
---@field private sharpness number?
---@field private filter shaderfx.Filter? Absent where a surface cannot express it, like the next.
---@field private wrap string?
local Input = {}
Input.__index = Input

-- Weak, as the game may drop a texture.
---@type table<love.Texture, shaderfx.Facts>
local known = setmetatable({}, { __mode = "k" })
---@type shaderfx.Facts
local window = { format = "rgba8" }
---@type shaderfx.Facts
local mipLevel = {}

---@param texture love.Texture
---@return shaderfx.Facts
function Input.factsOf(texture)
  if not known[texture] then
    local facts = { format = texture:getFormat(), density = texture:getDPIScale() }
    facts.width, facts.height = texture:getPixelDimensions()
    facts.unitWidth, facts.unitHeight = texture:getDimensions()
    facts.mipmaps = texture:getMipmapCount() > 1
    -- LÖVE 12 has one type for both.
    facts.isImage = not (texture.isCanvas and texture:isCanvas() or texture:typeOf("Canvas"))
    facts.isSource = texture:getTextureType() == "2d" and texture:isReadable()
    known[texture] = facts
  end
  return known[texture]
end

---@return shaderfx.Facts facts They hold until the next call.
function Input.factsOfWindow()
  window.width, window.height = love.graphics.getPixelDimensions()
  window.unitWidth, window.unitHeight = love.graphics.getDimensions()
  window.density = love.graphics.getDPIScale()
  return window
end

---@param facts shaderfx.Facts Of a canvas.
---@param level integer From 1.
---@return shaderfx.Facts facts They hold until the next call.
local function getLevelFacts(facts, level)
  local function shrink(size)
    return math.max(1, math.floor(size / 2 ^ (level - 1)))
  end
  mipLevel.format, mipLevel.density = facts.format, facts.density
  mipLevel.width, mipLevel.height = shrink(facts.width), shrink(facts.height)
  mipLevel.unitWidth, mipLevel.unitHeight = shrink(facts.unitWidth), shrink(facts.unitHeight)
  return mipLevel
end

---@return shaderfx.Facts facts Of the active target.
---@return love.Canvas? canvas
function Input.factsOfTarget()
  local setup = love.graphics.getCanvas()
  -- It is a table if the target has a depth buffer, a layer or a level.
  local attachment = type(setup) == "table" and (setup[1] or setup.depthstencil)
  local canvas = attachment and attachment[1] or setup
  local facts = canvas and Input.factsOf(canvas) or Input.factsOfWindow()
  return attachment and attachment.mipmap > 1 and getLevelFacts(facts, attachment.mipmap) or facts, canvas
end

---@param texture any
---@return boolean
function Input.accepts(texture)
  local isTexture = known[texture] or type(texture) == "userdata" and texture.typeOf and texture:typeOf("Texture")
  return isTexture and Input.factsOf(texture).isSource
end

---@return shaderfx.Input
function Input.new()
  return setmetatable({ surface = Surface.new(Surface.PLAIN) }, Input)
end

---@param texture love.Texture One that `accepts` has passed.
---@return shaderfx.Surface
function Input:borrow(texture)
  local facts, surface = known[texture], self.surface
  self.minFilter, self.ownFilter, self.anisotropy = texture:getFilter()
  self.wrapX, self.wrapY, self.wrapZ = texture:getWrap()
  self.mipFilter = nil
  if facts.mipmaps then
    self.mipFilter, self.sharpness = texture:getMipmapFilter()
  end
  self.filter = self.minFilter == self.ownFilter and self.anisotropy == 1 and self.minFilter or nil
  self.wrap = self.wrapX == self.wrapY and self.wrapX or nil
  surface.texture, surface.width, surface.height, surface.format = texture, facts.width, facts.height, facts.format
  surface.filter, surface.wrap, surface.mipFilter = self.filter, self.wrap, self.mipFilter
  return surface
end

function Input:giveBack()
  local surface, texture = self.surface, self.surface.texture
  if surface.filter ~= self.filter then
    texture:setFilter(self.minFilter, self.ownFilter, self.anisotropy)
  end
  if surface.wrap ~= self.wrap then
    texture:setWrap(self.wrapX, self.wrapY, self.wrapZ)
  end
  if surface.mipFilter ~= self.mipFilter then
    texture:setMipmapFilter(self.mipFilter, self.sharpness)
  end
  surface.texture = nil
end

return Input
