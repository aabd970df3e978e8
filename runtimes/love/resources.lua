-- The graphics objects that one preset holds. Shaders and lookup textures are shared with other presets.

---@alias shaderfx.Releasable { release: fun(self: any) }
---@alias shaderfx.Share { key: string, object: shaderfx.Releasable, users: integer }

-- Weak, so that a preset that is dropped without `release` is still collected whole.
---@type table<string, shaderfx.Share>
local pool = setmetatable({}, { __mode = "v" })

---@class shaderfx.Resources
---@field private owned shaderfx.Releasable[]
---@field private shares shaderfx.Share[]
local Resources = {}
Resources.__index = Resources

---@return shaderfx.Resources
function Resources.new()
  return setmetatable({ owned = {}, shares = {} }, Resources)
end

---@generic T
---@param object T
---@return T
function Resources:own(object)
  table.insert(self.owned, object)
  return object
end

---Returns the object that any preset holds under `key`, or else creates it.
---@generic T
---@param key string
---@param create fun(): T
---@return T
function Resources:share(key, create)
  local share = pool[key] or { key = key, object = create(), users = 0 }
  pool[key] = share
  share.users = share.users + 1
  table.insert(self.shares, share)
  return share.object
end

---@param share shaderfx.Share
local function leave(share)
  share.users = share.users - 1
  if share.users == 0 then
    pool[share.key] = nil
    share.object:release()
  end
end

---Undoes one call of `share`.
---@param object shaderfx.Releasable
function Resources:drop(object)
  for index, share in ipairs(self.shares) do
    if share.object == object then
      return leave(table.remove(self.shares, index))
    end
  end
end

function Resources:release()
  for _, object in ipairs(self.owned) do
    object:release()
  end
  for _, share in ipairs(self.shares) do
    leave(share)
  end
  self.owned, self.shares = {}, {}
end

return Resources
