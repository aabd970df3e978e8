// From 0 to 1. Every step is exact in floats, so all GPUs agree.
float scramble(float number) {
    float rest = fmod(floor(abs(number)), 4093.0);
    rest = fmod(rest * rest + 1877.0, 4093.0);
    return fmod(rest * rest + 613.0, 4093.0) / 4093.0;
}

float4 pixel(VertexOutput input) : SV_Target {
    float2 size = input.region.zw;
    float beat = floor(input.timing.x * param_rate) + 97 * floor(input.timing.w + 0.5);
    float band = floor(input.uv.y * size.y / param_band);
    // Wide bands move together, and a few thin ones slip further.
    float wide = scramble(31 * floor(band / 3) + 211 * beat);
    float thin = scramble(17 * band + 389 * beat + 5);
    float tear = (wide > 0.55 ? wide * 4 - 3.1 : 0) + (thin > 0.85 ? 0.6 : 0);
    float2 uv = input.uv + float2(round(clamp(tear, -1, 1) * param_tear) / size.x, 0);

    float2 apart = float2(param_split / size.x, 0);
    float4 red = sample_icon(uv - apart, input);
    float4 cyan = sample_icon(uv + apart, input);
    float dimming = thin < 0.08 ? 0.4 : 1;
    return float4(red.r, cyan.gb, max(red.a, cyan.a)) * dimming;
}
