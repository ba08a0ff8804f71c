// The clouds of the long shaders: a slab over the world, and its shadows.
const float cloud_thickness = 560.0;

// It stays overhead, however high the viewer climbs.
float cloud_base() { return max(1250.0 - float(frame.base.y), frame.viewer.y + 450.0); }
float cloud_edge() { return 0.78 - 0.6 * frame.clouds; }

// How far the clouds' noise is past their edge.
float cloudiness(vec2 at, float level) { return noise_level(at, level).r - cloud_edge(); }

// The part of the sun that they let through.
float under_clouds(vec3 position) {
    if (frame.clouds == 0.0) return 1.0;
    vec3 above = position + frame.towards_light.xyz * max(cloud_base() + 100.0 - position.y, 0.0) / max(frame.towards_light.y, 0.3);
    return 1.0 - 0.75 * smoothstep(0.05, 0.13, cloudiness(over_clouds(above), 0.0));
}

// Heaps with flat bases, above 0 within. `height` runs from 0 to 1 through the slab.
float cloud_shape(vec2 at, float height, float level) {
    return cloudiness(at, level) - 0.24 * height * height - 0.16 * max(1.0 - 7.0 * height, 0.0) + 0.02;
}

// What billows add to that. Each height has its own, so that they are lumps and not columns.
float billows(vec2 at, float height, float level) {
    return 0.3 * (noise_level(mat2(5.0, 3.0, -3.0, 5.0) * at + height * vec2(0.06, 0.04), level + 2.5).r - 0.53);
}

// Over a sky of that colour, above the horizon. With few steps they are flat.
vec3 with_clouds(vec3 color, vec3 direction, int steps) {
    if (frame.clouds == 0.0) return color;
    vec3 eye = frame.viewer.xyz;
    float rise = direction.y + 0.035, start = (cloud_base() - eye.y) / rise, night = frame.sun.w;
    float span = min(cloud_thickness / rise, 4200.0) / float(steps), left = 1.0, before = -0.1;
    // Nothing finer than a step is marched through. What frays the edges is the same all along the ray.
    float pixels = log2(start / sqrt(rise) * frame.pixel_angle / 64.0), level = max(pixels, log2(span / 64.0) - 0.6);
    vec2 middle = over_clouds(eye + direction * (start + 0.3 * cloud_thickness / rise));
    float fray = 0.13 * (noise_level(mat2(9.0, -7.0, 7.0, 9.0) * middle, pixels + 3.5).r - 0.5) + 0.035 * (noise_level(middle * 27.0, pixels + 4.8).g - 0.5);
    float silver = 0.62 + 0.14 / (1.12 - dot(direction, frame.towards_light.xyz));
    vec3 sum = vec3(0.0), skylight = mix(frame.ambient.rgb, frame.ambient.ggg, 0.25) * mix(1.0, 0.2, night);
    DONT_UNROLL for (int i = 0; i < steps && left > 0.02; ++i) {
        float along = (float(i) + 0.5) * span, height = along * rise / cloud_thickness;
        vec2 at = over_clouds(eye + direction * (start + along));
        float shape = cloud_shape(at, height, level);
        if (shape > -0.14) shape += billows(at, height, level) + fray;
        // The shape counts as linear between two samples, so their spacing leaves no bands, and needs no jitter.
        float most = max(shape, before), inside = min(most / max(abs(shape - before), 1e-4), 1.0);
        float mean = 0.5 * (most + max(min(shape, before), 0.0)), back = shape > before ? 0.7 * inside : 1.0 - 0.3 * inside;
        before = shape;
        if (most <= 0.0) continue;
        float hidden = 1.0 - exp(-min(mean * 14.0, 1.0) * min(span, 300.0) * inside * 0.02);
        height = max(height - back * span * rise / cloud_thickness, 0.0);
        at -= direction.xz * (back * span / cloud_period);
        vec2 sunward = at + frame.towards_light.xz * (70.0 / cloud_period);
        float higher = height + frame.towards_light.y * (70.0 / cloud_thickness);
        float sun = exp(-9.0 * max(cloud_shape(sunward, higher, level) + billows(sunward, higher, level) + 0.6 * fray + 0.025, 0.0) - 5.0 * max(cloud_shape(sunward, higher + 0.3, level), 0.0));
        sum += left * hidden * (skylight * (0.85 + 0.9 * height) + frame.direct.rgb * (0.05 + sun * silver) * mix(0.9, 0.2, night));
        left *= 1.0 - hidden;
    }
    float shown = smoothstep(0.0, 0.1, direction.y) * exp(-start / 42000.0) * min(frame.clouds * 20.0, 1.0);
    return mix(color, color * max(left - 0.02, 0.0) / 0.98 + sum, shown);
}
