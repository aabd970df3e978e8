-- A texture that the game gives a preset. Each frame takes a copy, which can have whatever format, wrap and mip levels
-- the passes need.
local import = ...
local blit = import("blit") ---@type shaderfx.blit
local Input = import("input") ---@type shaderfx.Input

local GAMMA_CORRECT = love.graphics.isGammaCorrect()

---@class shaderfx.supplied
local supplied = {
  ---For each float format of LÖVE's, the target format that keeps its values.
  FLOAT_FORMATS = {
    r16f = "rgba16f", rg16f = "rgba16f", rgba16f = "rgba16f", rg11b10f = "rgba16f",
    r32f = "rgba32f", rg32f = "rgba32f", rgba32f = "rgba32f",
  },
}

local input = Input.new()

---@param texture love.Texture?
---@param isColor boolean?
---@return string format The target format that keeps its values.
function supplied.formatFor(texture, isColor)
  local ofFloats = texture and supplied.FLOAT_FORMATS[Input.factsOf(texture).format]
  return ofFloats or isColor and GAMMA_CORRECT and "srgba8" or "rgba8"
end

---@param texture love.Texture? With none, the copy is one transparent pixel.
---@param copy shaderfx.Surface
---@param isColor boolean? Readers get what LÖVE's own shaders would, and not the stored values.
function supplied.update(texture, copy, isColor)
  if not texture then
    copy:resize(1, 1)
    love.graphics.setCanvas(copy.texture)
    love.graphics.clear(0, 0, 0, 0)
    return
  end
  local facts = Input.factsOf(texture)
  copy:resize(facts.width, facts.height)
  local isDecoded = facts.format == "srgba8" or GAMMA_CORRECT and facts.isImage and not texture:isFormatLinear()
  local variant = isDecoded and not (isColor and GAMMA_CORRECT) and blit.ENCODE or blit.COPY
  blit.fill(variant, input:borrow(texture), "nearest", copy)
  input:giveBack()
  copy:updateMipmaps()
end

return supplied
