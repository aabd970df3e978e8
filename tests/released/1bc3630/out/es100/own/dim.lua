return {
schema=1,
dialect="es100",
passes={{program="programs/77735acba4aa5256ab2807147f90b371.lua",format="rgba8",scale_x={scale_type="viewport",factor=1.0},scale_y={scale_type="viewport",factor=1.0},frame_count_mod=0,mipmaps=false,feedback=false,samplers={{semantic="Original",index=0,filter="nearest",wrap_mode="clamp_to_border"}},sizes={}}},
textures={},
game_textures={},
inputs={},
parameters="parameters/99e4920bb8808afd462c5803f862bef7.lua",
values={},
history=0,
needs={vertex_vectors=0,fragment_vectors=1,switch_vectors=1,varyings=1,samplers=1,vertex_samplers=0,derivatives=false,appendix_a=true,formats={"rgba8"},mipmaps=false,history=0,memory={input={320,240},viewport={1920,1080},bytes=8294400,side=1920},cost=360.8}
}
