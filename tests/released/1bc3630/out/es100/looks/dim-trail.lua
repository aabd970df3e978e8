return {
schema=1,
dialect="es100",
passes={{program="programs/77735acba4aa5256ab2807147f90b371.lua",format="rgba8",scale_x={scale_type="source",factor=1.0},scale_y={scale_type="source",factor=1.0},frame_count_mod=0,mipmaps=false,feedback=true,samplers={{semantic="Original",index=0,filter="nearest",wrap_mode="clamp_to_border"}},sizes={}},{program="programs/119cd926d45cd08fc06c8d94a3230468.lua",format="rgba8",scale_x={scale_type="source",factor=1.0},scale_y={scale_type="source",factor=1.0},frame_count_mod=0,mipmaps=false,feedback=false,samplers={{semantic="PassFeedback",index=0,filter="nearest",wrap_mode="clamp_to_border"},{semantic="PassOutput",index=0,filter="nearest",wrap_mode="clamp_to_border"}},sizes={}}},
textures={},
game_textures={},
inputs={},
parameters="parameters/24878045efd3c78d5c16cbab94f74f98.lua",
values={KEEP=0.75},
history=0,
needs={vertex_vectors=0,fragment_vectors=1,switch_vectors=2,varyings=1,samplers=2,vertex_samplers=0,derivatives=false,appendix_a=true,formats={"rgba8"},mipmaps=false,history=0,memory={input={320,240},viewport={1920,1080},bytes=921600,side=320},cost=384.9}
}
