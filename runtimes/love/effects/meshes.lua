-- The meshes that number the vertices of sprites. A vertex holds its own number, that of the first vertex of its
-- triangle or line, its side of a line, and the number of its sprite.

local VERTICES_OF_A_QUAD, MOST_SPRITES, MOST_SHARED_VERTICES = 6, 32, 32768

-- For each triangle or line: how far apart they start, and its corners, each with its side.
local SHAPES = {
  triangles = { step = 3, size = 3, corners = { { 0, 0 }, { 1, 0 }, { 2, 0 } } },
  ["triangle-strip"] = { step = 1, size = 3, corners = { { 0, 0 }, { 1, 0 }, { 2, 0 } } },
  lines = { step = 2, size = 2, corners = { { 0, -1 }, { 1, -1 }, { 0, 1 }, { 0, 1 }, { 1, -1 }, { 1, 1 } } },
}

---@class shaderfx.meshes
local meshes = {}

---By topology, and then by the numbers that a sprite has room for. Those double, so there are few.
---@type table<shaderfx.Topology, table<integer, love.Mesh>>
local built = { triangles = {}, ["triangle-strip"] = {}, lines = {} }

---@param topology shaderfx.Topology
---@param count integer Of an effect's vertices.
---@return integer length Of the mesh's vertices that draw them.
local function lengthOf(topology, count)
  local shape = SHAPES[topology]
  return (math.floor((count - shape.size) / shape.step) + 1) * #shape.corners
end

---@param count integer
---@return integer room
local function roomFor(count)
  local room = VERTICES_OF_A_QUAD
  while room < count do
    room = room * 2
  end
  return room
end

---@param count integer Of each sprite's vertices.
---@return integer sprites How many one draw can have.
function meshes.capacity(count)
  return math.max(1, math.min(MOST_SPRITES, math.floor(MOST_SHARED_VERTICES / roomFor(count))))
end

---@param topology shaderfx.Topology
---@param room integer
---@return love.Mesh
local function build(topology, room)
  local shape, sprites, position = SHAPES[topology], meshes.capacity(room), 0
  local mesh = love.graphics.newMesh(sprites * lengthOf(topology, room), "triangles", "static")
  for sprite = 0, sprites - 1 do
    for first = 0, room - shape.size, shape.step do
      for _, corner in ipairs(shape.corners) do
        position = position + 1
        mesh:setVertex(position, first + corner[1], first, corner[2], sprite, 1, 1, 1, 1)
      end
    end
  end
  return mesh
end

---@param topology shaderfx.Topology
---@param count integer Of each sprite's vertices.
---@param sprites integer
function meshes.draw(topology, count, sprites)
  local room = roomFor(count)
  local mesh = built[topology][room] or build(topology, room)
  built[topology][room] = mesh
  mesh:setDrawRange(1, (sprites - 1) * lengthOf(topology, room) + lengthOf(topology, count))
  love.graphics.draw(mesh)
end

return meshes
