-- Answers `toSource` from an inverse UV map, and measures a new one when the sizes or the parameters have changed.
local import = ...
local state = import("state") ---@type shaderfx.state
local InverseUvMap = import("presets/inverse_uv_map") ---@type shaderfx.InverseUvMap

-- Measuring a map costs dozens of frames, so a value that keeps changing is ignored until it is constant again.
local CHANGES_AT_ONCE, REST_DRAWS = 2, 30

---A number that the map depends on.
---@class shaderfx.Watched
---@field read fun(placement: shaderfx.Placement): number?
---@field measured number? Its value then.
---@field seen number?
---@field changedAt number The draw in which `seen` last changed.
---@field changes integer How many changes have followed each other closely.

---@class shaderfx.Pointer
---@field private playbacks shaderfx.Playback[]
---@field private watched shaderfx.Watched[]
---@field private map shaderfx.InverseUvMap?
---@field private measuredAt integer The draw.
---@field private revision integer That of the presets' contexts then.
local Pointer = {}
Pointer.__index = Pointer

---@param placement shaderfx.Placement
---@return number width In pixels, before the picture is turned.
---@return number height
function Pointer.viewportOf(placement)
  local width, height = placement.width * placement.density, placement.height * placement.density
  if placement.rotation % 2 == 1 then
    return height, width
  end
  return width, height
end

---@param playbacks shaderfx.Playback[]
---@return shaderfx.Pointer
function Pointer.new(playbacks)
  local watched = {}
  local function watch(read)
    table.insert(watched, { read = read, changedAt = -math.huge, changes = 0 })
  end
  for _, key in ipairs({ "width", "height", "density", "rotation", "inputWidth", "inputHeight" }) do
    watch(function(placement) return placement[key] end)
  end
  for _, playback in ipairs(playbacks) do
    local context = playback.context
    watch(function() return playback.chains.main and playback.renderScale end)
    watch(function() return context.aspect end)
    for id in pairs(context.values) do
      watch(function() return context.values[id] end)
    end
  end
  return setmetatable({ playbacks = playbacks, watched = watched }, Pointer)
end

---@private
---@return integer revision It grows when the game sets anything.
function Pointer:currentRevision()
  local revision = 0
  for _, playback in ipairs(self.playbacks) do
    revision = revision + playback.context.revision
  end
  return revision
end

---@private
---@param placement shaderfx.Placement
---@return boolean
function Pointer:isStale(placement)
  local draws, isStale = self.playbacks[1].context.draws, self.map == nil
  if self.map and self.map:isDim() then
    isStale = draws - self.measuredAt >= REST_DRAWS and self.revision ~= self:currentRevision()
  end
  for _, watched in ipairs(self.watched) do
    local value = watched.read(placement)
    if draws - watched.changedAt >= REST_DRAWS then
      watched.changes = 0
    end
    if value ~= watched.seen then
      watched.seen, watched.changedAt, watched.changes = value, draws, watched.changes + (self.map and 1 or 0)
    end
    isStale = isStale or value ~= watched.measured and watched.changes <= CHANGES_AT_ONCE
  end
  return isStale
end

function Pointer:release()
  if self.map then
    self.map:release()
  end
  self.map = nil
end

---@private
---@param placement shaderfx.Placement
function Pointer:measureMap(placement)
  local request = { rotation = placement.rotation }
  request.width, request.height = Pointer.viewportOf(placement)
  local width, height = placement.inputWidth, placement.inputHeight
  local ok, result = state.protect(InverseUvMap.measure, self.playbacks, request, width, height)
  self:release()
  self.map = ok and result or error("shaderfx: " .. tostring(result), 0)
  self.measuredAt, self.revision = self.playbacks[1].context.draws, self:currentRevision()
  for _, watched in ipairs(self.watched) do
    watched.measured = watched.seen
  end
end

---@param placement shaderfx.Placement
---@param x number
---@param y number
---@return integer? column
---@return integer? row
function Pointer:toSource(placement, x, y)
  local u, v = (x - placement.x) / placement.width, (y - placement.y) / placement.height
  if not (u >= 0 and u < 1 and v >= 0 and v < 1 and placement.width > 0 and placement.height > 0) then
    return nil
  end
  for _ = 1, placement.rotation do
    u, v = 1 - v, u
  end
  if not self.playbacks[1] then
    local width, height = placement.inputWidth, placement.inputHeight
    return math.min(math.floor(u * width), width - 1), math.min(math.floor(v * height), height - 1)
  elseif self:isStale(placement) then
    self:measureMap(placement)
  end
  return self.map:find(u, v)
end

return Pointer
