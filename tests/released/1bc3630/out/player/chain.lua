-- The passes of one preset and the textures between them: the input, its history, outputs and feedback.
local import = ...
local blit = import("blit") ---@type shaderfx.blit
local glsl = import("glsl") ---@type shaderfx.glsl
local Pass = import("pass") ---@type shaderfx.Pass
local plan = import("plan") ---@type shaderfx.plan
local rules = import("rules") ---@type shaderfx.Rules
local schedule = import("schedule") ---@type shaderfx.schedule
local Specialiser = import("specialiser") ---@type shaderfx.Specialiser
local supplied = import("supplied") ---@type shaderfx.supplied
local Surface = import("surface") ---@type shaderfx.Surface

---A place that samplers read. Surfaces move between slots as frames go by.
---@class shaderfx.Slot
---@field surface shaderfx.Surface
---@field storage shaderfx.Storage? Of a pass's output.
---@field format string? The one that the pass asks for.
---@field writer integer? The pass that draws it in this frame, from 1.
---@field picture shaderfx.TextureData? Of a lookup texture. The surface then gives only its size.

---@class shaderfx.Chain
---@field device shaderfx.Device
---@field resources shaderfx.Resources
---@field context shaderfx.Context
---@field frameLimit integer FrameCount wraps here, where the dialect's integers stop being exact.
---@field viewport shaderfx.Size
---@field history table<integer, shaderfx.Slot> From 0, which is this frame's input.
---@field substitutions { pass: integer, wanted: string, used: string }[]
---@field passes shaderfx.Pass[]
---@field specialise shaderfx.Specialise
---@field probe shaderfx.Probe?
---@field result shaderfx.Pass The pass whose output is the picture.
---@field private specialisers shaderfx.Specialiser[]
---@field private target shaderfx.Target? The game's, in a frame that may draw straight onto it.
---@field private revision integer? That of the context when the passes last read it.
---@field private outputs shaderfx.Slot[]
---@field private feedback table<integer, shaderfx.Slot>
---@field private pictures shaderfx.Slot[]
---@field private gameTextures shaderfx.Slot[]
---@field private copies table<string, shaderfx.Surface> Of the textures that the game supplies, by their names.
---@field private inputCopy shaderfx.Surface
---@field private inputSize shaderfx.Size
---@field private sized boolean Every pass's target has the size for this input and viewport.
---@field private forgetting boolean History and feedback are to be cleared.
local Chain = {}
Chain.__index = Chain

---@alias shaderfx.Use { filtered: boolean?, mipmapped: boolean?, decodable: boolean, hardwareMipmaps: boolean? }

---How a texture is read. A pass's feedback counts as its output.
---@param semantic shaderfx.Semantic
---@param index integer From 0.
---@param choices shaderfx.Choice[]
---@param dialect shaderfx.Dialect
---@return shaderfx.Use
local function useOf(semantic, index, choices, dialect)
  local use = { decodable = dialect == "es100" }
  for _, choice in ipairs(choices) do
    for position, sampler in ipairs(choice.samplers) do
      local own = sampler.semantic == "PassFeedback" and "PassOutput" or sampler.semantic
      if own == semantic and sampler.index == index then
        local isAtlas = choice.code.samplers[position].atlas
        use.filtered = use.filtered or sampler.filter == "linear" or sampler.mip_filter ~= nil
        use.mipmapped = use.mipmapped or sampler.mip_filter ~= nil or isAtlas
        use.hardwareMipmaps = use.hardwareMipmaps or (sampler.mip_filter ~= nil and not isAtlas)
      end
    end
  end
  return use
end

---Runs `work`, and names the pass in any error.
---@param index integer From 1.
---@param work fun()
local function inPass(index, work)
  local ok, problem = pcall(work)
  if not ok then
    error(("pass %d: %s"):format(index - 1, tostring(problem)), 0)
  end
end

---Compiles every pass. Raises an error if the device cannot draw the preset.
---@param artifact shaderfx.Artifact
---@param device shaderfx.Device
---@param resources shaderfx.Resources
---@param context shaderfx.Context
---@param specialise shaderfx.Specialise
---@return shaderfx.Chain
function Chain.new(artifact, device, resources, context, specialise)
  local self = setmetatable({ device = device, resources = resources, context = context }, Chain)
  self.specialise, self.specialisers = specialise, {}
  self.passes, self.outputs, self.feedback, self.history, self.pictures, self.substitutions = {}, {}, {}, {}, {}, {}
  self.viewport, self.inputSize = { width = 0, height = 0 }, { width = 0, height = 0 }
  self.frameLimit = rules.frame_limits[artifact.dialect]
  self.sized, self.forgetting = false, true

  local inputStorage = device:storageFor("rgba8", {})
  for age = 0, artifact.history do
    self.history[age] = { surface = resources:own(Surface.new(inputStorage)) }
  end
  self.inputCopy = self.history[0].surface

  local choices = {}
  for index, pass in ipairs(artifact.passes) do
    inPass(index, function() choices[index] = plan.choose(pass, artifact, self) end)
  end
  self:addTextures(artifact, choices)
  for index, pass in ipairs(artifact.passes) do
    local use = useOf("PassOutput", index - 1, choices, artifact.dialect)
    inPass(index, function() self:addTargets(index, pass, use) end)
  end
  local firstOpaque = schedule.firstOpaque(artifact, choices)
  for index, pass in ipairs(artifact.passes) do
    inPass(index, function()
      self.passes[index] = Pass.new(pass, choices[index], self.outputs[index], index >= firstOpaque, self)
    end)
    self.specialisers[index] = Specialiser.new(self.passes[index], self)
  end
  return self
end

---@private
---@param artifact shaderfx.Artifact
---@param choices shaderfx.Choice[]
function Chain:addTextures(artifact, choices)
  self.gameTextures, self.copies = {}, {}
  local function suppliedSlot(name, semantic, index)
    local use = useOf(semantic, index - 1, choices, artifact.dialect)
    local storage = self.device:storageFor(supplied.formatFor(self.context.textures[name]), use)
    self.copies[name] = self.resources:own(Surface.new(storage, use.hardwareMipmaps))
    return { surface = self.copies[name] }
  end
  for index, name in ipairs(artifact.game_textures or {}) do
    self.gameTextures[index] = suppliedSlot(name, "Game", index)
  end
  for index, picture in ipairs(artifact.textures) do
    local isSupplied = self.context.textures[picture.name]
    self.pictures[index] = isSupplied and suppliedSlot(picture.name, "User", index) or Surface.slotOf(picture)
  end
end

---@private
---@param index integer
---@param pass shaderfx.PassData
---@param use shaderfx.Use
function Chain:addTargets(index, pass, use)
  local storage = self.device:storageFor(pass.format, use)
  local function newSlot()
    local surface = Surface.new(storage, use.hardwareMipmaps)
    return { surface = self.resources:own(surface), storage = storage, format = pass.format }
  end
  self.outputs[index] = newSlot()
  self.outputs[index].writer = index
  self.feedback[index] = pass.feedback and newSlot() or nil
  if storage.reduced then
    table.insert(self.substitutions, { pass = index - 1, wanted = pass.format, used = storage.format })
  end
end

---@param name shaderfx.TextureName
---@return shaderfx.Slot
function Chain:slot(name)
  local index = name.index or 0
  local slots = {
    Original = self.history[0],
    OriginalHistory = self.history[index],
    PassOutput = self.outputs[index + 1],
    -- A pass may ask for the size of feedback that nothing samples.
    PassFeedback = self.feedback[index + 1] or self.outputs[index + 1],
    User = self.pictures[index + 1],
    Game = self.gameTextures[index + 1],
  }
  return slots[name.semantic] or error(("the artifact has no %s %d"):format(name.semantic, index), 0)
end

---@private
function Chain:noteResize()
  self.sized = false
  self.context.revision = self.context.revision + 1
end

---@private
---@param first shaderfx.Slot
---@param second shaderfx.Slot
function Chain:swap(first, second)
  local a, b = first.surface, second.surface
  first.surface, second.surface = b, a
  -- Frames from before a resize keep their size.
  if a.width ~= b.width or a.height ~= b.height then
    self:noteResize()
  end
end

---Turns the frame last drawn into history and feedback.
function Chain:advance()
  for age = #self.history, 1, -1 do
    self:swap(self.history[age], self.history[age - 1])
  end
  for index = 1, #self.outputs do
    if self.feedback[index] then
      self:swap(self.feedback[index], self.outputs[index])
    end
  end
end

function Chain:forget()
  self.forgetting = true
end

---@private
---@param size shaderfx.Size
---@param width integer
---@param height integer
function Chain:setSize(size, width, height)
  if size.width ~= width or size.height ~= height then
    Surface.checkSize(width, height, rules.longest_side)
    size.width, size.height = width, height
    self:noteResize()
  end
end

---Makes `input` this frame's Original: itself where it can be, or else an 8-bit copy.
---@private
---@param input shaderfx.Surface
---@param variant string? How to copy it, if its values need a change.
---@param isRehearsal boolean?
function Chain:takeInput(input, variant, isRehearsal)
  local original, keepsHistory = self.history[0], #self.history > 0
  if keepsHistory or variant or input.format ~= "rgba8" then
    original.surface = keepsHistory and original.surface or self.inputCopy
    -- In a rehearsal, it still holds the frame that will be history.
    if original.surface:resize(input.width, input.height) or not isRehearsal then
      blit.fill(variant or blit.COPY, input, "nearest", original.surface)
    end
  else
    original.surface = input
  end
end

---@private
function Chain:sizeTargets()
  local source = self.inputSize
  for _, pass in ipairs(self.passes) do
    pass:resize(source, self.viewport, self.inputSize)
    source = pass.output.surface
  end
  self.sized = true
end

---@private
function Chain:clearPast()
  for age = 1, #self.history do
    local surface = self.history[age].surface
    surface:resize(self.inputSize.width, self.inputSize.height)
    love.graphics.setCanvas(surface.texture)
    love.graphics.clear(0, 0, 0, 0)
  end
  for index, slot in pairs(self.feedback) do
    local output = self.outputs[index].surface
    slot.surface:resize(output.width, output.height)
    self.passes[index]:clear(slot.surface)
    slot.surface:updateMipmaps()
  end
  self.context.revision = self.context.revision + 1
end

---Brings the passes up to date with the context and the sizes.
---@private
function Chain:refresh()
  self.revision = self.context.revision
  for index, pass in ipairs(self.passes) do
    for _, sampler in ipairs(pass.samplers) do
      sampler:simplify(pass.output.surface)
    end
    if pass.uniforms:refresh() then
      self.specialisers[index]:noteChange()
    end
  end
  self:reschedule()
end

function Chain:reschedule()
  self.result = schedule.update(self.passes, self.context.keepsPasses)
end

---@return boolean isStill Whether one input gives one picture in every frame.
function Chain:isStill()
  for _, pass in ipairs(self.passes) do
    if pass.isNeeded and pass.version.counters[1] then
      return false
    end
  end
  return #self.history == 0 and not next(self.feedback) and not next(self.copies)
end

---Takes the input and the sizes of a frame.
---@param input shaderfx.Surface
---@param variant string? The blit that turns the input's values into those of a screen, if they differ.
---@param width integer Of the viewport.
---@param height integer
---@param target shaderfx.Target?
---@param isRehearsal boolean? No frame will be drawn.
function Chain:begin(input, variant, width, height, target, isRehearsal)
  self.target = not self.context.keepsPasses and target or nil
  self:setSize(self.inputSize, input.width, input.height)
  self:setSize(self.viewport, width, height)
  self:takeInput(input, variant, isRehearsal)
  for name, copy in pairs(self.copies) do
    if supplied.update(self.context.textures[name], copy) then
      self:noteResize()
    end
  end
  if not self.sized then
    self:sizeTargets()
  end
  if self.forgetting then
    self:clearPast()
    self.forgetting = isRehearsal or false
  end
  if self.revision ~= self.context.revision then
    self:refresh()
  end
end

---@private
---@param pass shaderfx.Pass
---@param version shaderfx.Version
---@return boolean isOnTarget
function Chain:drawPass(pass, version)
  local target = self.target
  if target and pass == self.result and pass:canDrawOnto(target) then
    pass:drawOnto(version, target)
    return true
  end
  pass:draw(version)
  return false
end

---Draws no pixel of a pass. Drivers compile a shader only when it is first drawn with.
---@param pass shaderfx.Pass
---@param version shaderfx.Version
function Chain:rehearse(pass, version)
  love.graphics.setScissor(0, 0, 0, 0)
  local ok, problem = pcall(self.drawPass, self, pass, version)
  love.graphics.setScissor()
  if not ok then
    error(problem, 0)
  end
end

---Takes one step of the compiling that remains.
---@param canWait boolean The game has not asked for it, so it must not take long.
---@return boolean worked
function Chain:step(canWait)
  local specialisers = self.specialisers
  for index = 1, #specialisers do
    if specialisers[index]:warmGeneral() then
      return true
    end
  end
  -- The last first, since a better version may leave earlier passes unread.
  for index = #specialisers, 1, -1 do
    if specialisers[index]:step(canWait) then
      return true
    end
  end
  return false
end

---Draws the frame that was begun.
---@return boolean isOnTarget Otherwise the picture is the output of `result`.
function Chain:draw()
  local passes, isOnTarget = self.passes, false
  for index = 1, #passes do
    local pass = passes[index]
    if pass.isNeeded then
      isOnTarget = self:drawPass(pass, pass.version)
    end
  end
  return isOnTarget
end

---Lets the shaders, which other presets may share, drop this preset's textures.
function Chain:unbind()
  for _, specialiser in ipairs(self.specialisers) do
    specialiser:unbind()
  end
  glsl.unbind()
end

return Chain
