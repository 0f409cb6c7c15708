// Makes a pixel of its samples. The twin of src/preview/shade.ts, which explains each step.
uniform usampler2D found;
uniform ivec2 size;
uniform int samples, tapCount;
uniform float crisp, reach;
uniform ivec2 taps[MOST_TAPS];

out vec4 pixel;

const int MOST_SAMPLES = 4;
const int WIDEST_RADIUS = 3;

// A GPU shades pixels in blocks of 2 × 2, so beside an odd edge this also runs for pixels outside the picture.
uvec4 sampleAt(ivec2 at) {
  return texelFetch(found, clamp(at, ivec2(0), size - 1), 0);
}

float depthAt(ivec2 at) {
  return depthOf(sampleAt(at));
}

float smoothLight(ivec2 at, float depth) {
  int radius = samples + 1;
  vec2 slope = vec2(0);
  vec2 spread = vec2(1e-3);
  for (int dy = -WIDEST_RADIUS; dy <= WIDEST_RADIUS; dy++) {
    for (int dx = -WIDEST_RADIUS; dx <= WIDEST_RADIUS; dx++) {
      float behind = depthAt(at + ivec2(dx, dy)) - depth;
      bool counts = max(abs(dx), abs(dy)) <= radius && abs(behind) <= STEEPEST_SLOPE * float(radius);
      vec2 offset = counts ? vec2(dx, dy) : vec2(0);
      slope += offset * behind;
      spread += offset * offset;
    }
  }
  return lightOf(vec3(slope / spread, -1));
}

float openness(ivec2 at, float depth) {
  float occlusion = 0.0;
  for (int i = 0; i < taps.length(); i++) {
    if (i == tapCount) break;
    vec2 offset = vec2(taps[i]);
    vec2 heights = depth - vec2(depthAt(at + taps[i]), depthAt(at - taps[i]));
    vec2 sines = heights * inversesqrt(heights * heights + dot(offset, offset) + OCCLUSION_SOFTENING);
    occlusion += saturate(sines.x + sines.y - OCCLUSION_BIAS) * saturate(1.5 - max(heights.x, heights.y) / reach / 2.0);
  }
  return 1.0 - OCCLUSION * occlusion / float(tapCount);
}

void main() {
  ivec2 corner = ivec2(gl_FragCoord.xy) * samples;
  int count = samples * samples;
  int waiting = (1 << count) - 1;
  vec4 sum = vec4(0);
  for (int first = 0; first < MOST_SAMPLES; first++) {
    if (waiting == 0) break;
    ivec2 at = corner + ivec2(first & 1, first >> 1);
    float depth = depthAt(at);
    if ((waiting >> first & 1) == 0) continue;
    vec4 unlit = vec4(0);
    vec3 lit = vec3(0);
    for (int i = 0; i < MOST_SAMPLES; i++) {
      uvec4 own = sampleAt(corner + ivec2(i & 1, i >> 1));
      if ((waiting >> i & 1) == 0 || abs(depthOf(own) - depth) > OUTLINE_DEPTH) continue;
      waiting ^= 1 << i;
      vec4 color = vec4(own.yyyy >> uvec4(16, 8, 0, 24) & 255u) / 255.0;
      vec3 albedo = BLACK_LEVEL + CONTRAST * color.rgb;
      unlit += vec4(albedo, 1);
      lit += albedo * color.a;
    }
    if (depth == EMPTY) continue;
    if (crisp < 1.0) lit = mix(unlit.rgb * smoothLight(at, depth), lit, crisp);
    sum += unlit - vec4((unlit.rgb - lit * openness(at, depth)) * (1.0 + SHADE_TINT * vec3(1, 0, -1)), 0);
  }
  pixel = vec4(sum.rgb / max(sum.a, 1.0), sum.a / float(count));
}
