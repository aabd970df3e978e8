-- Describes the device, in the terms of a plan's requirements.
local import = ...
local requirements = import("requirements") ---@type shaderfx.requirements
local rules = import("rules") ---@type shaderfx.Rules

---@class shaderfx.Device: shaderfx.DeviceDescription
---@field dialects shaderfx.Dialect[] Those that it can run, best first.
---@field hasHighp boolean In pixel shaders.
---@field mayTile boolean A tiling GPU loads a target's old pixels unless it is cleared.
---@field maySkipDraws boolean? Its driver may fail on a shader that LÖVE has accepted.
local Device = {}
Device.__index = Device

local ONLY_ON_ES = [[
#ifndef GL_ES
#error
#endif
vec4 effect(vec4 colour, Image image, vec2 uv, vec2 pixel) { return colour; }
]]

---Whether Metal or Vulkan compiles shaders as ES. LÖVE does not say, and it differs between systems.
---@type boolean?
local translatesEs

---@param renderer string
---@return boolean
local function compilesAsEs(renderer)
  if renderer == "OpenGL" or renderer == "OpenGL ES" then
    return renderer == "OpenGL ES"
  elseif translatesEs == nil then
    local ok, shader = pcall(love.graphics.newShader, ONLY_ON_ES)
    translatesEs = ok and shader:release()
  end
  return translatesEs
end

---@param renderer string
---@param hasGlsl3 boolean
---@return shaderfx.Dialect[]
local function runnableDialects(renderer, hasGlsl3)
  if compilesAsEs(renderer) then
    return hasGlsl3 and { "es300", "es100" } or { "es100" }
  elseif renderer ~= "OpenGL" then
    -- LÖVE's own compiler takes ES code as desktop code too, and a game for Android may ship no other.
    return { "glsl330", "es300", "glsl120", "es100" }
  end
  return hasGlsl3 and { "glsl330", "glsl120" } or { "glsl120" }
end

---Outside gamma-correct mode, LÖVE 12 offers sRGB canvases and then makes plain ones.
---@return boolean
local function keepsSrgb()
  local canvas = love.graphics.newCanvas(1, 1, { format = "srgba8", dpiscale = 1 })
  local format = canvas:getFormat()
  canvas:release()
  return format == "srgba8"
end

---LÖVE turns a linear filter that a format lacks into a nearest one, and that is the only way to find out.
---@param known table<string, boolean>
---@param format string
---@return boolean
local function probeFilter(known, format)
  local canvas = love.graphics.newCanvas(1, 1, { format = format, dpiscale = 1 })
  canvas:setFilter("linear", "linear")
  known[format] = canvas:getFilter() == "linear"
  canvas:release()
  return known[format]
end

---@param renderer string
---@return table<string, boolean>
local function queryFormats(renderer)
  local graphics = love.graphics --[[@as table]]
  -- LÖVE 12 deprecates the second.
  local formats = graphics.getTextureFormats and graphics.getTextureFormats({ canvas = true })
    or graphics.getCanvasFormats()
  if compilesAsEs(renderer) then
    -- LÖVE 12 has these on ES, but a shader's output is mediump there.
    formats.r32f, formats.rg32f, formats.rgba32f = nil, nil, nil
  end
  formats.srgba8 = formats.srgba8 and keepsSrgb()
  return formats
end

---@return shaderfx.Device
function Device.query()
  local renderer, version, _, hardware = love.graphics.getRendererInfo()
  local supported, isWeb = love.graphics.getSupported(), tostring(version):find("WebGL") ~= nil
  local self = setmetatable({ formats = queryFormats(renderer), hasHighp = supported.pixelshaderhighp }, Device)
  self.dialects = runnableDialects(renderer, supported.glsl3)
  self.filterable_formats = setmetatable({}, { __index = probeFilter })
  self.features = {
    derivatives = supported.shaderderivatives,
    dynamic_code = not isWeb,
    -- Without full support for sizes other than powers of two, LÖVE clamps such textures to the edge.
    border_wrap = supported.clampzero and supported.fullnpot,
    full_npot = supported.fullnpot,
    -- EXT_sRGB forbids them, and LÖVE does not check.
    srgb_mipmaps = not (self.dialects[1] == "es100" and self.formats.srgba8),
  }
  -- Other drivers refuse a program safely. On the web, a call that LÖVE refuses ends the game.
  self.limits = isWeb and rules.web_limits
    or tostring(hardware):find("^Mali%-?4%d0") and rules.mali_400_limits
    or { constants = tostring(hardware):find("^FD6") and rules.freedreno_constants or nil }
  self.noun = isWeb and "a browser" or "this driver"
  self.mayTile = renderer ~= "OpenGL"
  -- Mesa's software driver compiles anything, and would take long to do it twice.
  self.maySkipDraws = renderer == "OpenGL ES" and self.formats.rgba8 and not tostring(hardware):find("llvmpipe")
  return self
end

---@return boolean meetsAll Only the driver's own compiler can then refuse an asset.
function Device:meetsEveryPlan()
  local hasSize = love.graphics.getSystemLimits().texturesize >= rules.longest_lookup_side
  local meetsAll = hasSize and self.hasHighp and not next(self.limits) and self.dialects[1] ~= "es100"
  for _, feature in ipairs({ "derivatives", "dynamic_code", "full_npot" }) do
    meetsAll = meetsAll and self.features[feature]
  end
  for _, storages in pairs(rules.filtered_storages) do
    meetsAll = meetsAll and pcall(self.selectStorage, self, storages)
  end
  return meetsAll
end

---Raises an error if the device meets none of them.
---@param storages shaderfx.Storage[]
---@return shaderfx.Storage
function Device:selectStorage(storages)
  return requirements.select(storages, self, {})
end

return Device
