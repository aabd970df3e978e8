-- Gives presets the device's motion: in the screen's axes, and measured from the pose in which it is held at rest.
local import = ...
local arguments = import("arguments") ---@type shaderfx.arguments
local hardware = import("sensors/hardware") ---@type shaderfx.hardware

local expect, isFinite = arguments.expect, arguments.isFinite

-- The cosine and sine of the turn from the device's axes to the screen's.
local TURNS =
  { portrait = { 1, 0 }, landscape = { 0, 1 }, portraitflipped = { -1, 0 }, landscapeflipped = { 0, -1 } }
-- A gyroscope drifts, so the twist falls back to nothing.
local TWIST_HALF_LIFE_SECONDS, LARGEST_TWIST = 0.5, 2
local STANDARD_GRAVITY = 9.80665
local NONE = { 0, 0, 0 }

---@alias shaderfx.Readings { accelerometer: number[]?, gyroscope: number[]?, orientation: string? }

---@class shaderfx.sensors
local sensors = {}

---@type table<shaderfx.Sensor, shaderfx.SensorReader|false>
local readers = {}
---@type shaderfx.Readings?
local injected
---Which way is up at rest, as a unit vector, and the orientation that this holds for.
---@type { x: number, y: number, z: number, orientation: string }?
local rest
local twist, twistGain = 0, 0

---@return string
local function orientation()
  return injected and (injected.orientation or "portrait") or hardware.orientation()
end

---@param kind shaderfx.Sensor
---@return number x To the screen's right: m/s², or for the gyroscope radians a second, anticlockwise about that axis.
---@return number y To the screen's top.
---@return number z Out of the screen.
function sensors.read(kind)
  expect(kind == "accelerometer" or kind == "gyroscope", 'a sensor is "accelerometer" or "gyroscope"')
  local x, y, z = unpack(injected and injected[kind] or NONE)
  if not injected then
    readers[kind] = readers[kind] or readers[kind] == nil and hardware.open(kind) or false
    if readers[kind] then
      x, y, z = readers[kind]()
    end
  end
  local cosine, sine = unpack(TURNS[orientation()] or TURNS.portrait)
  return cosine * x - sine * y, sine * x + cosine * y, z
end

---Takes the pose of the next reading for the one at rest. The first reading and a turn of the screen do that too.
function sensors.calibrate()
  rest, twist = nil, 0
end

---@param gain number The sideways tilt, in m/s², for each radian that the device has just been turned. 0 is none.
function sensors.setYawTwist(gain)
  expect(isFinite(gain), "the gain must be a finite number")
  twistGain = gain
end

---@param readings shaderfx.Readings? In the device's own axes. With nil, the hardware is read again.
function sensors.inject(readings)
  expect(readings == nil or type(readings) == "table" and readings ~= sensors, "call sensors.inject(readings or nil)")
  for key, value in pairs(readings or {}) do
    if key == "orientation" then
      expect(TURNS[value], "an orientation is portrait, landscape, portraitflipped or landscapeflipped")
    else
      expect(key == "accelerometer" or key == "gyroscope", "the readings are accelerometer, gyroscope and orientation")
      local isVector = type(value) == "table" and isFinite(value[1]) and isFinite(value[2]) and isFinite(value[3])
      expect(isVector, "a reading is a list of three numbers")
    end
  end
  injected = readings
end

---Turns a vector as the shortest turn does that lays the pose at rest flat on a table.
---@param x number
---@param y number
---@param z number
---@return number, number, number
local function levelled(x, y, z)
  if rest.z < -0.999 then
    return x, -y, -z
  end
  local along = rest.x * x + rest.y * y
  local shift = along / (1 + rest.z) + z
  return x - rest.x * shift, y - rest.y * shift, along + rest.z * z
end

---Reads the sensors, and hands them to presets or stacks. Call it once a frame.
---@param seconds number Since the last call.
---@param ... shaderfx.Screen
function sensors.update(seconds, ...)
  expect(isFinite(seconds), "call sensors.update(seconds, ...), with a dot")
  local x, y, z = sensors.read("accelerometer")
  local turnX, turnY, turnZ = sensors.read("gyroscope")
  local gravity = math.sqrt(x * x + y * y + z * z)
  -- Shaders take zeros to mean that there is no sensor.
  if gravity > 0 then
    if not rest or rest.orientation ~= orientation() then
      rest = { x = x / gravity, y = y / gravity, z = z / gravity, orientation = orientation() }
    end
    local yaw = (turnX * x + turnY * y + turnZ * z) / gravity
    twist = (twist + yaw * seconds) * 0.5 ^ (seconds / TWIST_HALF_LIFE_SECONDS)
    x, y, z = levelled(x, y, z)
    x = x + math.max(-LARGEST_TWIST, math.min(twist * twistGain, LARGEST_TWIST))
  end
  for index = 1, select("#", ...) do
    local screen = select(index, ...)
    -- Shaders take the acceleration in units of g.
    screen:setAccelerometer(x / STANDARD_GRAVITY, y / STANDARD_GRAVITY, z / STANDARD_GRAVITY)
    screen:setAccelerometerRest(0, 0, gravity > 0 and 1 or 0)
    screen:setGyroscope(turnX, turnY, turnZ)
  end
end

return sensors
