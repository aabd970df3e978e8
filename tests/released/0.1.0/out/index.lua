return {
schema=1,
presets={dim={"es100","glsl330"},tint={"es100","glsl330"}}
}
