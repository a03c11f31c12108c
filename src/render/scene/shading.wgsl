// The colour of each pixel, on the GPU. `shading.rs` is the same, function for function, and says
// what each is for. The structs are those of `drawing.rs`.

struct Uniforms {
    corner: vec2f,
    size_px: vec2f,
    pixel: f32,
    time_s: f32,
    padding: vec2f,
}

struct Glint {
    light: vec3f,
    radius: f32,
    position: vec2f,
    padding: vec2f,
}

struct Material {
    color: vec3f,
    opacity: f32,
    depth_color: vec3f,
    distortion: f32,
    flow: vec2f,
    top: f32,
    bottom: f32,
    foam: f32,
    lamp_count: u32,
    padding: vec2f,
    lamps: array<Glint, 16>,
}

struct Fragment {
    @builtin(position) at: vec4f,
    @location(0) color: vec4f,
    @location(1) data: vec4f,
    @location(2) @interpolate(flat, either) paint: u32,
}

@group(0) @binding(0) var<uniform> frame: Uniforms;
@group(0) @binding(1) var<uniform> water: Material;
@group(0) @binding(2) var behind_picture: texture_2d<f32>;
@group(0) @binding(3) var bilinear: sampler;

const DISC = 1u;
const STONE = 2u;
const MEADOW = 3u;
const POOL = 4u;
const FALL = 5u;
const STREAM = 6u;

const FOAM = vec3f(0.94, 0.99, 1.0);
const DRIFT_PERIOD_S = 1.6;

@vertex
fn place(
    @location(0) at_px: vec2f,
    @location(1) color: vec4f,
    @location(2) data: vec4f,
    @location(3) paint: u32,
) -> Fragment {
    let clip = (2.0 * at_px / frame.size_px - 1.0) * vec2f(1.0, -1.0);
    return Fragment(vec4f(clip, 0.0, 1.0), color, data, paint);
}

@fragment
fn shade(in: Fragment) -> @location(0) vec4f {
    let at_px = in.at.xy;
    let p = frame.corner + at_px * vec2f(1.0, -1.0) * frame.pixel;
    var color = in.color;
    switch in.paint {
        case DISC: { color.a *= smoothstep(0.0, in.data.z, 1.0 - length(in.data.xy)); }
        case STONE: { color = vec4f(color.rgb * stone(p, in.data.x), color.a); }
        case MEADOW: { color = vec4f(color.rgb * meadow(p), color.a); }
        case POOL: { color = pool(at_px, p, in.data.x, in.data.y, in.data.z, in.data.w); }
        case FALL: { color = fall(at_px, in.data.x, in.data.y, in.data.z, in.data.w) * color; }
        case STREAM: { color = stream(at_px, p, in.data.x, in.data.y, in.data.zw); }
        default: {}
    }
    return saturate(color);
}

fn stone(p: vec2f, size: f32) -> f32 {
    let q = p / vec2f(1.35 * size, 0.85 * size);
    var nearest = vec2f(9.0);
    var second = 162.0;
    var tone = 0.0;
    for (var neighbour = 0u; neighbour < 9u; neighbour++) {
        let cell = floor(q) + vec2f(f32(neighbour % 3u), f32(neighbour / 3u)) - 1.0;
        let chance = hash(cell);
        let away = q - cell - 0.1 - 0.8 * vec2f(chance, fract(chance * 256.0));
        second = min(second, max(dot(away, away), dot(nearest, nearest)));
        if dot(away, away) < dot(nearest, nearest) {
            nearest = away;
            tone = fract(chance * 4096.0);
        }
    }
    let inside = sqrt(second) - length(nearest);
    let blur = 1.5 * frame.pixel / size;
    let bevel = 0.3 * nearest.y * (1.0 - smoothstep(0.1, 0.3 + blur, inside));
    let face = 0.86 + 0.2 * tone + bevel + 0.08 * nearest.y;
    return mix(0.68, face, smoothstep(0.03 - blur, 0.05 + blur, inside))
        * (0.88 + 0.24 * noise(p / 170.0));
}

fn pool(at_px: vec2f, p: vec2f, depth: f32, froth: f32, slope: f32, gloom: f32) -> vec4f {
    let t = frame.time_s;
    let sway = vec2f(
        wave(p.y / 31.0 + t * 0.6 + 0.4 * wave(p.x / 140.0 + t * 0.2)),
        0.6 * wave(p.x / 53.0 + p.y / 170.0 - t * 0.45),
    );
    let behind = shifted(at_px, sway * smoothstep(0.0, 2.0 * water.distortion + 4.0, depth));
    var rgb = tint(behind, saturate((water.top - p.y) / (water.top - water.bottom)));
    rgb += sunlit() * daylight(p, depth, gloom);
    rgb = mix(rgb, FOAM, 0.92 * foam(p, depth, froth) * min(water.foam, 1.0));
    if depth < 60.0 {
        let dashes = noise(vec2f(p.x / 11.0 + t * 0.7, depth / 1.7 - t * 1.2))
            * noise(vec2f(p.x / 7.0 - t * 1.1, depth / 2.3 + 9.0));
        let sparkle = smoothstep(0.4, 0.62, dashes + 0.5 * min(abs(slope), 0.2));
        let gain = 4.0 * sparkle * fade(depth / 34.0) + 0.3 * fade(depth / 60.0);
        rgb = glint(rgb, lamplight(vec2f(p.x, p.y + depth), 2.2), gain);
    }
    return vec4f(rgb, cover(depth));
}

fn daylight(p: vec2f, depth: f32, gloom: f32) -> f32 {
    let t = frame.time_s;
    let slant = p.x + 0.35 * p.y;
    let shafts = 0.65 * smoothstep(0.45, 1.0, noise(vec2f(slant / 52.0, t * 0.2)))
        + 0.35 * smoothstep(0.5, 1.0, noise(vec2f(slant / 15.0, 40.0 + t * 0.33)));
    let sun = 0.3 * shafts * fade(depth / 330.0) + 0.13 * caustics(p, t) * fade(depth / 170.0);
    return sun * (1.0 - gloom)
        + 0.22 * fade(depth / 22.0)
        + 0.3 * specks(p - water.flow * t);
}

fn foam(p: vec2f, depth: f32, froth: f32) -> f32 {
    let t = frame.time_s;
    let drifted = p.x - water.flow.x * t;
    let swell = noise(vec2f(drifted / 26.0, t * 0.9));
    let crest = water.foam * (0.45 + 0.7 * swell + 1.2 * froth);
    let bubbles = 0.6 * noise(vec2f(drifted / 6.0, p.y / 4.0 - t * 3.0))
        + 0.4 * noise(vec2f(p.x / 13.0 + t, p.y / 9.0 - t * 2.0));
    let lace = fade(depth / (water.foam * (3.0 + 19.0 * froth) + 0.001)) * (0.42 + 0.4 * froth);
    return max(cover(crest - depth), 0.7 * smoothstep(0.0, 0.25, lace - bubbles));
}

fn fall(at_px: vec2f, across: f32, fallen: f32, to_landing: f32, half_width: f32) -> vec4f {
    let speed = max(length(water.flow), 120.0);
    let run = 0.24 * sqrt(max(fallen, 0.0) + 20.0) - frame.time_s * speed / 130.0;
    let x = across * half_width;
    let broad = noise(vec2f(x / 11.0, 0.7 * run));
    let fine = noise(vec2f(x / 3.2 + 50.0, 1.6 * run));
    let behind = shifted(at_px, vec2f(4.0 * broad - 2.0, 2.0 * fine - 1.0));
    var rgb = tint(behind, 0.25 * (1.0 - broad)) + sunlit() * (0.08 + 0.3 * broad);

    let ragged = 5.0 * noise(vec2f(7.0 * sign(across), 1.3 * run));
    let inside = (1.0 - abs(across)) * half_width - smoothstep(0.0, 60.0, fallen) * ragged;
    let aerated = 0.3 * fade(to_landing / 70.0)
        + 0.2 * fade(inside / 6.0)
        + 0.12 * smoothstep(0.0, 160.0, fallen);
    let white = smoothstep(0.56, 0.8, 0.5 * broad + 0.5 * fine + aerated);
    rgb = mix(rgb, FOAM, 0.85 * white * min(water.foam, 1.0));
    return vec4f(rgb, cover(inside) * smoothstep(-14.0, 0.0, to_landing));
}

fn stream(at_px: vec2f, p: vec2f, from_shore: f32, deep: f32, flow: vec2f) -> vec4f {
    let t = frame.time_s;
    let pattern = drift(p, flow, 0.0) + drift(p, flow, 0.5);
    let behind = shifted(at_px, 4.0 * pattern.yz - 2.0);
    let streaks = smoothstep(0.58, 0.8, pattern.z) * smoothstep(0.0, 120.0, length(flow));
    var rgb = tint(behind, 0.8 * saturate(deep));
    rgb += sunlit() * (0.16 * pattern.x + 0.1 * pattern.y + 0.4 * streaks);

    let lap = cover(water.foam * (0.3 + 2.0 * pattern.y) - from_shore);
    let ripple = water.foam * (4.5 + wave(t * 0.4 + noise(p / 90.0)) * 1.5) - from_shore;
    let white = max(lap, pattern.z * cover(0.3 * water.foam - abs(ripple)));
    rgb = mix(rgb, FOAM, 0.85 * white * min(water.foam, 1.0));
    let gain = 0.15 + 3.0 * smoothstep(0.55, 0.8, pattern.x) * pattern.y;
    return vec4f(glint(rgb, lamplight(p, 1.0), gain), cover(from_shore - frame.pixel));
}

fn drift(p: vec2f, flow: vec2f, lead: f32) -> vec3f {
    let phase = fract(frame.time_s / DRIFT_PERIOD_S + lead);
    let q = p - flow * (phase - 0.5) * DRIFT_PERIOD_S + 370.0 * lead;
    let smear = flow * 5.5 / max(length(flow), 160.0);
    var streak = 0.0;
    for (var tap = 0.0; tap < 4.0; tap += 1.0) {
        streak += noise((q + smear * tap) / 6.0);
    }
    let net = caustics(q * vec2f(0.8, 0.5), frame.time_s);
    return (1.0 - abs(2.0 * phase - 1.0)) * vec3f(net, noise(q / 23.0), streak / 4.0);
}

fn shifted(at_px: vec2f, shift: vec2f) -> vec3f {
    let at = at_px + shift * water.distortion / frame.pixel;
    return textureSampleLevel(behind_picture, bilinear, at / frame.size_px, 0.0).rgb;
}

fn tint(behind: vec3f, down: f32) -> vec3f {
    let own = mix(water.color, water.depth_color, down);
    let opacity = water.opacity;
    return mix(behind, own, opacity + opacity * (1.0 - opacity) * (0.7 * down - 0.15));
}

fn sunlit() -> vec3f {
    return mix(water.color, vec3f(1.0), 0.5) * min(2.0 * water.opacity, 1.0);
}

fn lamplight(p: vec2f, narrowed: f32) -> vec3f {
    var sum = vec3f(0.0);
    for (var index = 0u; index < water.lamp_count; index++) {
        let lamp = water.lamps[index];
        sum += lamp.light * fade(length((p - lamp.position) * vec2f(narrowed, 1.0)) / lamp.radius);
    }
    return sum;
}

fn specks(drifted: vec2f) -> f32 {
    let stretch = 1.0 + min(abs(water.flow.x) / 14.0, 11.0);
    let size = vec2f(26.0 + 5.0 * stretch, 22.0);
    let cell = floor(drifted / size);
    let chance = hash(cell);
    let centre = (cell + 0.25 + 0.5 * fract(chance * vec2f(64.0, 4096.0))) * size;
    let away = length((drifted - centre) / vec2f(stretch, 1.0));
    return cover(0.9 - away) * smoothstep(0.6, 1.0, chance);
}

fn cover(inside: f32) -> f32 {
    return saturate(inside / frame.pixel + 0.5);
}

fn glint(rgb: vec3f, light: vec3f, gain: f32) -> vec3f {
    let strength = max(light.r, max(light.g, light.b));
    return mix(rgb, 0.25 + 0.75 * light / (strength + 0.0001), min(gain * strength, 1.0));
}

fn meadow(p: vec2f) -> vec3f {
    let patches = 0.65 * noise(p / 190.0) + 0.35 * noise(p / 53.0);
    let blades = noise(p / vec2f(3.0, 6.0));
    return vec3f(0.76 + 0.42 * patches, 0.84 + 0.26 * patches, 0.95) + 0.08 * blades;
}

fn caustics(p: vec2f, t: f32) -> f32 {
    let skewed = vec2f(p.x + 0.6 * p.y, p.y - 0.2 * p.x);
    let a = noise(p / vec2f(43.0, 24.0) + vec2f(0.24, 0.17) * t);
    let b = noise(skewed / vec2f(31.0, 19.0) - vec2f(0.2, 0.13) * t);
    return fade(abs(a - b) / 0.14);
}

fn noise(p: vec2f) -> f32 {
    let cell = floor(p);
    let share = smoothstep(vec2f(0.0), vec2f(1.0), p - cell);
    let below = mix(hash(cell), hash(cell + vec2f(1.0, 0.0)), share.x);
    let above = mix(hash(cell + vec2f(0.0, 1.0)), hash(cell + 1.0), share.x);
    return mix(below, above, share.y);
}

fn hash(cell: vec2f) -> f32 {
    let bits = bitcast<vec2u>(vec2i(cell));
    var h = (bits.x * 0x27d4eb2du) ^ (bits.y * 0x165667b1u);
    h = (h ^ (h >> 15u)) * 0x2c1b3c6du;
    return f32(((h ^ (h >> 12u)) * 0x297a2d39u) >> 8u) / 16777216.0;
}

fn fade(x: f32) -> f32 {
    let left = saturate(1.0 - x);
    return left * left;
}

fn wave(phase: f32) -> f32 {
    let ramp = abs(2.0 * fract(phase) - 1.0);
    return ramp * ramp * (6.0 - 4.0 * ramp) - 1.0;
}
