-- Matches a plan's requirements with a device. `tests/conformance` holds it to the compiler's matching.

---@class shaderfx.DeviceDescription
---@field formats table<string, boolean>
---@field filterable_formats table<string, boolean>
---@field features table<string, boolean>
---@field limits table<string, integer> An absent one is unbounded.
---@field noun string What a message about `limits` calls the device.

---@class shaderfx.requirements
local requirements = {}

local NONE = {}
local FEATURE_MESSAGES = {
  derivatives = "this device lacks shader derivatives",
  dynamic_code = "this device takes only counted loops and constant indices",
  border_wrap = "this device lacks border wrap",
  srgb_mipmaps = "this device cannot mipmap an sRGB target",
}
local NPOT_MESSAGE = "this device cannot repeat or mipmap a texture whose size need not be a power of two"

---@param requires shaderfx.Requirements
---@param device shaderfx.DeviceDescription
---@param isPowerOfTwo table<integer, boolean>
---@return string[] messages One for each unmet requirement other than a limit.
local function listMissing(requires, device, isPowerOfTwo)
  local messages, format = {}, requires.format
  if format and not device.formats[format] then
    table.insert(messages, ("this device lacks %s render targets"):format(format))
  elseif format and requires.filtered and not device.filterable_formats[format] then
    table.insert(messages, ("this device lacks linear filtering of %s render targets"):format(format))
  end
  for _, feature in ipairs(requires.features or NONE) do
    messages[#messages + 1] = not device.features[feature] and FEATURE_MESSAGES[feature] or nil
  end
  for _, resource in ipairs(not device.features.full_npot and requires.npot_resources or NONE) do
    messages[#messages + 1] = not isPowerOfTwo[resource] and NPOT_MESSAGE or nil
  end
  return messages
end

---@param requires shaderfx.Requirements
---@param device shaderfx.DeviceDescription
---@return string? message
function requirements.findExceededLimit(requires, device)
  for name, count in pairs(requires.limits or NONE) do
    local available = device.limits[name]
    if available and count > available then
      local noun = name:gsub("_", " ")
      return ("the shader needs %d %s, and %s may have only %d"):format(count, noun, device.noun, available)
    end
  end
end

---Returns the first variant that `device` meets. With none, it raises the error of the one that lacks least.
---@generic T
---@param variants T[]
---@param device shaderfx.DeviceDescription
---@param isPowerOfTwo table<integer, boolean> For the resources that are lookup textures with such sides.
---@return T
function requirements.select(variants, device, isPowerOfTwo)
  local fewestCount, problem = math.huge, nil
  for _, variant in ipairs(variants) do
    local missing = listMissing(variant.requires, device, isPowerOfTwo)
    local message = missing[1] or requirements.findExceededLimit(variant.requires, device)
    if not message then
      return variant
    elseif #missing < fewestCount then
      fewestCount, problem = #missing, message
    end
  end
  error(problem, 0)
end

return requirements
