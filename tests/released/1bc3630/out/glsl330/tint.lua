return {
schema=1,
dialect="glsl330",
passes={{program="programs/b7fccc248f7724ef51406e3db3613394.lua",draw={kind="sprites",topology="triangles",count={kind="sum",vertices=6,multiplier=0}},blend="over",format="rgba8",scale_x={scale_type="original",factor=1.0},scale_y={scale_type="original",factor=1.0},frame_count_mod=0,mipmaps=false,feedback=false,samplers={{semantic="Original",index=0,filter="linear",wrap_mode="clamp_to_edge"},{semantic="User",index=0,filter="linear",wrap_mode="clamp_to_edge"}},sizes={}}},
textures={{name="tint",path="textures/53187438769dde41d2cd942983237fc2.png",width=2,height=2,mipmap=false}},
game_textures={},
inputs={},
parameters="parameters/86f6361b3e20e7a87d6b93b3c2a63a8f.lua",
values={},
history=0,
needs={vertex_vectors=98,fragment_vectors=2,switch_vectors=0,varyings=3,samplers=2,vertex_samplers=0,derivatives=false,appendix_a=nil,formats={"rgba8"},mipmaps=false,history=0,memory={input={320,240},viewport={1920,1080},bytes=307200,side=320},cost=44.4},
effect={pipeline="sprite",padding=0,fade_in=0.15,fade_out=0.15,travels=false,integers={}}
}
