fn peak(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn decode_srgb(value: vec3f) -> vec3f {
    return select(pow((value + 0.055) / 1.055, vec3(2.4)), value / 12.92, value <= vec3(0.04045));
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3(0.0031308));
}

// Leaves light up to the knee as it is, and takes the rest towards white.
fn roll_off(light: vec3f, knee: f32) -> vec3f {
    let spilled = light + max(peak(light) - 1.0, 0.0) * 0.03;
    let excess = max(spilled - knee, vec3(0.0));
    return min(spilled, vec3(knee)) + excess * (1.0 - knee) / (excess + (1.0 - knee));
}
