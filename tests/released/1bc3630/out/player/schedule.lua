-- Decides which passes a frame draws, from the textures that their current versions read.

---@class shaderfx.schedule
local schedule = {}

---Marks each pass as needed or not.
---@param passes shaderfx.Pass[]
---@param keepsAll boolean?
---@return shaderfx.Pass result The pass whose output is the picture.
function schedule.update(passes, keepsAll)
  for _, pass in ipairs(passes) do
    -- Feedback must be right in the frame in which a parameter turns its reader on.
    pass.isNeeded, pass.hasLevelsRead = keepsAll or pass.data.feedback, pass.data.feedback
  end
  local last = #passes
  while passes[last]:isPlainCopy() do
    last = last - 1
  end
  passes[last].isNeeded = true
  for index = last, 1, -1 do
    if passes[index].isNeeded then
      for _, sampler in ipairs(passes[index].version.samplers) do
        local source = passes[sampler.slot.writer]
        if source then
          source.isNeeded = true
          source.hasLevelsRead = source.hasLevelsRead or sampler.mipFilter ~= nil
        end
      end
    end
  end
  return passes[last]
end

---The first of the passes whose alpha nothing can read: the last, and those that it may only copy. A visualiser
---keeps its alpha.
---@param artifact shaderfx.Artifact
---@param choices shaderfx.Choice[]
---@return integer index
function schedule.firstOpaque(artifact, choices)
  if artifact.audio then
    return #choices + 1
  end
  for index = #choices, 1, -1 do
    local shortcuts, samplers = choices[index].code.shortcuts, choices[index].samplers
    if artifact.passes[index].feedback or not shortcuts then
      return index + 1
    end
    local readsPrevious = #samplers == 1 and samplers[1].semantic == "PassOutput" and samplers[1].index == index - 2
    if not (shortcuts.copies and readsPrevious) then
      return index
    end
  end
  return 1
end

return schedule
