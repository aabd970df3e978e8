-- Calls the C library as the original's engine does. Prints four results, then the bytes that 1,000 calls kept.
local ffi = require("ffi")
ffi.cdef([[
    char* librashader_translate_preset(const char* path, int es);
    void librashader_free_string(char* text);
    typedef struct {
        size_t arena, ordblks, smblks, hblks, hblkhd, usmblks, fsmblks, uordblks, fordblks, keepcost;
    } heap;
    heap mallinfo2(void);
]])

---@type {library: string, preset: string, failing: string, zipped: string}
local paths = require("paths")
local library = ffi.load(paths.library)

---@param path string?
---@return string json
local function translate(path)
    local result = library.librashader_translate_preset(path, 1)
    local json = ffi.string(result)
    library.librashader_free_string(result)
    return json
end

--- The least that the C heap holds over some calls: a thread that has just ended may not have freed its share yet.
---@param calls integer
---@return number bytes
local function heap_floor(calls)
    local least = math.huge
    for _ = 1, calls do
        translate(paths.preset)
        local heap = ffi.C.mallinfo2()
        least = math.min(least, tonumber(heap.uordblks + heap.hblkhd))
    end
    return least
end

print(translate(paths.preset))
print(translate(paths.failing))
print(translate(paths.zipped))
print(translate(nil))
library.librashader_free_string(nil)

-- LÖVE's own glslang still works beside the library's.
love.graphics.newShader("vec4 effect(vec4 colour, Image image, vec2 uv, vec2 xy) { return colour; }")

heap_floor(50)
local before = heap_floor(50)
heap_floor(950)
print(heap_floor(50) - before)
love.event.quit()
