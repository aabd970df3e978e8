return {
schema=1,
dialect="glsl330",
passes={{program="programs/e09caf8130651babd76eaa6c102487c3.lua",format="rgba8",scale_x={scale_type="viewport",factor=1.0},scale_y={scale_type="viewport",factor=1.0},frame_count_mod=0,mipmaps=false,feedback=false,samplers={},sizes={}}},
textures={},
game_textures={},
inputs={"clock","time"},
parameters="parameters/86f6361b3e20e7a87d6b93b3c2a63a8f.lua",
values={},
history=0,
needs={vertex_vectors=0,fragment_vectors=0,switch_vectors=0,varyings=0,samplers=0,vertex_samplers=0,derivatives=false,appendix_a=nil,formats={"rgba8"},mipmaps=false,history=0,memory={input={320,240},viewport={1920,1080},bytes=8294400,side=1920},cost=207.4},
audio={rate=22050.0,size=4096,hop=256,mono=false,fft_scale=10.2,fft_cutoff=0.3,gravity=4.2,weights={0.057786968703806375,0.018367828974076884,0.10236401826503953,0.1936956579020539,0.16614552615502323},streams={},needed=4096,time_cycle=60.0}
}
