// Three 64-bit two's-complement integers at once. Unsigned arithmetic wraps alike on every GPU.
struct Wide {
  uvec3 low;
  uvec3 high;
};

Wide widen(ivec3 value) {
  return Wide(uvec3(value), uvec3(value >> 31));
}

Wide add(Wide a, Wide b) {
  uvec3 low = a.low + b.low;
  return Wide(low, a.high + b.high + uvec3(lessThan(low, a.low)));
}

Wide times(Wide a, ivec3 factor) {
  Wide b = widen(factor);
  uvec3 a0 = a.low & 0xffffu;
  uvec3 a1 = a.low >> 16;
  uvec3 b0 = b.low & 0xffffu;
  uvec3 b1 = b.low >> 16;
  uvec3 middle = a1 * b0 + ((a0 * b0) >> 16);
  uvec3 carry = a1 * b1 + (middle >> 16) + ((a0 * b1 + (middle & 0xffffu)) >> 16);
  return Wide(a.low * b.low, carry + a.low * b.high + a.high * b.low);
}

// The sum of the three, in each.
Wide total(Wide a) {
  return add(add(a, Wide(a.low.yzx, a.high.yzx)), Wide(a.low.zxy, a.high.zxy));
}

// The sign is exact, and the size right to a few parts in 2^23.
vec3 toFloat(Wide a) {
  return vec3(ivec3(a.high + (a.low >> 31))) * 4294967296.0 + vec3(ivec3(a.low));
}
