-- The sprites of one batch: the vectors that describe each, and an atlas of their pictures. An effect reads that in
-- place of the game's texture, since it needs premultiplied colours and room around each picture.
local import = ...
local Input = import("input") ---@type shaderfx.Input
local rules = import("rules") ---@type shaderfx.Rules
local Surface = import("surface") ---@type shaderfx.Surface

local ceil, max = math.ceil, math.max

local SHELF_WIDTH = 1024
-- The atlas starts with this many transparent pixels, which an empty region reads.
local BLANK = 2
-- In pixels. Only a single sprite, with its regions, needs a larger atlas.
local MAX_ATLAS_AREA = SHELF_WIDTH * SHELF_WIDTH
-- An oversized atlas shrinks after this many batches that would fit a smaller one.
local SHRINK_DELAY = 60

---A picture of the game's texture, and its place in the atlas with its padding.
---@class shaderfx.Cell
---@field source number[] The viewport of its quad, and that quad's size of the texture.
---@field x number
---@field y number
---@field width number
---@field height number
---@field owner any The quad, or the texture for all of it.

---@class shaderfx.Sprites
---@field texture love.Texture? The game's, while a batch is open.
---@field count integer
---@field isPrepared boolean The atlas has all the sprites of the batch.
---@field private oversizedCount integer Of consecutive batches for which the atlas was too large.
---@field fields integer How many vectors a sprite has.
---@field vectors number[][] Those of all the sprites. It is kept between batches, like the next two.
---@field private cellOfSprite shaderfx.Cell[]
---@field private cells shaderfx.Cell[]
---@field atlas shaderfx.Surface
---@field travel number[]? The start and the end of the way of the sprites that are added.
---@field body love.Quad? Like the next, for the sprites that are added.
---@field label love.Quad?
---@field private cellCount integer
---@field private cellOfOwner table<any, shaderfx.Cell>
---@field private padding integer
---@field private shelf { x: integer, y: integer, width: integer, height: integer } The free place, and the size so far.
---@field private quad love.Quad
local Sprites = {}
Sprites.__index = Sprites

---@param effect shaderfx.EffectData
---@param storage shaderfx.Storage Of the atlas.
---@return shaderfx.Sprites
function Sprites.new(effect, storage)
  local self = { fields = rules.sprite_fields[effect.pipeline], padding = effect.padding, atlas = Surface.new(storage) }
  self.vectors, self.cellOfSprite, self.cells, self.cellOfOwner, self.shelf = {}, {}, {}, {}, {}
  self.quad, self.count, self.cellCount = love.graphics.newQuad(0, 0, 1, 1, 1, 1), 0, 0
  self.oversizedCount = 0
  -- Pixel art stays sharp.
  function self.atlas.setSampling(atlas, filter, wrap)
    local _, ownFilter = self.texture:getFilter()
    Surface.setSampling(atlas, ownFilter == "nearest" and ownFilter or filter, wrap, nil)
  end
  setmetatable(self, Sprites):clear()
  return self
end

function Sprites:clear()
  for index = 1, self.cellCount do
    local cell = self.cells[index]
    self.cellOfOwner[cell.owner], cell.owner = nil, nil
  end
  local shelf = self.shelf
  self.isPrepared = false
  self.count, self.cellCount, shelf.x, shelf.y, shelf.width, shelf.height = 0, 0, BLANK, 0, BLANK, BLANK
end

---@param quad love.Quad? Of the next sprite.
---@return boolean isFull Whether the atlas should be drawn and emptied before it takes that sprite.
function Sprites:isFull(quad)
  local shelf, facts, padding = self.shelf, Input.factsOf(self.texture), 2 * self.padding
  local cell, _, _, width, height = self:findCell(quad)
  if cell or self.count == 0 then
    return false
  end
  local area = max(shelf.width, width + padding) * (shelf.height + height + padding)
  return shelf.y >= SHELF_WIDTH / 2 or area * facts.density ^ 2 > MAX_ATLAS_AREA
end

---@param quad any
---@return boolean isKnown Whether a sprite of this batch has that quad.
function Sprites:knows(quad)
  return self.cellOfOwner[quad] ~= nil and quad ~= self.texture
end

---@private
---@param cell shaderfx.Cell
function Sprites:shelve(cell)
  local shelf = self.shelf
  if shelf.x + cell.width > SHELF_WIDTH and shelf.x > BLANK then
    shelf.x, shelf.y = 0, shelf.height
  end
  cell.x, cell.y = shelf.x, shelf.y
  shelf.x = shelf.x + ceil(cell.width)
  shelf.width, shelf.height = max(shelf.width, shelf.x), max(shelf.height, shelf.y + ceil(cell.height))
end

---@private
---@param quad love.Quad?
---@return shaderfx.Cell? cell Absent if the batch does not have the picture yet.
---@return number x Like the next three, of the quad's viewport.
---@return number y
---@return number width
---@return number height
function Sprites:findCell(quad)
  local facts = Input.factsOf(self.texture)
  local x, y, width, height = 0, 0, facts.unitWidth, facts.unitHeight
  if quad then
    x, y, width, height = quad:getViewport()
  end
  local cell = self.cellOfOwner[quad or self.texture]
  local source = cell and cell.source
  -- A game may move one quad from picture to picture.
  local isSame = source and source[1] == x and source[2] == y and source[3] == width and source[4] == height
  return isSame and cell or nil, x, y, width, height
end

---@private
---@param quad love.Quad?
---@return shaderfx.Cell
function Sprites:cellOf(quad)
  local cell, x, y, width, height = self:findCell(quad)
  if cell then
    return cell
  end
  local owner = quad or self.texture
  self.cellCount = self.cellCount + 1
  cell = self.cells[self.cellCount] or { source = {} }
  self.cells[self.cellCount], self.cellOfOwner[owner], cell.owner = cell, cell, owner
  local source = cell.source
  source[1], source[2], source[3], source[4], source[5], source[6] = x, y, width, height, width, height
  if quad then
    source[5], source[6] = quad:getTextureDimensions()
  end
  cell.width, cell.height = width + 2 * self.padding, height + 2 * self.padding
  self:shelve(cell)
  return cell
end

---@param vectors number[][]
---@param index integer
---@param x number
---@param y number
---@param z number
---@param w number
local function put(vectors, index, x, y, z, w)
  local vector = vectors[index] or {}
  vectors[index], vector[1], vector[2], vector[3], vector[4] = vector, x, y, z, w
end

---@param quad love.Quad?
---@param x number
---@param y number
---@param time number
---@param progress number
---@param strength number
---@param seed number
function Sprites:add(quad, x, y, time, progress, strength, seed)
  local cell, padding, vectors, before = self:cellOf(quad), self.padding, self.vectors, self.count * self.fields
  local width, height = cell.width, cell.height
  self.count, self.isPrepared = self.count + 1, false
  self.cellOfSprite[self.count] = cell
  put(vectors, before + 1, x - padding, y - padding, width, height)
  put(vectors, before + 2, cell.x, cell.y, width, height)
  put(vectors, before + 3, time, progress, strength, seed)
  if self.fields >= rules.sprite_fields.particles then
    local travel = self.travel
    put(vectors, before + 4, width / 2, height / 2, cell.source[3], cell.source[4])
    if travel then
      put(vectors, before + 5, travel[1] - x, travel[2] - y, travel[3] - x, travel[4] - y)
    else
      put(vectors, before + 5, 0, 0, 0, 0)
    end
  end
  if self.fields >= rules.sprite_fields.procedural then
    local body, label = self.body and self:cellOf(self.body) or cell, self.label and self:cellOf(self.label)
    put(vectors, before + 6, body.x, body.y, body.width, body.height)
    if label then
      put(vectors, before + 7, label.x, label.y, label.width, label.height)
    else
      put(vectors, before + 7, BLANK / 2, BLANK / 2, 0, 0)
    end
  end
end

---@param sprite integer
---@return number strength
function Sprites:strengthOf(sprite)
  return self.vectors[(sprite - 1) * self.fields + 3][3]
end

---@param sprite integer
---@return number width Like the next, with its padding.
---@return number height
function Sprites:sizeOf(sprite)
  local cell = self.cellOfSprite[sprite]
  return cell.width, cell.height
end

---@private
---@param cell shaderfx.Cell
---@param x number Like the next, of the padding's corner.
---@param y number
function Sprites:drawCell(cell, x, y)
  local source = cell.source
  self.quad:setViewport(source[1], source[2], source[3], source[4], source[5], source[6])
  love.graphics.draw(self.texture, self.quad, x + self.padding, y + self.padding)
end

---Draws a sprite as LÖVE would.
---@param sprite integer
function Sprites:drawPlain(sprite)
  local rect = self.vectors[(sprite - 1) * self.fields + 1]
  self:drawCell(self.cellOfSprite[sprite], rect[1], rect[2])
end

---@param size number
---@return integer power The least power of two that is no smaller. A division by it is exact.
local function powerOfTwo(size)
  local fraction, exponent = math.frexp(size)
  return 2 ^ (fraction == 0.5 and exponent - 1 or exponent)
end

---Keeps the larger of each side, so that a steady frame makes no canvas, unless that wastes memory.
---@private
---@param width integer The least that the batch needs.
---@param height integer
function Sprites:resizeAtlas(width, height)
  local atlas = self.atlas
  local grownWidth, grownHeight = max(atlas.width, width), max(atlas.height, height)
  local isOversized = grownWidth * grownHeight > max(MAX_ATLAS_AREA, 2 * width * height)
  local mustGrow = grownWidth ~= atlas.width or grownHeight ~= atlas.height
  self.oversizedCount = isOversized and self.oversizedCount + 1 or 0
  if isOversized and (mustGrow or self.oversizedCount > SHRINK_DELAY) then
    grownWidth, grownHeight, self.oversizedCount = width, height, 0
  end
  atlas:resize(grownWidth, grownHeight)
end

---Fills the atlas. The graphics state is the neutral one, and does not stay so.
---@param alphaMode love.BlendAlphaMode The game's, which says whether its texture is premultiplied.
---@return number width Like the next, of the atlas in the texture's units.
---@return number height
function Sprites:paint(alphaMode)
  local atlas, shelf, density = self.atlas, self.shelf, Input.factsOf(self.texture).density
  local width, height = powerOfTwo(shelf.width * density), powerOfTwo(shelf.height * density)
  self:resizeAtlas(width, height)
  love.graphics.setCanvas(atlas.texture)
  love.graphics.clear(0, 0, 0, 0)
  love.graphics.setShader()
  love.graphics.setColor(1, 1, 1, 1)
  love.graphics.setBlendMode("replace", alphaMode)
  love.graphics.scale(density)
  for index = 1, self.cellCount do
    local cell = self.cells[index]
    self:drawCell(cell, cell.x, cell.y)
  end
  return atlas.width / density, atlas.height / density
end

return Sprites
