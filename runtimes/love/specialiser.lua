-- Keeps a pass on its fastest version. Values that stand still become constants, and the driver then drops all the work
-- that they make needless. When one changes, the general version takes over in the same frame.
local import = ...
local float = import("float") ---@type shaderfx.float
local requirements = import("requirements") ---@type shaderfx.requirements
local Version = import("version") ---@type shaderfx.Version

---@alias shaderfx.Specialise "auto"|"always"|"never"

-- A pass that took longer to compile waits for `warm`.
local LONGEST_STALL_SECONDS = 0.1
-- A value that keeps changing after pauses must stand still this many times longer, each time.
local BACK_OFF = 4

---@return number seconds
local function clock()
  return love.timer and love.timer.getTime() or os.clock()
end

---@class shaderfx.Specialiser
---@field private pass shaderfx.Pass
---@field private executor shaderfx.Executor
---@field private special shaderfx.Version? Kept while it does not hold, as its values may come back.
---@field private pending shaderfx.Version? Linked, but not yet compiled by the driver.
---@field private reviewAt integer? The draw from which to look for a better version. Absent if there is none.
---@field private isWorthIt boolean
---@field private isGeneralWarm boolean
---@field private seconds number The longest step towards its last version.
local Specialiser = { SETTLE_DRAWS = 30 }
Specialiser.__index = Specialiser

---@param pass shaderfx.Pass
---@param executor shaderfx.Executor
---@return shaderfx.Specialiser
function Specialiser.new(pass, executor)
  local self = { pass = pass, executor = executor, reviewAt = 0, seconds = 0 }
  local requires = executor.specialise ~= "never" and pass.uniforms.canFixField and pass.variant.specialization
  self.isWorthIt = requires and not requirements.findExceededLimit(requires, executor.device) or false
  -- A pass that the optimiser has added is drawn only with constants.
  local isAdded = pass.planned.is_table or pass.planned.is_stretch or false
  self.isGeneralWarm = (executor.specialise == "always" or isAdded) and self.isWorthIt
  return setmetatable(self, Specialiser)
end

---@private
---@param version shaderfx.Version
function Specialiser:use(version)
  if version ~= self.pass.version then
    self.pass.version = version
    self.executor:reschedule()
  end
end

---@private
---@param version shaderfx.Version?
function Specialiser:drop(version)
  if version then
    version.program:unbind()
    self.executor.resources:drop(version.program)
  end
end

---Follows a change of the pass's values.
function Specialiser:noteChange()
  local current, special = self.pass.version, self.special
  for field in pairs(current.fixed) do
    if current:contradicts(field) then
      field.breaks = field.breaks + 1
    end
  end
  if self.pending and not self.pending:holds() then
    self:drop(self.pending)
    self.pending = nil
  end
  self:use(special and special:holds() and special or self.pass.general)
  self.reviewAt = self.reviewAt or self.executor.context.draws + Specialiser.SETTLE_DRAWS
end

---@private
---@param field shaderfx.Field
---@param canWait boolean If not, one change does not count.
---@return boolean
function Specialiser:isMoving(field, canWait)
  local draws = self.executor.context.draws
  if self.pass.version.fixed[field] then
    return false
  elseif field.isLive or math.abs(field.vector[field.offset + 1]) > float.LARGEST then
    return true
  elseif canWait then
    return draws - field.changedAt < Specialiser.SETTLE_DRAWS * BACK_OFF ^ math.max(0, field.breaks - 1)
  end
  return draws - field.changedBefore < Specialiser.SETTLE_DRAWS
end

---@private
---@param canWait boolean
---@return shaderfx.Fixed? fixed Absent if the current version has all of them.
function Specialiser:review(canWait)
  local fields, canFixMore = self.pass.uniforms.fields, false
  self.reviewAt = nil
  for _, field in ipairs(fields) do
    if self:isMoving(field, canWait) then
      self.reviewAt = self.executor.context.draws + Specialiser.SETTLE_DRAWS
    elseif not self.pass.version.fixed[field] then
      canFixMore = true
    end
  end
  if not canFixMore then
    return nil
  end
  local fixed = {}
  for _, field in ipairs(fields) do
    if not self:isMoving(field, canWait) then
      fixed[field] = { unpack(field.vector, field.offset + 1, field.offset + field.count) }
    end
  end
  return fixed
end

---@private
---@param fixed shaderfx.Fixed
function Specialiser:link(fixed)
  local start = clock()
  local ok, program = pcall(self.pass.compile, self.pass, fixed)
  self.seconds = clock() - start
  self.pending, self.isWorthIt = ok and Version.new(self.pass, program, fixed) or nil, ok
end

---@private
function Specialiser:finish()
  local start, version = clock(), self.pending
  self.pending = nil
  self.executor:precompile(self.pass, version)
  self.seconds = math.max(self.seconds, clock() - start)
  if self.executor.probe and self.executor.probe:isSkipped(self.pass, version) then
    self.isWorthIt = false
    return self:drop(version)
  end
  self:drop(self.special)
  self.special = version
  self:use(version)
end

---Has the driver compile the general version, if it has not.
---@return boolean worked
function Specialiser:warmGeneral()
  if self.isGeneralWarm then
    return false
  end
  local start = clock()
  self.executor:precompile(self.pass, self.pass.general)
  self.isGeneralWarm, self.seconds = true, clock() - start
  return true
end

---Takes one step towards a better version.
---@param canWait boolean The game has not asked for it, so it must not take long.
---@return boolean worked
function Specialiser:step(canWait)
  if self.pending then
    self:finish()
    return true
  elseif not (self.isWorthIt and self.reviewAt and (self.pass.isNeeded or self.pass.planned.is_stretch)) then
    return false
  elseif canWait and (self.executor.context.draws < self.reviewAt or self.seconds > LONGEST_STALL_SECONDS) then
    return false
  end
  local fixed = self:review(canWait)
  if fixed then
    self:link(fixed)
  end
  return fixed ~= nil
end

---Drops the versions that it holds.
---@param general shaderfx.Version The one that the pass had.
function Specialiser:release(general)
  for _, version in pairs({ general, self.special, self.pending }) do
    self:drop(version)
  end
end

---Lets the shaders, which other presets may share, drop the pass's textures.
function Specialiser:unbind()
  for _, version in pairs({ self.pass.general, self.special, self.pending }) do
    version.program:unbind()
  end
end

return Specialiser
