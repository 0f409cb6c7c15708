// Makes a pixel of its samples. The twin of src/preview/develop.ts, which explains each step.
uniform usampler2D found;
uniform ivec2 size;
uniform int samples;
uniform float crisp, reach;
uniform vec2 taps[16];

out vec4 pixel;

float depthAt(ivec2 at) {
  return depthOf(texelFetch(found, clamp(at, ivec2(0), size - 1), 0));
}

float smoothLight(ivec2 at, float depth) {
  int radius = samples + 1;
  vec2 slope = vec2(0);
  vec2 spread = vec2(1e-3);
  for (int dy = -radius; dy <= radius; dy++) {
    for (int dx = -radius; dx <= radius; dx++) {
      float behind = depthAt(at + ivec2(dx, dy)) - depth;
      vec2 offset = abs(behind) > float(6 * radius) ? vec2(0) : vec2(dx, dy);
      slope += offset * behind;
      spread += offset * offset;
    }
  }
  return lightOf(vec3(slope / spread, -1));
}

float openness(ivec2 at, float depth) {
  float occlusion = 0.0;
  for (int i = 0; i < taps.length(); i++) {
    vec2 offset = floor(taps[i] * reach + 0.5);
    vec2 heights = depth - vec2(depthAt(at + ivec2(offset)), depthAt(at - ivec2(offset)));
    vec2 sines = heights * inversesqrt(heights * heights + dot(offset, offset) + 16.0);
    occlusion += saturate(sines.x + sines.y - 0.1) * saturate(1.5 - max(heights.x, heights.y) / reach / 2.0);
  }
  return 1.0 - 0.65 * occlusion / float(taps.length());
}

void main() {
  ivec2 first = ivec2(gl_FragCoord.xy) * samples;
  int count = samples * samples;
  int left = (1 << count) - 1;
  vec4 sum = vec4(0);
  for (int lead = 0; left != 0; lead++) {
    if ((left >> lead & 1) == 0) continue;
    ivec2 at = first + ivec2(lead & 1, lead >> 1);
    float depth = depthAt(at);
    vec4 unlit = vec4(0);
    vec3 lit = vec3(0);
    for (int i = lead; i < count; i++) {
      uvec4 own = texelFetch(found, first + ivec2(i & 1, i >> 1), 0);
      if ((left >> i & 1) == 0 || abs(depthOf(own) - depth) > 8.0) continue;
      left ^= 1 << i;
      vec4 color = vec4(own.yyyy >> uvec4(16, 8, 0, 24) & 255u) / 255.0;
      vec3 albedo = 12.0 / 255.0 + 0.93 * color.rgb;
      unlit += vec4(albedo, 1);
      lit += albedo * color.a;
    }
    if (depth == EMPTY) continue;
    if (crisp < 1.0) lit = mix(unlit.rgb * smoothLight(at, depth), lit, crisp);
    sum += unlit - vec4((unlit.rgb - lit * openness(at, depth)) * vec3(1.1, 1, 0.9), 0);
  }
  pixel = vec4(sum.rgb / max(sum.a, 1.0), sum.a / float(count));
}
