---@meta
-- The types of the data files. `docs/schemas` describes each field. An index in them counts from 0. It is not shipped.

---@alias shaderfx.Dialect "es100"|"glsl120"|"es300"|"glsl330"
---@alias shaderfx.Filter "nearest"|"linear"
---@alias shaderfx.WrapMode "clamp_to_border"|"clamp_to_edge"|"repeat"|"mirrored_repeat"
---@alias shaderfx.Switches table<string, integer>

---@class shaderfx.Size
---@field width integer
---@field height integer

---@class shaderfx.Artifact
---@field dialect shaderfx.Dialect
---@field plan string
---@field fallback_plans string[]?
---@field textures shaderfx.TextureData[]
---@field game_textures string[]
---@field inputs string[]
---@field parameters string
---@field values table<string, number>
---@field effect shaderfx.EffectData?
---@field audio shaderfx.AudioData?
---@field blocks shaderfx.BlockData[]?

---@class shaderfx.TextureData: shaderfx.Size
---@field name string
---@field path string
---@field srgb boolean?

---@class shaderfx.BlockData
---@field consoles string[]
---@field variant string
---@field passes integer
---@field reads_texel_size boolean
---@field clips_strips boolean
---@field code string
---@field subroutines string[]

---@class shaderfx.AudioData
---@field rate number
---@field size integer
---@field hop integer
---@field mono boolean
---@field fft_scale number
---@field fft_cutoff number
---@field gravity number
---@field weights number[]
---@field streams { channel: integer, shifted: boolean, spectrum: boolean }[]
---@field needed integer
---@field time_cycle number

---@class shaderfx.EffectData
---@field pipeline "sprite"|"particles"|"procedural"|"surface"
---@field padding integer
---@field fade_in number
---@field fade_out number
---@field travels boolean
---@field integers string[]

---@alias shaderfx.Topology "triangles"|"lines"|"triangle-strip"
---@alias shaderfx.VertexCount { kind: "sum"|"grid", vertices: integer?, multiplier: integer?, parameter: integer? }

---@class shaderfx.ProgramData
---@field vertex string
---@field fragment string
---@field uniforms { name: string, semantic: string, vector: string, offset: integer, count: integer }[]
---@field samplers shaderfx.SamplerUniform[]

---@alias shaderfx.SamplerUniform { uniform: string, state: string? }

---@class shaderfx.Plan
---@field resources shaderfx.Resource[]
---@field storages shaderfx.Storage[][]
---@field passes shaderfx.PlannedPass[]
---@field inputs table<string, integer>
---@field parameter_input string?
---@field is_optimized boolean?
---@field prefills_history boolean
---@field fixed_target_bytes integer

---@class shaderfx.Resource
---@field kind "input"|"target"|"scene"|"lookup"|"game"
---@field index integer
---@field size shaderfx.Extent[]?
---@field storages table<string, integer>
---@field packing shaderfx.Packing?
---@field history integer?
---@field reuses integer?
---@field can_borrow boolean?
---@field readers integer[]?

---@class shaderfx.Packing
---@field component_type "unorm"|"srgb"|"float"|"uint"|"sint"
---@field bit_count integer
---@field channel_count integer
---@field channels_per_plane integer
---@field planes integer[]

---@class shaderfx.Extent
---@field base "resource"|"viewport"|"pixel"
---@field resource integer?
---@field factor number
---@field padding integer?

---@class shaderfx.Requirements
---@field format string?
---@field filtered boolean?
---@field features string[]?
---@field npot_resources integer[]?
---@field limits table<string, integer>?

---@class shaderfx.Variant
---@field requires shaderfx.Requirements

---@class shaderfx.Storage
---@field requires shaderfx.Requirements?
---@field format string
---@field channels integer?
---@field encoded boolean?
---@field rounded boolean?
---@field reduced boolean?
---@field direct boolean?
---@field writer_switches shaderfx.Switches?
---@field reader_switches shaderfx.Switches?
---@field reader_flags integer?

---@class shaderfx.PlannedPass
---@field target integer
---@field draw { kind: "quad"|"sprites"|"mesh", topology: shaderfx.Topology?, count: shaderfx.VertexCount? }
---@field blend "over"|"add"|"replace"
---@field update_rate "settings"|"input"|nil
---@field frame_count_mod integer?
---@field is_table boolean?
---@field is_stretch boolean?
---@field opaque boolean?
---@field copies boolean?
---@field variants shaderfx.ProgramVariant[]

---@class shaderfx.ProgramVariant: shaderfx.Variant
---@field program string
---@field bindings shaderfx.Binding[]
---@field sizes shaderfx.TextureReference[]?
---@field inputs { name: string, offset: integer }[]?
---@field borders shaderfx.BorderVariant[]?
---@field specialization shaderfx.Requirements?
---@field specialization_switches shaderfx.Switches?
---@field parameter_uniforms shaderfx.Requirements?
---@field plane_output_count integer?
---@field fills boolean?
---@field flips boolean?
---@field can_probe boolean?

---@alias shaderfx.TextureReference { resource: integer, age: integer? }

---@class shaderfx.Binding
---@field texture shaderfx.TextureReference
---@field states shaderfx.SamplerState[]
---@field flags integer?
---@field levels boolean?
---@field atlas shaderfx.WrapMode?
---@field plane integer?
---@field conflicts boolean?

---@class shaderfx.SamplerState
---@field filter shaderfx.Filter
---@field wrap_mode shaderfx.WrapMode
---@field mip_filter shaderfx.Filter?
---@field flags integer?
---@field source_size "equal"|"at_least"|nil
---@field max_side integer?

---@class shaderfx.BorderVariant: shaderfx.Variant
---@field wrap_mode shaderfx.WrapMode
---@field switches shaderfx.Switches?
---@field flags integer?

---The module `rules`, which shaderfx writes from its own tables.
---@class shaderfx.Rules
---@field byte_storages shaderfx.Storage[] For an 8-bit canvas of the runtime's own that is read unfiltered.
---@field filtered_storages table<string, shaderfx.Storage[]> The same for each format, with a linear filter.
---@field usual_values table<string, number> Of the uniforms that have one, by their semantic.
---@field frame_limits table<shaderfx.Dialect, integer> FrameCount wraps here.
---@field largest_count integer Programs rely on this bound and the next.
---@field longest_side integer
---@field web_limits table<string, integer> What LÖVE leaves of the profile `webgl1`.
---@field freedreno_constants integer That of the profile `adreno-630`.
---@field mali_400_limits table<string, integer> Those of the profile `mali-450`.
---@field sprite_vectors integer How many one draw of sprites has.
---@field sprite_fields table<string, integer> How many of those a sprite takes, by pipeline.
---@field loaded_target_bytes integer The most for the targets of all loaded effects.
---@field longest_lookup_side integer
---@field codecs string GLSL that encodes and decodes a plane of a packed target.
---@field audio_width integer Of the texture with the sound.
