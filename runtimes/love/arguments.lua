-- Checks what a game passes in.

---@class shaderfx.arguments
local arguments = {}

---@param value any
---@return boolean
function arguments.isFinite(value)
  return type(value) == "number" and value - value == 0
end

---@param value any
---@param least integer
---@param most integer
---@return boolean
function arguments.isWhole(value, least, most)
  return type(value) == "number" and value % 1 == 0 and value >= least and value <= most
end

---@param value any
---@param kind string One of LÖVE's types.
---@return boolean
function arguments.isObject(value, kind)
  return type(value) == "userdata" and value.typeOf ~= nil and value:typeOf(kind)
end

---Raises an error at the caller of the function that asks.
---@param isValid any
---@param expectation string
function arguments.expect(isValid, expectation)
  if not isValid then
    error("shaderfx: " .. expectation, 3)
  end
end

local NAMES_LISTED = 8

---@param name any
---@param known table<string, any>
---@return string ending Of a message: the known names that are like it, or all of them if they are few.
function arguments.suggest(name, known)
  local lower, all, alike = tostring(name):lower(), {}, {}
  for other in pairs(known) do
    table.insert(all, other)
    alike[#alike + 1] = other:lower():find(lower, 1, true) and other or nil
  end
  local names = alike[1] and alike or all
  table.sort(names)
  return names[1] and #names <= NAMES_LISTED and "; there is " .. table.concat(names, ", ") or ""
end

-- A Transform gives its matrix by rows, and a shader takes it by columns.
local BY_COLUMNS = { 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15, 4, 8, 12, 16 }
local DEEPEST = 8

---Appends every number in a value to a list.
---@param value any A number, a boolean, a Transform, or a list of such.
---@param numbers number[]
---@param count integer How many the list holds so far.
---@param depth integer?
---@return integer? count Absent if the value holds something else.
function arguments.flatten(value, numbers, count, depth)
  depth = depth or 0
  if arguments.isFinite(value) or type(value) == "boolean" then
    numbers[count + 1] = value == true and 1 or value or 0
    return count + 1
  elseif arguments.isObject(value, "Transform") then
    for index, position in ipairs(BY_COLUMNS) do
      numbers[count + index] = select(position, value:getMatrix())
    end
    return count + #BY_COLUMNS
  elseif type(value) ~= "table" or depth == DEEPEST or next(value) and #value == 0 then
    return nil
  end
  for index = 1, #value do
    count = count and arguments.flatten(value[index], numbers, count, depth + 1)
  end
  return count
end

return arguments
