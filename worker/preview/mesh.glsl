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
  // Near the outline a vertex normal may point away, and must not be taken for the other side's.
  vec3 normal = length(facing) > 0.0 ? (dot(facing, plane) < 0.0 ? -facing : facing) : plane;
  normal = normalize(vec3(normal.xy, min(normal.z, -1e-6)));
  // The twins of `meshLightOf` and `sheenOf`.
  float fill = saturate(dot(normal, vec3(FILL_X, FILL_Y, FILL_Z)));
  float light = mix(lightOf(normal), 1.0, FILL_LIGHT * fill * fill);
  float sheen = SHEEN * pow(max(1e-6, -dot(normal, normalize(vec3(LAMP_X, LAMP_Y, LAMP_Z + 1.0)))), SHININESS);
  uvec3 rgb = uvec3(mix(clamp(albedo, 0.0, 1.0), vec3(1), sheen) * 255.0 + 0.5);
  result = packSample(place.z, rgb.r << 16 | rgb.g << 8 | rgb.b, light);
}
