// Draws a patch: a rectangle of whole columns that a triangle may reach. Its corners lie on pixel corners inside the
// viewport, so no snapping, clipping or interpolation of the hardware has a say in any voxel.
uniform isampler2D patches;
uniform ivec2 size;

// The triangle in lattice steps, with the rays along z, and its normal.
flat out ivec3 a;
flat out ivec3 b;
flat out ivec3 c;
flat out uvec3 normalLow;
flat out uvec3 normalHigh;
flat out vec3 normal;

void main() {
  int width = textureSize(patches, 0).x;
  int first = gl_VertexID / 6 * 3;
  ivec2 at = ivec2(first % width, first / width);
  ivec4 texelA = texelFetch(patches, at, 0);
  ivec4 texelB = texelFetch(patches, at + ivec2(1, 0), 0);
  a = texelA.xyz;
  b = texelB.xyz;
  c = texelFetch(patches, at + ivec2(2, 0), 0).xyz;

  Wide exact = add(times(widen((b - a).yzx), (c - a).zxy), times(widen((a - b).zxy), (c - a).yzx));
  normalLow = exact.low;
  normalHigh = exact.high;
  normal = toFloat(exact);

  // Each constant has a bit for each of the six vertices, which picks the rectangle's lower or upper end.
  ivec2 end = (ivec2(0x32, 0x2c) >> (gl_VertexID % 6)) & 1;
  ivec2 corner = (ivec2(texelA.w, texelB.w) >> (end * 16)) & 0xffff;
  gl_Position = vec4(vec2(2 * corner - size) / vec2(size), 0.0, 1.0);
}
