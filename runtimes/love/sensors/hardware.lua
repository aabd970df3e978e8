-- Reads the accelerometer and the gyroscope: through love.sensor in LÖVE 12, and through SDL 2 in LÖVE 11.

---@alias shaderfx.Sensor "accelerometer"|"gyroscope"
---@alias shaderfx.SensorReader fun(): number, number, number

local SDL_INIT_SENSOR = 0x8000
local SDL_TYPES = { accelerometer = 1, gyroscope = 2 }
local SDL_ORIENTATION_LANDSCAPE = 1
local QUARTER_TURN_BACK = {
  landscape = "portrait",
  portraitflipped = "landscape",
  landscapeflipped = "portraitflipped",
  portrait = "landscapeflipped",
}
-- Under names of our own, as the game may declare these too.
local DECLARATIONS = [[
int shaderfx_init(uint32_t flags) asm("SDL_InitSubSystem");
int shaderfx_count(void) asm("SDL_NumSensors");
int shaderfx_type(int index) asm("SDL_SensorGetDeviceType");
void *shaderfx_open(int index) asm("SDL_SensorOpen");
int shaderfx_read(void *sensor, float *data, int count) asm("SDL_SensorGetData");
uint32_t shaderfx_get_primary_display(void) asm("SDL_GetPrimaryDisplay");
int shaderfx_get_natural_orientation(uint32_t display) asm("SDL_GetNaturalDisplayOrientation");
]]

---@class shaderfx.hardware
local hardware = {}

---Raises an error where there is no FFI or no SDL 2.
---@param kind shaderfx.Sensor
---@return shaderfx.SensorReader?
local function openWithSdl(kind)
  local ffi = require("ffi")
  ffi.cdef(DECLARATIONS)
  -- Only on Windows is SDL not among the program's own symbols.
  local sdl = ffi.os == "Windows" and ffi.load("SDL2") or ffi.C
  for index = 0, sdl.shaderfx_init(SDL_INIT_SENSOR) == 0 and sdl.shaderfx_count() - 1 or -1 do
    local sensor = sdl.shaderfx_type(index) == SDL_TYPES[kind] and sdl.shaderfx_open(index) or nil
    -- A null pointer is true, and equals nil.
    if sensor ~= nil then
      local data = ffi.new("float[3]")
      return function()
        sdl.shaderfx_read(sensor, data, 3)
        return data[0], data[1], data[2]
      end
    end
  end
end

---@param kind shaderfx.Sensor
---@return shaderfx.SensorReader? read Absent if the device has no such sensor.
function hardware.open(kind)
  if not love.sensor then
    local ok, read = pcall(openWithSdl, kind)
    return ok and read or nil
  elseif love.sensor.hasSensor(kind) then
    love.sensor.setEnabled(kind, true)
    return function() return love.sensor.getData(kind) end
  end
end

---Raises an error where there is no FFI or no SDL 3.
---@return boolean
local function queryNaturalLandscape()
  local ffi = require("ffi")
  ffi.cdef(DECLARATIONS)
  -- Android loads each library into a namespace of its own.
  local isLoaded, library = pcall(ffi.load, "SDL3")
  local sdl = isLoaded and library or ffi.C
  return sdl.shaderfx_get_natural_orientation(sdl.shaderfx_get_primary_display()) == SDL_ORIENTATION_LANDSCAPE
end

---@type boolean?
local isNaturalLandscape

---How the screen is turned from the sensors' axes; "portrait" is no turn. A monitor says nothing of how it is held.
---@return string orientation
function hardware.orientation()
  local system = love.system and love.system.getOS()
  if system ~= "Android" and system ~= "iOS" then
    return "portrait"
  end
  -- SDL 3, in LÖVE 12, adds a quarter turn on an Android device that is landscape by nature. The axes do not turn.
  if isNaturalLandscape == nil then
    isNaturalLandscape = system == "Android" and love.sensor ~= nil and select(2, pcall(queryNaturalLandscape)) == true
  end
  local orientation = love.window.getDisplayOrientation()
  return isNaturalLandscape and QUARTER_TURN_BACK[orientation] or orientation
end

return hardware
