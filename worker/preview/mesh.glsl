// Colours and lights a triangle at a sample, from either side.
uniform vec3 baseColor;
uniform sampler2D baseTexture;
uniform float gamma;

in vec3 place, facing, tint;
in vec2 texel;

out uvec2 result;

void main() {
  vec3 plane = vec3(dFdx(place.z), dFdy(place.z), -1);
  vec3 albedo = pow(max(tint, 0.0), vec3(1.0 / gamma)) * baseColor * texture(baseTexture, texel).rgb;
  uvec3 rgb = uvec3(clamp(albedo, 0.0, 1.0) * 255.0 + 0.5);
  // Near the outline a vertex normal may point away, and must not be taken for the other side's.
  vec3 normal = dot(facing, plane) < 0.0 ? -facing : facing;
  normal.z = min(normal.z, -1e-6);
  result = packSample(place.z, rgb.r << 16 | rgb.g << 8 | rgb.b, lightOf(length(facing) > 0.0 ? normal : plane));
}
