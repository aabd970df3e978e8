-- Chooses the program of each pass: its usual one, or the fallback where the device cannot run that.
local import = ...
local folder = import("folder") ---@type shaderfx.folder

---@class shaderfx.Choice: shaderfx.Binding
---@field code shaderfx.ProgramData

---@class shaderfx.plan
local plan = {}

---@param size integer
---@return boolean
local function isPowerOfTwo(size)
  return math.frexp(size) == 0.5
end

---@param sampler shaderfx.SamplerData
---@param name string
---@param artifact shaderfx.Artifact
---@param chain shaderfx.Chain
---@return string? obstacle
local function samplerObstacle(sampler, name, artifact, chain)
  local device = chain.device
  local repeats = sampler.wrap_mode == "repeat" or sampler.wrap_mode == "mirrored_repeat"
  local picture = sampler.semantic == "User" and artifact.textures[sampler.index + 1]
  local isOwn = picture and not chain.context.textures[picture.name]
  local hasEasySize = isOwn and isPowerOfTwo(picture.width) and isPowerOfTwo(picture.height)
  if (repeats or sampler.mip_filter) and not (device.features.fullnpot or hasEasySize) then
    return "this device cannot repeat or mipmap " .. name .. ", as its size need not be a power of two"
  end
  local isTarget = sampler.semantic == "PassOutput" or sampler.semantic == "PassFeedback"
  local isSrgb = isTarget and artifact.passes[sampler.index + 1].format == "srgba8" and device.formats.srgba8
  -- EXT_sRGB forbids it, and LÖVE does not check.
  if sampler.mip_filter and isSrgb and device.isEs2 then
    return "this device cannot mipmap " .. name .. ", which is sRGB"
  end
end

---@param choice shaderfx.Choice
---@param artifact shaderfx.Artifact
---@param chain shaderfx.Chain
---@return string? obstacle What keeps the device from running the program, of the things that a fallback avoids.
local function obstacle(choice, artifact, chain)
  if chain.device.keepsAppendixA and choice.code.needs.appendix_a == false then
    return "this device takes only counted loops and constant indices"
  end
  for position, uniform in ipairs(choice.code.samplers) do
    local found = not uniform.atlas and samplerObstacle(choice.samplers[position], uniform.name, artifact, chain)
    if found then
      return found
    end
  end
end

---Raises an error if the device can run neither program.
---@param pass shaderfx.PassData
---@param artifact shaderfx.Artifact
---@param chain shaderfx.Chain
---@return shaderfx.Choice
function plan.choose(pass, artifact, chain)
  local problem
  for _, binding in ipairs({ pass, pass.fallback }) do
    local choice = { program = binding.program, samplers = binding.samplers, sizes = binding.sizes }
    choice.code = folder.read(binding.program)
    problem = obstacle(choice, artifact, chain)
    if not problem then
      return choice
    end
  end
  error(problem, 0)
end

return plan
