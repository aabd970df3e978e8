-- Finds the programs that a phone's driver accepts and then cannot compile. Such a driver says nothing, and skips the
-- draw. So a program is drawn once over a known colour, which must change.
local import = ...
local blit = import("blit") ---@type shaderfx.blit
local Pass = import("pass") ---@type shaderfx.Pass
local state = import("state") ---@type shaderfx.state
local Surface = import("surface") ---@type shaderfx.Surface

local INPUT_SIDE, VIEWPORT_SIDE = 32, 64

---@class shaderfx.Probe
---@field private target shaderfx.Surface
---@field private untouched string The target's bytes after `mark`.
local Probe = {}
Probe.__index = Probe

---@private
---@return string bytes
function Probe:contents()
  local pixels = self.target:read()
  local bytes = pixels:getString()
  pixels:release()
  return bytes
end

---@private
function Probe:mark()
  love.graphics.setCanvas(self.target.texture)
  love.graphics.clear(0.2, 0.8, 0.4, 0.6)
end

---@private
---@param pass shaderfx.Pass
---@param version shaderfx.Version
---@return boolean isUnchanged
function Probe:drawOverMark(pass, version)
  Pass.prepare(version)
  self:mark()
  pass:fill(version)
  return self:contents() == self.untouched
end

---The active target stays.
---@param pass shaderfx.Pass With real uniforms: with zeros, a shader's loop might never end.
---@param version shaderfx.Version
---@return boolean
function Probe:isSkipped(pass, version)
  return pass.variant.can_probe and state.isolate(self.drawOverMark, self, pass, version) or false
end

---@private
---@param executor shaderfx.Executor
---@param input shaderfx.Surface
---@param replacePass fun(pass: shaderfx.Pass)
---@return shaderfx.Probe?
function Probe:checkEachPass(executor, input, replacePass)
  input:resize(INPUT_SIDE, INPUT_SIDE)
  self.target:resize(4, 4)
  self:mark()
  self.untouched = self:contents()
  blit.fill(blit.COPY, input, "nearest", self.target)
  if self:contents() == self.untouched then
    -- Nothing is drawn here at all, so no pass is to blame.
    return nil
  end
  executor:begin(input, nil, VIEWPORT_SIDE, VIEWPORT_SIDE)
  executor:compileIfAlwaysSpecialised()
  executor:draw()
  local passes = executor.passes
  for index = 1, #passes do
    while self:isSkipped(passes[index], passes[index].version) do
      replacePass(passes[index])
      executor:refresh()
      executor:compileIfAlwaysSpecialised()
    end
  end
  return self
end

---@param executor shaderfx.Executor
---@param replacePass fun(pass: shaderfx.Pass) Called for a pass that the driver skips. It may raise an error.
---@return shaderfx.Probe? probe For later versions of the passes, if it can tell anything on this device.
function Probe.check(executor, replacePass)
  local self = setmetatable({ target = executor.resources:own(Surface.new(Surface.PLAIN)) }, Probe)
  local input = Surface.new(Surface.PLAIN)
  local ok, result = state.protect(self.checkEachPass, self, executor, input, replacePass)
  executor:giveBackTextures()
  executor:forget()
  executor:unbind()
  input:release()
  if not ok then
    error(result, 0)
  end
  return result
end

return Probe
