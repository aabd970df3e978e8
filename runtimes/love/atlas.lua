-- Lays all mip levels of a texture out in one, for GLSL 1 programs, which cannot ask for a level.
local import = ...
local blit = import("blit") ---@type shaderfx.blit
local glsl = import("glsl") ---@type shaderfx.glsl
local rules = import("rules") ---@type shaderfx.Rules
local sizes = import("sizes") ---@type shaderfx.sizes
local state = import("state") ---@type shaderfx.state
local Surface = import("surface") ---@type shaderfx.Surface

local floor, max = math.floor, math.max

---@class shaderfx.Atlas
---@field private wrapMode string
---@field private mipmapped boolean
---@field private sheet shaderfx.Surface
---@field private levels shaderfx.Surface[]
local Atlas = {}
Atlas.__index = Atlas

---@param storage shaderfx.Storage
---@param binding shaderfx.Binding
---@return shaderfx.Atlas
function Atlas.new(storage, binding)
  local atlas = { wrapMode = binding.atlas, mipmapped = binding.levels }
  atlas.sheet, atlas.levels = Surface.new(storage), {}
  return setmetatable(atlas, Atlas)
end

---@param source shaderfx.Surface
---@param packed shaderfx.PackedSurface? The target of which `source` is a plane.
---@return shaderfx.Surface
function Atlas:update(source, packed)
  local width, height = source.width, source.height
  local lastLevel = self.mipmapped and source:lastMipLevel() or 0
  local levels = self.levels
  for level = 1, lastLevel do
    levels[level] = levels[level] or Surface.new(self.sheet.storage)
    levels[level]:resize(max(1, floor(width / 2 ^ level)), max(1, floor(height / 2 ^ level)))
    if packed then
      packed:downsample(levels[level - 1] or source, levels[level])
    else
      blit.fill(blit.COPY, levels[level - 1] or source, "linear", levels[level])
    end
  end
  self.sheet:resize(sizes.evaluateAtlasSize(source, self.mipmapped))
  love.graphics.setCanvas(self.sheet.texture)
  blit.withMargin(source, self.wrapMode, 1, 1)
  for level = 1, lastLevel do
    local y = 1 + height - floor(height / 2 ^ (level - 1)) + 3 * (level - 1)
    blit.withMargin(levels[level], self.wrapMode, width + 3, y)
  end
  return self.sheet
end

---@param storage shaderfx.Storage
function Atlas:setStorage(storage)
  self:release()
  self.sheet, self.levels = Surface.new(storage), {}
end

function Atlas:release()
  self.sheet:release()
  for _, level in ipairs(self.levels) do
    level:release()
  end
end

---The atlas of a picture that never changes. It is an Image, as a change of window mode wipes every canvas.
---@param path string
---@param binding shaderfx.Binding
---@param device shaderfx.Device
---@param isSrgb boolean?
---@return shaderfx.Surface
function Atlas.ofImage(path, binding, device, isSrgb)
  local storage = device:selectStorage(rules.filtered_storages.rgba8)
  if storage.rounded and not device.formats.srgba8 then
    error("this device lacks rgba8 and srgba8 render targets", 0)
  end
  local source = Surface.fromImage(path, false)
  local atlas = Atlas.new(storage, binding)
  local ok, result = state.protect(function()
    local pixels = blit.readBytes(atlas:update(source))
    local image = Surface.fromImage(pixels, false, isSrgb)
    pixels:release()
    return image
  end)
  source:release()
  atlas:release()
  glsl.unbind()
  return ok and result or error(result, 0)
end

return Atlas
