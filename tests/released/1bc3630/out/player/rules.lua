return {
schema=1,
stand_ins={r8={{format="rgba8",output=nil,channels=1,encoded=false,reduced=false,rounded=false},{format="rgba16f",output=nil,channels=1,encoded=false,reduced=false,rounded=true}},rg8={{format="rgba8",output=nil,channels=2,encoded=false,reduced=false,rounded=false},{format="rgba16f",output=nil,channels=2,encoded=false,reduced=false,rounded=true}},rgba8={{format="rgba16f",output=nil,channels=nil,encoded=false,reduced=false,rounded=true}},srgba8={{format="rgba16f",output=2,channels=nil,encoded=false,reduced=false,rounded=false},{format="rgba8",output=3,channels=nil,encoded=true,reduced=false,rounded=false}},rgb10a2={{format="rgba16f",output=1,channels=nil,encoded=false,reduced=false,rounded=false}},r16f={{format="rgba16f",output=nil,channels=1,encoded=false,reduced=false,rounded=false},{format="rgba32f",output=nil,channels=1,encoded=false,reduced=false,rounded=false}},rg16f={{format="rgba16f",output=nil,channels=2,encoded=false,reduced=false,rounded=false},{format="rgba32f",output=nil,channels=2,encoded=false,reduced=false,rounded=false}},rgba16f={{format="rgba32f",output=nil,channels=nil,encoded=false,reduced=false,rounded=false}},r32f={{format="rgba32f",output=nil,channels=1,encoded=false,reduced=false,rounded=false},{format="r16f",output=nil,channels=nil,encoded=false,reduced=true,rounded=false},{format="rgba16f",output=nil,channels=1,encoded=false,reduced=true,rounded=false}},rg32f={{format="rgba32f",output=nil,channels=2,encoded=false,reduced=false,rounded=false},{format="rg16f",output=nil,channels=nil,encoded=false,reduced=true,rounded=false},{format="rgba16f",output=nil,channels=2,encoded=false,reduced=true,rounded=false}},rgba32f={{format="rgba16f",output=nil,channels=nil,encoded=false,reduced=true,rounded=false}}},
usual_values={FrameDirection=1.0,FrameTimeDelta=16667.0,OriginalFPS=60.0,Rotation=0.0,TotalSubFrames=1.0,CurrentSubFrame=1.0,HDRMode=0.0,BrightnessNits=200.0,Scanlines=0.0,SubpixelLayout=0.0,ExpandGamut=0.0,InverseTonemap=0.0,HDR10=0.0,Gyroscope=0.0,Accelerometer=0.0,AccelerometerRest=0.0},
frame_limits={es100=8388608,glsl120=8388608,es300=16777216,glsl330=16777216},
largest_count=8388608,
longest_side=32768,
web={appendix_a_only=true,border_wrap=false,derivatives=true,dialect="es100",formats={"srgba8","rgba16f"},fragment_vectors=224,full_npot=false,texture_units=16,varyings=15,vertex_texture_units=16,vertex_vectors=256},
freedreno={appendix_a_only=false,border_wrap=true,constants=800,derivatives=true,dialect="es300",formats={"r8","rg8","rgba8","srgba8","rgb10a2","r16f","rg16f","rgba16f"},fragment_vectors=4096,full_npot=true,texture_size=16384,texture_units=16,varyings=31,vertex_texture_units=16,vertex_vectors=4096},
sprite_vectors=96,
sprite_fields={sprite=3,particles=5,procedural=7,surface=0},
loaded_target_bytes=268435456,
audio_width=256,
love_share={vertex_vectors=5,varyings=2,texture_units=1}
}
