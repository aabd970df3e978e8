return {
schema=1,
dialect="es100",
passes={{program="programs/cc4d9748c593d424a974714052d2ac70.lua",format="rgba8",scale_x={scale_type="viewport",factor=1.0},scale_y={scale_type="viewport",factor=1.0},frame_count_mod=0,mipmaps=false,feedback=false,samplers={{semantic="Original",index=0,filter="nearest",wrap_mode="clamp_to_border"},{semantic="User",index=0,filter="nearest",wrap_mode="clamp_to_border"}},sizes={}}},
textures={{name="Tint",path="textures/fd4269de544c42c04444ac495c7226d2.png",width=2,height=2,mipmap=false}},
parameters="parameters/7dcbc6d000c705750c87ce3cc6f50e44.lua",
values={GAIN=0.25},
history=0,
needs={vertex_vectors=0,fragment_vectors=1,switch_vectors=2,varyings=1,samplers=2,vertex_samplers=0,derivatives=false,appendix_a=true,formats={"rgba8"},mipmaps=false,history=0,memory={input={320,240},viewport={1920,1080},bytes=8294400,side=1920}}
}
