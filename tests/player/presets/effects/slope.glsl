vec4 pixel(VertexOutput here) {
    return vec4(dFdx(here.position.x), dFdy(here.position.y), here.position.y / 64.0, 1.0);
}
