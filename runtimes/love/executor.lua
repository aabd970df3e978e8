-- Executes a plan: it allocates the resources, and draws the passes. Presets, effects and visualisers all run on it.
local import = ...
local GameTexture = import("game_texture") ---@type shaderfx.GameTexture
local glsl = import("glsl") ---@type shaderfx.glsl
local InputSlots = import("input_slots") ---@type shaderfx.InputSlots
local PackedSurface = import("packed_surface") ---@type shaderfx.PackedSurface
local Pass = import("pass") ---@type shaderfx.Pass
local Probe = import("probe") ---@type shaderfx.Probe
local Resources = import("resources") ---@type shaderfx.Resources
local rules = import("rules") ---@type shaderfx.Rules
local selection = import("selection") ---@type shaderfx.selection
local sizes = import("sizes") ---@type shaderfx.sizes
local Specialiser = import("specialiser") ---@type shaderfx.Specialiser
local state = import("state") ---@type shaderfx.state
local Surface = import("surface") ---@type shaderfx.Surface
local windowMode = import("window_mode") ---@type shaderfx.windowMode

local SKIPPED_MESSAGE = "the driver could not compile its shader, which may be too large for it"

---One frame of a resource. Surfaces move between slots as frames go by.
---@class shaderfx.Slot
---@field surface shaderfx.Surface
---@field own shaderfx.Surface? Of a target that may use an earlier one's.
---@field picture shaderfx.TextureData? Of a lookup texture. The surface then gives only its size.

---@class shaderfx.ExecutorSetup
---@field artifact shaderfx.Artifact
---@field plan shaderfx.Plan
---@field selections shaderfx.PassSelection[] While the game has replaced no lookup texture.
---@field device shaderfx.Device
---@field context shaderfx.Context
---@field specialise shaderfx.Specialise
---@field inputFormat string

---Draws a pass with other vertices than the quad's.
---@class shaderfx.Geometry
---@field drawPass fun(self: any, pass: shaderfx.Pass)

---@class shaderfx.Executor
---@field plan shaderfx.Plan
---@field device shaderfx.Device
---@field context shaderfx.Context
---@field specialise shaderfx.Specialise
---@field resources shaderfx.Resources
---@field frameLimit integer FrameCount wraps here, where the dialect's integers stop being exact.
---@field viewport shaderfx.Size
---@field input shaderfx.Slot
---@field inputSlots shaderfx.InputSlots
---@field historyLength integer How many earlier input frames are kept.
---@field hasFeedback boolean
---@field substitutions { pass: integer, wanted: string, used: string }[]
---@field passes shaderfx.Pass[]
---@field probe shaderfx.Probe?
---@field result shaderfx.Pass The pass whose output is the picture.
---@field private slots table<integer, table<integer, shaderfx.Slot>> By resource, and then by age.
---@field private slotsWithHistory table<integer, shaderfx.Slot>[]
---@field private gameTextures shaderfx.GameTexture[]
---@field private resourceSizes table<integer, shaderfx.Size>
---@field private specialisers shaderfx.Specialiser[]
---@field private nextStep integer? The draw at which to look for compiling to do. Absent before the first draw.
---@field private target shaderfx.Target? The game's, in a frame that may draw straight onto it.
---@field private revision integer? That of the context when the passes last read it.
---@field private hasCachedPasses boolean Some targets are kept from frame to frame.
---@field private cacheGeneration integer? That of the window mode when those were drawn. Absent if they are stale.
---@field private isSharing boolean? Targets use the textures of earlier ones.
---@field private resizingPass shaderfx.Pass? Set while the targets are resized, and after that has failed.
---@field private isSized boolean Every target has the size for this input and viewport.
---@field private isClearDue boolean Of history and feedback.
local Executor = {}
Executor.__index = Executor

---@private
---@param resourceIndex integer
---@param storage shaderfx.Storage
---@param hasLevels boolean?
---@return shaderfx.Slot slot That of the current frame.
function Executor:allocate(resourceIndex, storage, hasLevels)
  local slots, resource = {}, self.plan.resources[resourceIndex + 1]
  for age = 0, resource.history or 0 do
    local surface = resource.packing and PackedSurface.new(storage, resource.packing) or Surface.new(storage, hasLevels)
    slots[age] = { surface = self.resources:own(surface) }
  end
  self.slots[resourceIndex] = slots
  self.slotsWithHistory[#self.slotsWithHistory + 1] = slots[1] and slots or nil
  return slots[0]
end

---@private
---@param setup shaderfx.ExecutorSetup
---@param selections shaderfx.PassSelection[]
function Executor:allocateResources(setup, selections)
  local plan, hasLevels = self.plan, {}
  for _, selected in ipairs(selections) do
    for _, binding in ipairs(selected.variant.bindings) do
      hasLevels[binding.texture.resource] = hasLevels[binding.texture.resource] or binding.levels and not binding.atlas
    end
  end
  self.inputSlots = InputSlots.new(setup, function(storage)
    self.input = self:allocate(0, storage)
    return self.slots[0]
  end)
  self.historyLength = #self.slots[0]
  for index = 1, #plan.resources - 1 do
    local resource = plan.resources[index + 1]
    local picture = resource.kind == "lookup" and setup.artifact.textures[resource.index + 1] or nil
    if resource.size then
      local storage = selections[resource.index + 1].storage or Surface.PLAIN
      self:allocate(index, storage, hasLevels[index])
      self.hasFeedback = self.hasFeedback or resource.history ~= nil
      if storage.reduced then
        local substitution = { pass = resource.index, wanted = next(resource.storages), used = storage.format }
        table.insert(self.substitutions, substitution)
      end
    elseif picture and not self.context.textures[picture.name] then
      self.slots[index] = { [0] = Surface.slotOf(picture) }
    else
      table.insert(self.gameTextures, GameTexture.new(resource, picture, setup, function(storage)
        return self:allocate(index, storage, hasLevels[index])
      end))
    end
  end
end

---LÖVE does not report a device's limits, so only the driver's refusal shows that a later variant is needed.
---@private
---@param index integer Of the pass.
---@param candidates shaderfx.Candidates
---@param problem string? Why the pass's last program is of no use.
function Executor:compilePass(index, candidates, problem)
  for selected in candidates do
    local ok, result = pcall(Pass.new, self.plan.passes[index], selected, self)
    if ok then
      self.passes[index], self.specialisers[index] = result, Specialiser.new(result, self)
      return
    end
    problem = problem or result --[[@as string]]
  end
  error(("pass %d: %s"):format(index - 1, problem), 0)
end

---@private
---@param setup shaderfx.ExecutorSetup
function Executor:compile(setup)
  local plan, device, candidates = self.plan, self.device, {}
  local isPowerOfTwo = selection.findPowersOfTwo(plan, setup.artifact.textures, self.context.textures)
  local hasGameTexture = next(self.context.textures) ~= nil
  local selections = hasGameTexture and selection.selectVariants(plan, device, isPowerOfTwo) or setup.selections
  self:allocateResources(setup, selections)
  for index, planned in ipairs(plan.passes) do
    candidates[index] = selection.iterateCandidates(plan, planned, selections[index], device, isPowerOfTwo)
    self:compilePass(index, candidates[index])
    -- A texture of the game's may change at any time.
    self.hasCachedPasses = self.hasCachedPasses or planned.update_rate == "settings" and not self.gameTextures[1]
  end
  self.probe = device.maySkipDraws and Probe.check(self, function(pass)
    self.specialisers[pass.index]:release(pass.general)
    self:compilePass(pass.index, candidates[pass.index], SKIPPED_MESSAGE)
    self.context.revision = self.context.revision + 1
  end) or nil
end

---Compiles every pass. Raises an error if the device cannot run the plan, and then holds nothing.
---@param setup shaderfx.ExecutorSetup
---@return shaderfx.Executor
function Executor.new(setup)
  local self = setmetatable({ plan = setup.plan, device = setup.device, context = setup.context }, Executor)
  self.specialise, self.frameLimit = setup.specialise, rules.frame_limits[setup.artifact.dialect]
  self.resources, self.slots, self.slotsWithHistory, self.gameTextures = Resources.new(), {}, {}, {}
  self.passes, self.specialisers, self.substitutions = {}, {}, {}
  self.viewport, self.resourceSizes = { width = 0, height = 0 }, { [0] = { width = 0, height = 0 } }
  self.hasFeedback, self.isSized, self.isClearDue = false, false, true
  local ok, problem = pcall(self.compile, self, setup)
  if not ok then
    self:release()
    error(problem, 0)
  end
  return self
end

---@param reference shaderfx.TextureReference
---@return shaderfx.Slot
function Executor:getSlot(reference)
  return self.slots[reference.resource][reference.age or 0]
end

---@private
function Executor:noteResize()
  self.isSized = false
  self.context.revision = self.context.revision + 1
end

---Turns the frame last drawn into history and feedback.
function Executor:advance()
  for index = 1, #self.slotsWithHistory do
    local slots = self.slotsWithHistory[index]
    for age = #slots, 1, -1 do
      local older, newer = slots[age].surface, slots[age - 1].surface
      slots[age].surface, slots[age - 1].surface = newer, older
      -- Frames from before a resize keep their size.
      if older.width ~= newer.width or older.height ~= newer.height then
        self:noteResize()
      end
    end
  end
end

---Has the next frame start with black history and feedback.
function Executor:forget()
  self.isClearDue = true
end

---@private
---@param size shaderfx.Size
---@param width integer
---@param height integer
function Executor:setSize(size, width, height)
  if size.width ~= width or size.height ~= height then
    Surface.checkSize(width, height, rules.longest_side)
    size.width, size.height = width, height
    self:noteResize()
  end
end

---@private
function Executor:followInputStorage()
  for _, pass in ipairs(self.passes) do
    for _, sampler in ipairs(pass.samplers) do
      sampler:followInputStorage(self.inputSlots.storage)
    end
  end
  self.isClearDue = self.isClearDue or self.historyLength > 0
  self:noteResize()
end

---While passes are kept, each has a texture of its own.
---@private
function Executor:followSharing()
  local isSharing = not self.context.keepsPasses
  if isSharing ~= self.isSharing then
    for _, pass in ipairs(self.passes) do
      local slot, reused = pass.output, pass.resource.reuses
      if reused then
        local own = slot.own or slot.surface
        own:release()
        slot.own, slot.surface = own, isSharing and self.slots[reused][0].surface or own
      end
    end
    self.isSharing = isSharing
    self:noteResize()
  end
end

---Gives each target its size. A plan whose sizes are all constants needs no `begin` before it.
function Executor:resizeTargets()
  for _, pass in ipairs(self.passes) do
    local extents, surface = pass.resource.size, pass.output.surface
    if extents and not pass.isScene then
      self.resizingPass = pass
      surface:resize(
        sizes.evaluateExtent(extents[1], "width", self.viewport, self.resourceSizes),
        sizes.evaluateExtent(extents[2], "height", self.viewport, self.resourceSizes)
      )
      self.resourceSizes[pass.planned.target] = surface
    end
  end
  self.isSized, self.resizingPass = true, nil
  -- A shader that is not in use would keep the replaced canvases alive.
  self:unbind()
end

---@return boolean? isStopped The last resize failed at the target of a table.
function Executor:isStoppedByTable()
  return self.resizingPass and self.resizingPass.planned.is_table
end

---@private
function Executor:clearHistory()
  for _, slots in ipairs(self.slotsWithHistory) do
    local current = slots[0].surface
    for age = 1, #slots do
      local surface = slots[age].surface
      surface:resize(current.width, current.height)
      surface:clear()
      surface:updateMipmaps()
    end
  end
  self.context.revision = self.context.revision + 1
end

---Takes the textures that the game supplies, in the neutral state.
function Executor:updateGameTextures()
  for index = 1, #self.gameTextures do
    if self.gameTextures[index]:update(self.context.textures, self.input.surface.texture) then
      self:noteResize()
    end
  end
end

---Ends what `begin` started.
function Executor:giveBackTextures()
  for index = 1, #self.gameTextures do
    self.gameTextures[index]:giveBack()
  end
end

---Reads a pass's uniforms again. That may change its version.
---@param pass shaderfx.Pass
function Executor:refreshPass(pass)
  if pass.uniforms:refresh(self.revision == self.context.revision) then
    self.specialisers[pass.index]:noteChange()
  end
end

---@private
---@param pass shaderfx.Pass
function Executor:recompile(pass)
  local outdated = pass.general
  pass:compileGeneral(self)
  self.specialisers[pass.index]:release(outdated)
  self.specialisers[pass.index] = Specialiser.new(pass, self)
end

---Brings the passes up to date with the context and the sizes. It draws nothing.
function Executor:refresh()
  if not self.isSized then
    self:resizeTargets()
  end
  if self.revision ~= self.context.revision then
    for _, pass in ipairs(self.passes) do
      if pass:updateParameters(self.context.values) then
        self:recompile(pass)
      end
      pass:selectSamplerStates()
      self:refreshPass(pass)
    end
    self.revision = self.context.revision
    self:reschedule()
  end
end

function Executor:reschedule()
  local pictureIndex, keepsSize = #self.passes, self.context.keepsPasses or self.context.keepsSize
  while self.passes[pictureIndex]:isCopy(self.passes[pictureIndex - 1], keepsSize) do
    pictureIndex = pictureIndex - 1
  end
  selection.markRunningPasses(self.passes, pictureIndex, self.context.keepsPasses)
  self.result, self.cacheGeneration = self.passes[pictureIndex], nil
end

---@return boolean isStill Whether one input gives one picture in every frame.
function Executor:isStill()
  for _, pass in ipairs(self.passes) do
    if pass.isNeeded and pass.version.counters[1] then
      return false
    end
  end
  return not (self.slotsWithHistory[1] or self.gameTextures[1])
end

---@param input shaderfx.Size
---@param width integer Of the viewport.
---@param height integer
---@return boolean hasSizes They are those of the last frame.
function Executor:hasSizes(input, width, height)
  local own, viewport = self.resourceSizes[0], self.viewport
  local hasInputSize = own.width == input.width and own.height == input.height
  return hasInputSize and viewport.width == width and viewport.height == height
end

---@param target shaderfx.Target? The one that the frame may draw straight onto.
function Executor:setTarget(target)
  self.target = not self.context.keepsPasses and target or nil
end

---Takes the input and the sizes of a frame, in the neutral state.
---@param input shaderfx.Surface
---@param variant string? The blit that turns the input's values into those of a screen, if they differ.
---@param width integer Of the viewport.
---@param height integer
---@param target shaderfx.Target?
---@param isWarmUp boolean? No frame will be drawn.
function Executor:begin(input, variant, width, height, target, isWarmUp)
  self:setTarget(target)
  self:setSize(self.resourceSizes[0], input.width, input.height)
  self:setSize(self.viewport, width, height)
  self:followSharing()
  if self.inputSlots:followFormat(input, variant) then
    self:followInputStorage()
  end
  self.inputSlots:take(input, variant, isWarmUp)
  self:updateGameTextures()
  if self.isClearDue then
    if not self.isSized then
      self:resizeTargets()
    end
    self:clearHistory()
    self.isClearDue = isWarmUp or false
  end
  self:refresh()
end

---@param pass shaderfx.Pass
---@return boolean isOnTarget The pass draws straight onto the game's target.
function Executor:drawsOnTarget(pass)
  return self.target ~= nil and pass == self.result and pass:canDrawOnto(self.target)
end

---@private
---@param pass shaderfx.Pass
---@param version shaderfx.Version
---@param geometry shaderfx.Geometry?
---@return boolean isOnTarget
function Executor:drawPass(pass, version, geometry)
  if self:drawsOnTarget(pass) then
    pass:drawOnto(version, self.target)
    return true
  end
  pass:draw(version, geometry)
  return false
end

---@private
---@param pass shaderfx.Pass
---@param version shaderfx.Version
function Executor:drawNoPixel(pass, version)
  love.graphics.setScissor(0, 0, 0, 0)
  self:drawPass(pass, version)
end

---Drivers compile a shader only when it is first drawn with. The active target stays.
---@param pass shaderfx.Pass
---@param version shaderfx.Version
function Executor:precompile(pass, version)
  state.isolate(self.drawNoPixel, self, pass, version)
end

---Takes one step of the compiling that remains.
---@param canWait boolean The game has not asked for it, so it must not take long.
---@return boolean worked
function Executor:step(canWait)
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

---@return boolean isDue Whether `compileAsDue` would look for work.
function Executor:isCompileDue()
  return self.context.draws >= (self.nextStep or 0) or self.specialise == "always"
end

---With that option, a pass that runs is never drawn with its general version, which is the slow one to compile.
function Executor:compileIfAlwaysSpecialised()
  repeat until self.specialise ~= "always" or not self:step(false)
end

---The first draw compiles all that no warm-up has. Later ones take one short step at most.
function Executor:compileAsDue()
  if not self.nextStep or self.specialise == "always" then
    repeat until not self:step(false)
    self.nextStep = 0
  elseif self:isCompileDue() and not self:step(true) then
    self.nextStep = self.context.draws + Specialiser.SETTLE_DRAWS
  end
end

---Draws the passes that run, except one onto the scene, in the neutral state.
---@param geometry shaderfx.Geometry?
---@return boolean isOnTarget Otherwise the picture is the output of `result`.
function Executor:draw(geometry)
  local passes, isOnTarget = self.passes, false
  local generation = self.hasCachedPasses and windowMode.getGeneration() or nil
  local isCacheValid = generation and generation == self.cacheGeneration
  for index = 1, #passes do
    local pass = passes[index]
    if pass.isNeeded and not pass.isScene and not (isCacheValid and pass.planned.update_rate == "settings") then
      isOnTarget = self:drawPass(pass, pass.version, geometry)
    end
  end
  self.cacheGeneration = generation
  return isOnTarget
end

---Lets the shaders, which other assets may share, drop this one's textures.
function Executor:unbind()
  for _, specialiser in ipairs(self.specialisers) do
    specialiser:unbind()
  end
  glsl.unbind()
end

function Executor:release()
  self:unbind()
  self.resources:release()
end

return Executor
