// SPDX-License-Identifier: 0BSD
vec4 pixel(VertexOutput here) { return texture(tint, vec2(0.5)); }
