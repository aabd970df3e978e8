vec3 to_light(vec3 signal) { return pow(max(signal, 0.0), vec3(2.2)); }
vec3 to_signal(vec3 light) { return pow(max(light, 0.0), vec3(1.0 / 2.2)); }
float luma(vec3 colour) { return dot(colour, vec3(0.299, 0.587, 0.114)); }
