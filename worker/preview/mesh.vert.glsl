// Places a vertex, given in voxel coordinates.
uniform vec3 corner, voxel;
uniform mat3 axes;
uniform ivec2 size;
// No vertex is deeper than this, either way.
uniform float depthRange;
// 2.2 where colours blend in linear light, else 1.
uniform float gamma;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 color;
layout(location = 3) in vec2 uv;

out vec3 place, facing, tint;
out vec2 texel;

void main() {
  place = (position - corner) * voxel * axes;
  facing = normal * axes;
  tint = pow(max(color, 1e-6), vec3(gamma));
  texel = uv;
  gl_Position = vec4(place.xy / vec2(size) * 2.0 - 1.0, place.z / depthRange, 1);
}
