return {
schema=1,
presets={["looks/dim-trail"]={"es100","glsl330"},["own/dim"]={"es100","glsl330"},trail={"es100","glsl330"}},
effects={tint={"es100","glsl330"}},
visualisers={level={"es100","glsl330"}},
blocks={}
}
