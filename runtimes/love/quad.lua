-- The shapes that cover a target or a rectangle.

---@class shaderfx.quad
local quad = {}

---@type love.Mesh?
local mesh

---@return love.Mesh
local function createMesh()
  -- The order of librashader's Vulkan runtime. It decides how coordinates round, which shows in presets that sample
  -- exactly between texels.
  local vertices = {}
  for index, corner in ipairs({ { 0, 0 }, { 0, 1 }, { 1, 0 }, { 0, 1 }, { 1, 1 }, { 1, 0 } }) do
    vertices[index] = { corner[1], corner[2], corner[1], corner[2] }
  end
  return love.graphics.newMesh(vertices, "triangles", "static")
end

---Draws a rectangle whose positions and texture coordinates, as a shader sees them, run from 0 to 1.
---@param x number
---@param y number
---@param width number
---@param height number
---@param rotation integer? Quarter turns of those coordinates, anticlockwise.
function quad.draw(x, y, width, height, rotation)
  mesh = mesh or createMesh()
  if not rotation or rotation == 0 then
    return love.graphics.draw(mesh, x, y, 0, width, height)
  end
  local centreX, centreY = x + width / 2, y + height / 2
  if rotation % 2 == 1 then
    width, height = height, width
  end
  love.graphics.draw(mesh, centreX, centreY, -rotation * math.pi / 2, width, height, 0.5, 0.5)
end

---Draws the rectangle for a program, which covers its target whatever the transform.
function quad.fill()
  mesh = mesh or createMesh()
  love.graphics.draw(mesh)
end

-- The entry point of an effect's program makes a triangle with this texture coordinate cover the target.
local PROBE_COORDINATE = -2e9
-- For each field of one sprite. With zeros, a shader's loop might never end.
local ONES = { 1, 1, 1, 1 }

---@type love.Mesh?
local probeMesh

---Covers the target with a program that would draw sprites or a mesh.
---@param program shaderfx.Program The active one.
function quad.drawProbe(program)
  local u = PROBE_COORDINATE
  probeMesh = probeMesh or love.graphics.newMesh({ { 0, 0, u, 0 }, { 1, 0, u, 0 }, { 0, 1, u, 0 } }, "triangles")
  if program:has("sfx_sprites") then
    program.shader:send("sfx_sprites", ONES, ONES, ONES, ONES, ONES, ONES, ONES)
  end
  love.graphics.draw(probeMesh)
end

return quad
