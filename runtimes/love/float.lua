-- Numbers as a GPU holds them.

---@class shaderfx.float
local float = { LARGEST = 3.4e38 }

---Rounds to the nearest 32-bit float.
---@param value number
---@return number
function float.round(value)
  local mantissa, exponent = math.frexp(value)
  local shift = mantissa < 0 and -2 ^ 52 or 2 ^ 52
  return math.ldexp(mantissa * 2 ^ 24 + shift - shift, exponent - 24)
end

---The GLSL for exactly the float that sending `value` would give.
---@param value number
---@return string
function float.literal(value)
  return ("%.9e"):format(float.round(value))
end

return float
