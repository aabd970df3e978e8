// determinant() and inverse(), by cross products of the columns.

float matrix_determinant(const mat2 m) { return m[0].x * m[1].y - m[1].x * m[0].y; }

float matrix_determinant(const mat3 m) { return dot(m[0], cross(m[1], m[2])); }

float matrix_determinant(const mat4 m) {
    return dot(cross(m[0].xyz, m[1].xyz), m[2].xyz * m[3].w - m[3].xyz * m[2].w)
        + dot(cross(m[2].xyz, m[3].xyz), m[0].xyz * m[1].w - m[1].xyz * m[0].w);
}

mat2 matrix_inverse(const mat2 m) { return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / matrix_determinant(m); }

mat3 matrix_inverse(const mat3 m) {
    return transpose(mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]))) / matrix_determinant(m);
}

mat4 matrix_inverse(const mat4 m) {
    vec3 s = cross(m[0].xyz, m[1].xyz), u = m[0].xyz * m[1].w - m[1].xyz * m[0].w;
    vec3 t = cross(m[2].xyz, m[3].xyz), v = m[2].xyz * m[3].w - m[3].xyz * m[2].w;
    mat4 rows = mat4(
        cross(m[1].xyz, v) + t * m[1].w, -dot(m[1].xyz, t),
        cross(v, m[0].xyz) - t * m[0].w, dot(m[0].xyz, t),
        cross(m[3].xyz, u) + s * m[3].w, -dot(m[3].xyz, s),
        cross(u, m[2].xyz) - s * m[2].w, dot(m[2].xyz, s));
    return transpose(rows) / (dot(s, v) + dot(t, u));
}
