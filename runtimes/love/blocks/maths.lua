-- The arithmetic of a `fixed_function` block, with the results that its C++ has: 32-bit floats and integers.
local import = ...
local float = import("float") ---@type shaderfx.float

local abs, floor = math.abs, math.floor

local LARGEST_FLOAT, SMALLEST_NORMAL = (2 - 2 ^ -23) * 2 ^ 127, 2 ^ -126

---@class shaderfx.blockMaths
---@field Mix shaderfx.Arithmetic
---@field Min fun(a: number, b: number): number
---@field Max fun(a: number, b: number): number
local maths = { Floor = floor, Ceil = math.ceil, Abs = abs }

---@param value number
---@return number
local function round(value)
  local size = abs(value)
  if size < SMALLEST_NORMAL then
    -- Such floats are evenly spaced, as are the doubles just above this.
    local rounded = size + 2 ^ -97 - 2 ^ -97
    return rounded == 0 and value * 0 or value < 0 and -rounded or rounded
  end
  local rounded = float.round(value)
  return abs(rounded) > LARGEST_FLOAT and rounded * math.huge or rounded
end
maths.round = round

---@param value number
---@return integer
local function wrap(value)
  return (value + 2 ^ 31) % 2 ^ 32 - 2 ^ 31
end

---@param value number
---@return integer
local function truncate(value)
  return wrap(value < 0 and -floor(-value) or floor(value))
end

---@alias shaderfx.Arithmetic fun(a: number, b: number, c: number): number

---@type table<string, shaderfx.Arithmetic>
local operations = {
  Add = function(a, b) return wrap(a + b) end,
  Subtract = function(a, b) return wrap(a - b) end,
  -- In halves, since a double has too few bits for the whole product.
  Multiply = function(a, b) return wrap(a % 65536 * b + floor(a / 65536) * b % 65536 * 65536) end,
  Divide = function(a, b) return b == 0 and 0 or truncate(a / b) end,
  Remainder = function(a, b) return b == 0 and 0 or wrap(math.fmod(a, b)) end,
  Negate = function(a) return wrap(-a) end,
  ToInt = function(a) return a ~= a and 0 or truncate(math.max(-2 ^ 31, math.min(a, 2 ^ 31 - 1))) end,
  Min = function(a, b) return b < a and b or a end,
  Max = function(a, b) return a < b and b or a end,
  Mix = function(a, b, share) return round(a + round(round(b - a) * share)) end,
  Sqrt = function(a) return round(math.sqrt(a)) end,
  Sin = function(a) return round(math.sin(a)) end,
  Cos = function(a) return round(math.cos(a)) end,
}
for name, operation in pairs(operations) do
  maths[name] = operation
end

---@generic T
---@param condition boolean
---@param first T
---@param second T
---@return T
function maths.Choose(condition, first, second)
  if condition then
    return first
  end
  return second
end

---@class shaderfx.BlockPass
---@field color number[]
---@field offset_color number[]
---@field screen_offset number[]
---@field luma_gain number[]
---@field has_offset boolean
---@field blend "MATERIAL"|"ADD"|"OPAQUE"|"ALPHA"
---@field tev string
---@field texture_repeat boolean

---@param pass shaderfx.BlockPass
function maths.reset(pass)
  local colour, offset = pass.color, pass.offset_color
  colour[1], colour[2], colour[3], colour[4], offset[1], offset[2], offset[3] = 1, 1, 1, 1, 0, 0, 0
  pass.screen_offset[1], pass.screen_offset[2], pass.luma_gain[1] = 0, 0, 1
  pass.has_offset, pass.blend, pass.tev, pass.texture_repeat = false, "MATERIAL", "MODULATE", false
end

---@param code string
---@return function
local function loadChunk(code)
  return setfenv(assert(loadstring(code, "=block")), {})
end

---@param entry shaderfx.BlockData
---@param clipper shaderfx.StripClipper? For a block that clips its strips.
---@return fun(context: shaderfx.BlockContext) run
function maths.compile(entry, clipper)
  local code, variables, passes, subroutines = loadChunk(entry.code), {}, {}, {}
  for index, subroutine in ipairs(entry.subroutines) do
    subroutines[index] = loadChunk(subroutine)
  end
  for index = 1, entry.passes do
    passes[index] = { color = {}, offset_color = {}, screen_offset = {}, luma_gain = {} }
  end
  return function(context)
    code(maths, context, variables, passes, subroutines, clipper and clipper:attach(context) or context)
  end
end

return maths
