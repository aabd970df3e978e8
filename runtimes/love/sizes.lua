-- Evaluates a plan's size expressions and size conditions. `tests/conformance` holds it to the compiler's evaluation.
local import = ...
local float = import("float") ---@type shaderfx.float

---@class shaderfx.sizes
local sizes = {}

---@param texture shaderfx.Size
---@return integer
function sizes.getLastMipLevel(texture)
  local _, exponent = math.frexp(math.max(texture.width, texture.height))
  return exponent - 1
end

---RetroArch multiplies in 32-bit floats, which decides the rounding of sizes such as 0.35 * 10.
---@param extent shaderfx.Extent
---@param side "width"|"height"
---@param viewport shaderfx.Size
---@param known table<integer, shaderfx.Size> By resource: the input and the earlier targets.
---@return integer
function sizes.evaluateExtent(extent, side, viewport, known)
  local base = extent.base == "resource" and known[extent.resource or 0] or extent.base == "viewport" and viewport
  local scaled = float.round((base and base[side] or 1) * float.round(extent.factor))
  return math.max(1, math.floor(scaled + 0.5)) + (extent.padding or 0)
end

---@param texture shaderfx.Size
---@param hasLevels boolean?
---@return integer width Of its mip atlas.
---@return integer height
function sizes.evaluateAtlasSize(texture, hasLevels)
  local lastLevel = hasLevels and sizes.getLastMipLevel(texture) or 0
  return texture.width + math.max(1, math.floor(texture.width / 2)) + 4, texture.height + 3 * lastLevel + 2
end

---@param states shaderfx.SamplerState[]
---@param source shaderfx.Size
---@param target shaderfx.Size
---@return shaderfx.SamplerState state The first whose conditions hold.
function sizes.selectState(states, source, target)
  local isEqual = source.width == target.width and source.height == target.height
  local isAtLeast = source.width >= target.width and source.height >= target.height
  for index = 1, #states - 1 do
    local state = states[index]
    local hasRelation = not state.source_size or isEqual or state.source_size == "at_least" and isAtLeast
    if hasRelation and math.max(target.width, target.height) <= (state.max_side or math.huge) then
      return state
    end
  end
  return states[#states]
end

return sizes
