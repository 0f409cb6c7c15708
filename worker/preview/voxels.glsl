// Finds and lights the voxel face at a sample. The twin of src/preview/march.ts and voxels.ts.
uniform vec3 corner, voxel, faceLight;
uniform mat3 steps;
uniform ivec3 low, high, cut;
uniform uint plain, inner;
uniform int samples;
uniform float crisp, lines, lineWidth;

// See gpu-voxels.ts.
uniform usampler2DArray cells, bricks, colors;
uniform ivec3 cellDims;
uniform int shift;
uniform uint colorSlots;

out uvec2 result;

// A ray leaves a voxel with every step, and a grid has at most 8192 on each axis.
const int MOST_STEPS = 3 * 8192;
// Far more than the longest run of a hash table that is half full.
const uint MOST_PROBES = 1024u;

uint word(usampler2DArray table, int at) {
  return texelFetch(table, ivec3(at & 2047, at >> 11 & 2047, at >> 22), 0).x;
}

int entryAt(ivec3 at) {
  ivec3 cell = (at >> shift) + 1;
  return int(word(cells, cell.x + cellDims.x * (cell.y + cellDims.y * cell.z)));
}

bool isSet(int entry, ivec3 at) {
  ivec2 column = at.xy & (1 << shift) - 1;
  uint bits = word(bricks, ((max(entry, 0) << shift) + column.y << shift) + column.x);
  return entry >= 0 && (bits >> (at.z & 31) & 1u) == 1u;
}

bool inside(ivec3 at) {
  return at == clamp(at, low, high - 1);
}

float shown(ivec3 at) {
  ivec3 near = clamp(at, low, high - 1);
  return isSet(entryAt(near), near) && near == at ? 1.0 : 0.0;
}

uint colorAt(uvec3 at, uint otherwise) {
  if (colorSlots == 0u) return otherwise;
  uint key = at.z << 19 | at.y << 6 | at.x >> 7;
  uint hash = (at.x * 0x9e3779b1u + at.y * 0x85ebca6bu + at.z * 0xc2b2ae35u) >> 3;
  for (uint probe = 0u; probe < MOST_PROBES; probe++) {
    int first = int((hash + probe) % colorSlots) * 2;
    uint value = word(colors, first + 1);
    if (value == 0u) return otherwise;
    if (value >> 24 == (at.x | 128u) % 256u && word(colors, first) == key) return value & 0xffffffu;
  }
  return otherwise;
}

// The axis of the least component, as a unit vector.
ivec3 leastAxis(vec3 v) {
  return v.x <= v.y && v.x <= v.z ? ivec3(1, 0, 0) : v.y <= v.z ? ivec3(0, 1, 0) : ivec3(0, 0, 1);
}

float along(ivec3 axis, vec3 v) {
  return dot(vec3(axis), v);
}

// `offset` leads from the voxel's centre to the point hit, and `front` is the voxel before the face.
float faceShade(ivec3 front, ivec3 axis, vec3 offset) {
  ivec3 side = ivec3(step(0.0, offset)) * 2 - 1;
  ivec3 a = axis.zxy;
  ivec3 b = axis.yzx;
  float alongU = shown(front + a * side);
  float alongV = shown(front + b * side);
  float diagonal = max(max(alongU, alongV), shown(front + (a + b) * side));
  float s = along(a, abs(offset));
  float t = along(b, abs(offset));
  float covered = alongU * s * (1.0 - t) + alongV * t * (1.0 - s) + diagonal * s * t;
  float line = saturate(lineWidth - min((0.5 - s) * along(a, voxel), (0.5 - t) * along(b, voxel)) / float(samples));
  return (1.0 - CORNER_SHADE * covered) * (1.0 - lines * line);
}

void main() {
  vec3 start = corner + steps * vec3(gl_FragCoord.xy, 0);
  vec3 forward = steps[2];
  vec3 perVoxel = 1.0 / forward;
  ivec3 rising = ivec3(step(0.0, forward));
  ivec3 heading = rising * 2 - 1;

  vec3 enter = (vec3(high + (low - high) * rising) - start) * perVoxel;
  vec3 leave = (vec3(low + (high - low) * rising) - start) * perVoxel;
  ivec3 axis = leastAxis(-enter);
  float depth = along(axis, enter);
  result = uvec2(0);
  if (depth >= along(leastAxis(leave), leave)) return;
  ivec3 at = clamp(ivec3(floor(start + depth * forward)), low, high - 1);

  for (int stepCount = 0; stepCount < MOST_STEPS; stepCount++) {
    int entry = entryAt(at);
    if (isSet(entry, at)) break;
    // The last voxel of the empty box that the ray is in.
    ivec3 last = entry >= 0 ? at : ((at >> shift) - heading * (entry + 1) + rising << shift) - rising;
    leave = (vec3(last + rising) - start) * perVoxel;
    axis = leastAxis(leave);
    depth = along(axis, leave);
    // Rounding must neither turn the ray back nor take it past the box.
    at = clamp(ivec3(floor(start + depth * forward)), min(at, last), max(at, last));
    at += axis * (last + heading - at);
    if (!inside(at)) return;
  }

  float light = along(axis, faceLight);
  if (crisp > 0.0) light *= faceShade(at - axis * heading, axis, start + depth * forward - vec3(at) - 0.5);
  result = packSample(depth, colorAt(uvec3(at), axis * (at - cut) == ivec3(0) ? inner : plain), light);
}
