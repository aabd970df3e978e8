-- The uniform vectors of one pass. They are read again only after a change; otherwise only the counters move.
local import = ...
local rules = import("rules") ---@type shaderfx.Rules

---What a preset's passes are told about the game and the frame.
---@class shaderfx.Context
---@field revision integer Grows with every change but those of `frameCount` and `swapCount`.
---@field draws integer How often the preset has been drawn.
---@field frameCount integer
---@field swapCount integer The number of draws before the current one.
---@field subFrame integer
---@field subFrames integer
---@field rotation integer
---@field direction integer
---@field rate number
---@field aspect number?
---@field keepsPasses boolean?
---@field keepsSize boolean? The picture must have the size that the author's last pass has.
---@field sensors table<string, number[]> By the uniform's name.
---@field values table<string, number> By the parameter's id.
---@field inputs table<string, number[]> What the game has set, by the input's name.
---@field textures table<string, love.Texture> Likewise.

-- In texels, as in RetroArch.
local CLAMP_BIAS = 1 / 1024

---@alias shaderfx.Reader fun(): number, number?, number?, number?

---@param size shaderfx.Size
---@param isTurned boolean?
---@return number, number, number, number
local function sizeVector(size, isTurned)
  local width, height = isTurned and size.height or size.width, isTurned and size.width or size.height
  return width, height, 1 / width, 1 / height
end

---@param semantic string
---@param name string
---@param executor shaderfx.Executor
---@param output shaderfx.Slot
---@return shaderfx.Reader
local function builtInReader(semantic, name, executor, output)
  local context = executor.context
  local function aspect()
    local original = executor.input.surface
    return context.aspect or original.width / original.height
  end
  local function sensor()
    return unpack(context.sensors[semantic])
  end
  ---@type table<string, shaderfx.Reader>
  local readers = {
    FloatParameter = context.values[name] and function() return context.values[name] end,
    Output = function() return sizeVector(output.surface) end,
    -- As in RetroArch, this one does not turn with the picture.
    FinalViewport = function() return sizeVector(executor.viewport, context.rotation % 2 == 1) end,
    Rotation = function() return context.rotation end,
    CurrentSubFrame = function() return context.subFrame end,
    TotalSubFrames = function() return context.subFrames end,
    FrameDirection = function() return context.direction end,
    FrameTimeDelta = function() return math.min(math.floor(1e6 / context.rate + 0.5), rules.largest_count) end,
    OriginalFPS = function() return context.rate end,
    OriginalAspect = aspect,
    OriginalAspectRotated = function() return context.rotation % 2 == 1 and 1 / aspect() or aspect() end,
    OriginalRect = function() return 1, 1, 0, 0 end,
    OriginalTexels = function() return executor.input.surface.width, executor.input.surface.height, 0, 0 end,
    OriginalClamp = function()
      local size, edge = executor.input.surface, 0.5 + CLAMP_BIAS
      return edge / size.width, edge / size.height, 1 + (edge - 1) / size.width, 1 + (edge - 1) / size.height
    end,
    Gyroscope = sensor,
    Accelerometer = sensor,
    AccelerometerRest = sensor,
  }
  return readers[semantic]
    or rules.usual_values[semantic] and function() return rules.usual_values[semantic] end
    or error(("the uniform %s is unknown to this player"):format(name), 0)
end

---One value in a vector.
---@class shaderfx.Field
---@field vector shaderfx.Vector
---@field offset integer
---@field count integer
---@field read shaderfx.Reader
---@field changedAt number The number of the draw in which it last changed.
---@field changedBefore number The same for the change before.
---@field isLive boolean It never becomes a constant.
---@field breaks integer How often it has changed while it was a constant.

---@alias shaderfx.Counter { vector: shaderfx.Vector, offset: integer, read: shaderfx.Reader } FrameCount or SwapCount.

---@class shaderfx.Uniforms
---@field vectors shaderfx.Vector[]
---@field fields shaderfx.Field[]
---@field private liveFields shaderfx.Field[] Those that can change without a new revision of the context.
---@field counters shaderfx.Counter[]
---@field revision integer Grows when a field changes.
---@field canFixField boolean Some field may become a constant.
---@field private planes shaderfx.Field[] The uniform `Planes`, if the program has it.
---@field private context shaderfx.Context
---@field private framePeriod number
---@field private frameLimit integer
local Uniforms = {}
Uniforms.__index = Uniforms

---@param pass shaderfx.Pass
---@param program shaderfx.Program The pass's general one. Only a switch brings back what the driver dropped from that.
---@param executor shaderfx.Executor
---@return shaderfx.Uniforms
function Uniforms.new(pass, program, executor)
  local self = { context = executor.context, vectors = {}, fields = {}, liveFields = {}, counters = {}, revision = 0 }
  self.frameLimit, self.canFixField, self.planes = executor.frameLimit, false, {}
  self.framePeriod = pass.planned.frame_count_mod or executor.frameLimit

  local byName = {}
  local function add(list, name, offset, count, read, isLive)
    if program:has(name) or pass.variant.specialization_switches then
      if not byName[name] then
        byName[name] = { 0, 0, 0, 0, name = name }
        table.insert(self.vectors, byName[name])
      end
      local field = { vector = byName[name], offset = offset, count = count, read = read, breaks = 0, isLive = isLive }
      field.changedAt, field.changedBefore = -math.huge, -math.huge
      table.insert(list, field)
      self.liveFields[#self.liveFields + 1] = isLive and field or nil
      self.canFixField = self.canFixField or list == self.fields and not isLive
    end
  end

  local function addInput(uniform, slice)
    local numbers, first = self.context.inputs[slice.name], slice.offset + 1
    if slice.name ~= executor.plan.parameter_input then
      return add(self.fields, uniform.vector, uniform.offset, uniform.count, function()
        return unpack(numbers, first, first + 3)
      end, true)
    end
    -- A field for each parameter, so that one that keeps changing lets its neighbours become constants.
    for component = 0, uniform.count - 1 do
      add(self.fields, uniform.vector, uniform.offset + component, 1, function() return numbers[first + component] end)
    end
  end

  local sizeCount, inputCount = 0, 0
  for _, uniform in ipairs(pass.code.uniforms) do
    local list = self.fields
    local read
    if uniform.semantic == "FrameCount" then
      list, read = self.counters, function() return self.context.frameCount % self.framePeriod % self.frameLimit end
    elseif uniform.semantic == "SwapCount" then
      list, read = self.counters, function() return self.context.swapCount % self.frameLimit end
    elseif uniform.semantic == "Planes" then
      add(self.planes, uniform.vector, uniform.offset, uniform.count)
    elseif uniform.semantic == "TextureSize" then
      sizeCount = sizeCount + 1
      local slot = executor:getSlot(pass.variant.sizes[sizeCount])
      read = function() return sizeVector(slot.surface) end
    elseif uniform.semantic == "Input" then
      inputCount = inputCount + 1
      addInput(uniform, pass.variant.inputs[inputCount])
    else
      read = builtInReader(uniform.semantic, uniform.name, executor, pass.output)
    end
    if read then
      add(list, uniform.vector, uniform.offset, uniform.count, read)
    end
  end
  for _, sampler in ipairs(pass.samplers) do
    if sampler.uniform.state then
      add(self.fields, sampler.uniform.state, 0, 4, function() return sampler:getStateVector() end)
    end
  end
  return setmetatable(self, Uniforms)
end

---@param planes integer
function Uniforms:setPlanes(planes)
  local field = self.planes[1]
  if field and field.vector[field.offset + 1] ~= planes then
    field.vector[field.offset + 1], self.revision = planes, self.revision + 1
  end
end

local components = { 0, 0, 0, 0 }

---Reads the fields again.
---@param isLiveOnly boolean? The context has the same revision as at the last call.
---@return boolean changed Of a field that may be a constant.
function Uniforms:refresh(isLiveOnly)
  local hasChanged, draws = false, self.context.draws
  for _, field in ipairs(isLiveOnly and self.liveFields or self.fields) do
    local vector, isSame = field.vector, true
    components[1], components[2], components[3], components[4] = field.read()
    for component = 1, field.count do
      local value = components[component] or 0
      isSame = isSame and vector[field.offset + component] == value
      vector[field.offset + component] = value
    end
    if not isSame then
      self.revision, hasChanged = self.revision + 1, hasChanged or not field.isLive
      -- Until the first draw, the game is only setting the preset up.
      if draws > 0 then
        field.changedAt, field.changedBefore = draws, field.changedAt
      end
    end
  end
  return hasChanged
end

return Uniforms
