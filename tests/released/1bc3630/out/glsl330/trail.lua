return {
schema=1,
dialect="glsl330",
passes={{program="programs/19909d011980f07e043b1145cff11f5a.lua",format="rgba8",scale_x={scale_type="source",factor=1.0},scale_y={scale_type="source",factor=1.0},frame_count_mod=0,mipmaps=false,feedback=true,samplers={{semantic="PassFeedback",index=0,filter="nearest",wrap_mode="clamp_to_border"},{semantic="Original",index=0,filter="nearest",wrap_mode="clamp_to_border"}},sizes={}}},
textures={},
game_textures={},
inputs={},
parameters="parameters/4d51602651feb336c60d512e09b854cd.lua",
values={KEEP=0.75},
history=0,
needs={vertex_vectors=0,fragment_vectors=1,switch_vectors=0,varyings=1,samplers=2,vertex_samplers=0,derivatives=false,appendix_a=nil,formats={"rgba8"},mipmaps=false,history=0,memory={input={320,240},viewport={1920,1080},bytes=614400,side=320},cost=371.6}
}
