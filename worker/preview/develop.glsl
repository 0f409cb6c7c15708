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
  ivec2 nearest;
  float depth = EMPTY;
  float covered = 0.0;
  vec3 unlit = vec3(0);
  vec3 lit = vec3(0);
  for (int i = 0; i < samples * samples; i++) {
    ivec2 at = ivec2(gl_FragCoord.xy) * samples + ivec2(i & 1, i >> 1);
    uvec4 own = texelFetch(found, at, 0);
    if (depthOf(own) == EMPTY) continue;
    if (depthOf(own) < depth) {
      depth = depthOf(own);
      nearest = at;
    }
    vec4 color = vec4(own.yyyy >> uvec4(16, 8, 0, 24) & 255u) / 255.0;
    vec3 albedo = 12.0 / 255.0 + 0.93 * color.rgb;
    unlit += albedo;
    lit += albedo * color.a;
    covered++;
  }
  pixel = vec4(0);
  if (covered == 0.0) return;
  if (crisp < 1.0) lit = mix(unlit * smoothLight(nearest, depth), lit, crisp);
  vec3 shade = (unlit - lit * openness(nearest, depth)) * vec3(1.1, 1, 0.9);
  pixel = vec4((unlit - shade) / covered, covered / float(samples * samples));
}
