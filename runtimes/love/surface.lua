-- A texture with its size and sampler state at hand, so that a steady frame asks LÖVE nothing.
local import = ...
local rules = import("rules") ---@type shaderfx.Rules
local sizes = import("sizes") ---@type shaderfx.sizes

---@class shaderfx.Surface: shaderfx.Size
---@field texture love.Texture? Absent until the first `resize`.
---@field storage shaderfx.Storage
---@field format string
---@field mipmaps boolean
---@field encoded boolean? It holds sRGB-encoded bytes in place of an sRGB format.
---@field filter shaderfx.Filter?
---@field wrap string?
---@field mipFilter shaderfx.Filter?
local Surface = { PLAIN = { format = "rgba8" }, lastMipLevel = sizes.getLastMipLevel }
Surface.__index = Surface

local LONGEST_TEXTURE_SIDE = math.min(rules.longest_side, love.graphics.getSystemLimits().texturesize)

---Raises an error for a size past a limit. On the web, LÖVE's own error would end the game.
---@param width integer
---@param height integer
---@param limit integer? By default, that of a texture.
function Surface.checkSize(width, height, limit)
  limit = limit or LONGEST_TEXTURE_SIDE
  if math.max(width, height) > limit then
    error(("%dx%d is past the limit of %d pixels a side"):format(width, height, limit), 0)
  end
end

---A render target, with no canvas until it has a size.
---@param storage shaderfx.Storage
---@param mipmaps boolean?
---@return shaderfx.Surface
function Surface.new(storage, mipmaps)
  local surface = setmetatable({ mipmaps = mipmaps or false }, Surface)
  surface:setStorage(storage)
  return surface
end

---It has no canvas until the next `resize`.
---@param storage shaderfx.Storage
function Surface:setStorage(storage)
  self:release()
  self.storage, self.format, self.encoded = storage, storage.format, storage.encoded
end

---@param source string|love.ImageData
---@param mipmaps boolean
---@param isSrgb boolean? Gamma-correct mode decodes it.
---@return shaderfx.Surface
function Surface.fromImage(source, mipmaps, isSrgb)
  local surface = Surface.new(Surface.PLAIN, mipmaps)
  -- LÖVE 12 deprecates the second.
  local newTexture = love.graphics.newTexture or love.graphics.newImage
  surface:adopt(newTexture(source, { linear = not isSrgb, mipmaps = mipmaps, dpiscale = 1 }))
  return surface
end

---@param picture shaderfx.TextureData
---@return shaderfx.Slot slot Of a lookup texture.
function Surface.slotOf(picture)
  Surface.checkSize(picture.width, picture.height)
  local surface = Surface.new(Surface.PLAIN)
  surface.width, surface.height = picture.width, picture.height
  return { surface = surface, picture = picture }
end

---@param texture love.Texture
function Surface:adopt(texture)
  self.texture = texture
  self.width, self.height = texture:getPixelDimensions()
  self.filter, self.wrap, self.mipFilter = nil, nil, texture:getMipmapFilter()
end

---Makes a new, transparent black canvas if the size differs.
---@param width integer
---@param height integer
---@return boolean changed
function Surface:resize(width, height)
  if width == self.width and height == self.height then
    return false
  end
  Surface.checkSize(width, height)
  self:release()
  -- One pixel has no further level, and LÖVE takes that for an error.
  local mipmaps = self.mipmaps and width * height > 1 and "manual" or "none"
  self:adopt(love.graphics.newCanvas(width, height, { format = self.format, mipmaps = mipmaps, dpiscale = 1 }))
  self:updateMipmaps()
  return true
end

---Makes it the active target, and clears it to what a cleared target of the format that it stands for reads as.
function Surface:clear()
  love.graphics.setCanvas(self.texture)
  love.graphics.clear(0, 0, 0, self.storage.channels and 1 or 0)
end

---Rebuilds the mip levels, if it has any. LÖVE refuses that for the active canvas, which therefore changes.
function Surface:updateMipmaps()
  if self.mipmaps and self:lastMipLevel() > 0 then
    if rawequal(love.graphics.getCanvas(), self.texture) then
      love.graphics.setCanvas()
    end
    self.texture:generateMipmaps()
  end
end

---@return shaderfx.Surface surface Itself, since it is not packed.
function Surface:toPlain()
  return self
end

---@param filter shaderfx.Filter
---@param wrap string LÖVE's name.
---@param mipFilter shaderfx.Filter?
function Surface:setSampling(filter, wrap, mipFilter)
  if filter ~= self.filter then
    self.filter = filter
    self.texture:setFilter(filter, filter, 1)
  end
  if wrap ~= self.wrap then
    self.wrap = wrap
    self.texture:setWrap(wrap, wrap)
  end
  if mipFilter ~= self.mipFilter and (not mipFilter or self:lastMipLevel() > 0) then
    self.mipFilter = mipFilter
    self.texture:setMipmapFilter(mipFilter, 0)
  end
end

---The active target changes, since LÖVE does not read that.
---@return love.ImageData
function Surface:read()
  love.graphics.setCanvas()
  -- LÖVE 12 deprecates the second.
  local readback = love.graphics.readbackTexture or self.texture.newImageData
  return readback(self.texture)
end

function Surface:release()
  if self.texture then
    self.texture:release()
  end
  self.texture, self.width, self.height = nil, 0, 0
end

return Surface
