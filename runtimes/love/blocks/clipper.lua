-- Implements a block's `strip_clip` between its code and its context, with the results of the consoles'
-- `strip_clipper.h`.
local import = ...
local maths = import("blocks/maths") ---@type shaderfx.blockMaths

local round, mix, min, max = maths.round, maths.Mix, maths.Min, maths.Max

local X, Y, U, V, Q, R, G, B, A = 1, 2, 3, 4, 5, 6, 7, 8, 9
local DEFAULT_VERTEX = { 0, 0, 0, 0, 1, 1, 1, 1, 1 }
local STRIP_CAPACITY, POLYGON_CAPACITY = 16, 20

---@class shaderfx.StripClipper
---@field private context shaderfx.BlockContext
---@field private pass shaderfx.BlockPass
---@field private strip number[][]
---@field private polygons number[][][] The input and the output of a cut.
---@field private low number[] Like `high`, a corner of the clip rectangle.
---@field private high number[]
---@field private isClipping boolean
---@field private isBuffering boolean A clipped strip overwrites the context's vertices, so this outlasts `isClipping`.
---@field private hasQ boolean
---@field private isShaded boolean
local Clipper = {}
Clipper.__index = Clipper

---@param count integer
---@return number[][]
local function createVertices(count)
  local vertices = {}
  for index = 1, count do
    vertices[index] = { unpack(DEFAULT_VERTEX) }
  end
  return vertices
end

---@param target number[]
---@param source number[]
local function copyVertex(target, source)
  for component = X, A do
    target[component] = source[component]
  end
end

---@return shaderfx.StripClipper
function Clipper.new()
  local polygons = { createVertices(POLYGON_CAPACITY), createVertices(POLYGON_CAPACITY) }
  return setmetatable({ strip = createVertices(STRIP_CAPACITY), polygons = polygons, low = {}, high = {} }, Clipper)
end

---Resets all state for one run of the block.
---@param context shaderfx.BlockContext
---@return shaderfx.StripClipper self
function Clipper:attach(context)
  self.context, self.isClipping, self.isBuffering, self.hasQ = context, false, false, false
  for _, vertex in ipairs(self.strip) do
    copyVertex(vertex, DEFAULT_VERTEX)
  end
  return self
end

---@param left number
---@param top number
---@param right number
---@param bottom number
function Clipper:strip_clip(left, top, right, bottom)
  self.low[X], self.low[Y], self.high[X], self.high[Y] = left, top, right, bottom
  self.isClipping = right > left and bottom > top
  self.isBuffering = self.isBuffering or self.isClipping
end

for name, first in pairs({ strip_position = X, strip_uv = U, strip_q = Q, strip_color = R }) do
  Clipper[name] = function(self, index, ...)
    local vertex = self.strip[index + 1]
    for offset = 0, vertex and select("#", ...) - 1 or -1 do
      vertex[first + offset] = select(offset + 1, ...)
    end
    self.hasQ = self.hasQ or first == Q
    if not self.isBuffering then
      self.context[name](self.context, index, ...)
    end
  end
end

---@private
---@param vertices number[][]
---@param count integer
---@param isPolygon boolean? The vertices run around a polygon, and are sent from both ends in turn.
function Clipper:drawVertices(vertices, count, isPolygon)
  local context = self.context
  for index = 0, count - 1 do
    local vertex = vertices[not isPolygon and index + 1 or index % 2 == 0 and index / 2 + 1 or count - (index - 1) / 2]
    context:strip_position(index, vertex[X], vertex[Y])
    context:strip_uv(index, vertex[U], vertex[V])
    context:strip_color(index, vertex[R], vertex[G], vertex[B], vertex[A])
    if self.hasQ then
      context:strip_q(index, vertex[Q])
    end
  end
  context:submit_strip(self.pass, count, self.isShaded)
end

---@private
---@param result number[]
---@param from number[]
---@param to number[]
---@param share number
function Clipper:interpolate(result, from, to, share)
  for component = X, A do
    result[component] = mix(from[component], to[component], share)
  end
  for component = U, self.hasQ and V or 0 do
    local weighted = mix(round(from[component] * from[Q]), round(to[component] * to[Q]), share)
    result[component] = round(weighted / result[Q])
  end
end

---Moves the ends of the edge from `input[first]` to `input[second]`, which runs along `axis`, into the clip rectangle.
---@private
---@param output number[][]
---@param input number[][]
---@param first integer
---@param second integer
---@param axis integer
function Clipper:clampEdge(output, input, first, second, axis)
  local from, to = input[first], input[second]
  for index = first, second, second - first do
    local clamped = min(max(input[index][axis], self.low[axis]), self.high[axis])
    self:interpolate(output[index], from, to, round(round(clamped - from[axis]) / round(to[axis] - from[axis])))
  end
end

---@private
function Clipper:drawRectangle()
  local strip, columns, corners = self.strip, self.polygons[1], self.polygons[2]
  if strip[1][Y] ~= strip[2][Y] and strip[1][X] ~= strip[3][X] then
    self:clampEdge(columns, strip, 1, 2, Y)
    self:clampEdge(columns, strip, 3, 4, Y)
    self:clampEdge(corners, columns, 1, 3, X)
    self:clampEdge(corners, columns, 2, 4, X)
    self:drawVertices(corners, 4)
  end
end

---Sutherland-Hodgman, on the quad or triangle that follows the first `offset` vertices.
---@private
---@param offset integer
---@param count integer
function Clipper:drawPolygon(offset, count)
  local input, output = self.polygons[1], self.polygons[2]
  for index = 1, count do
    copyVertex(input[index], self.strip[offset + (count == 4 and index > 2 and 7 - index or index)])
  end
  for side = 0, 3 do
    local axis, keptCount = side < 2 and X or Y, 0
    local sign, bound = side % 2 == 0 and 1 or -1, (side % 2 == 0 and self.low or self.high)[axis]
    for index = 1, count do
      local from, to = input[index], input[index % count + 1]
      local start, finish = round(sign * from[axis] - sign * bound), round(sign * to[axis] - sign * bound)
      if start >= 0 then
        keptCount = keptCount + 1
        copyVertex(output[keptCount], from)
      end
      if (start >= 0) ~= (finish >= 0) then
        keptCount = keptCount + 1
        self:interpolate(output[keptCount], from, to, round(start / round(start - finish)))
      end
    end
    input, output, count = output, input, keptCount
  end
  if count >= 3 then
    self:drawVertices(input, count, true)
  end
end

---@private
---@param count integer
function Clipper:drawClipped(count)
  local strip, isInside = self.strip, true
  for axis = X, self.isClipping and Y or 0 do
    local minimum, maximum = strip[1][axis], strip[1][axis]
    for index = 2, count do
      minimum, maximum = min(minimum, strip[index][axis]), max(maximum, strip[index][axis])
    end
    if maximum <= self.low[axis] or minimum >= self.high[axis] then
      return
    end
    isInside = isInside and minimum >= self.low[axis] and maximum <= self.high[axis]
  end
  local hasColumns = strip[1][X] == strip[2][X] and strip[3][X] == strip[4][X]
  if isInside then
    self:drawVertices(strip, count)
  elseif count == 4 and hasColumns and strip[1][Y] == strip[3][Y] and strip[2][Y] == strip[4][Y] then
    self:drawRectangle()
  else
    for offset = 0, count - 3, 2 do
      self:drawPolygon(offset, min(4, count - offset))
    end
  end
end

---@param pass shaderfx.BlockPass
---@param count integer
---@param isShaded boolean
function Clipper:submit_strip(pass, count, isShaded)
  self.pass, self.isShaded = pass, isShaded
  if not self.isBuffering then
    self.context:submit_strip(pass, count, isShaded)
  elseif count >= 3 then
    self:drawClipped(min(count, STRIP_CAPACITY))
  end
  self.hasQ = false
end

return Clipper
