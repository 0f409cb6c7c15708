// The benchmark mesh and the plainest fast voxelizer, as a yardstick.

/** A closed tube around a trefoil knot inside [-1, 1]³, of 2 × along × around triangles. */
export function knot(along, around) {
  const positions = new Float32Array(along * around * 3);
  const indices = new Uint32Array(along * around * 6);
  const curve = (t) => [
    (2 + Math.cos(3 * t)) * Math.cos(2 * t),
    (2 + Math.cos(3 * t)) * Math.sin(2 * t),
    2.2 * Math.sin(3 * t),
  ];
  const unit = (v) => v.map((x) => x / Math.hypot(...v));
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  for (let u = 0; u < along; u++) {
    const t = (u / along) * 2 * Math.PI;
    const p = curve(t);
    const tangent = unit(curve(t + 1e-4).map((x, i) => x - p[i]));
    const side = unit(cross(tangent, [p[0], p[1], 0]));
    const out = cross(side, tangent);
    for (let v = 0; v < around; v++) {
      const angle = (v / around) * 2 * Math.PI;
      const at = (du, dv) => ((u + du) % along) * around + ((v + dv) % around);
      positions.set(
        p.map((x, i) => (x + 0.55 * (Math.cos(angle) * out[i] + Math.sin(angle) * side[i])) / 3.7),
        at(0, 0) * 3,
      );
      indices.set([at(0, 0), at(1, 1), at(1, 0), at(0, 0), at(0, 1), at(1, 1)], at(0, 0) * 6);
    }
  }
  return { positions, indices };
}

/** Parity fill of [-1, 1]³ on one thread, with no checks. n is a multiple of 128. */
export function plainLoop({ positions, indices }, n) {
  const p = new Int32Array(positions.length);
  for (let i = 0; i < p.length; i++) p[i] = Math.round((positions[i] + 1) * n * 128);
  const bits = new Int32Array((n * n * n) / 32);
  const layer = n * n * 4;
  for (let t = 0; t < indices.length; t += 3) {
    const a = indices[t] * 3,
      b = indices[t + 1] * 3,
      c = indices[t + 2] * 3;
    const ax = p[a],
      ay = p[a + 1],
      bx = p[b],
      by = p[b + 1],
      cx = p[c],
      cy = p[c + 1];
    const x0 = (Math.min(ax, bx, cx) + 127) >> 8,
      x1 = (Math.max(ax, bx, cx) - 128) >> 8;
    if (x0 > x1) continue;
    const y0 = (Math.min(ay, by, cy) + 127) >> 8,
      y1 = (Math.max(ay, by, cy) - 128) >> 8;
    if (y0 > y1) continue;
    const nz = (bx - ax) * (cy - ay) - (by - ay) * (cx - ax);
    if (!nz) continue;
    const az = p[a + 2],
      bz = p[b + 2] - az,
      cz = p[c + 2] - az,
      s = nz > 0 ? 1 : -1;
    const nx = (by - ay) * cz - bz * (cy - ay),
      ny = bz * (cx - ax) - (bx - ax) * cz;
    for (let y = y0; y <= y1; y++) {
      for (let x = x0; x <= x1; x++) {
        const px = x * 256 + 128,
          py = y * 256 + 128;
        if (s * ((bx - ax) * (py - ay) - (by - ay) * (px - ax) || bx - ax || ay - by) < 0) continue;
        if (s * ((cx - bx) * (py - by) - (cy - by) * (px - bx) || cx - bx || by - cy) < 0) continue;
        if (s * ((ax - cx) * (py - cy) - (ay - cy) * (px - cx) || ax - cx || cy - ay) < 0) continue;
        const k = Math.ceil((nz * (az - 128) - nx * (px - ax) - ny * (py - ay)) / (nz * 256));
        if (k < n) bits[(k >> 7) * layer + (y * n + x) * 4 + 3 - ((k >> 5) & 3)] ^= -1 << (k & 31);
      }
    }
  }
  for (let w = 0; w < bits.length; w += 4) {
    let carry = w < layer ? 0 : bits[w - layer] >> 31;
    carry = (bits[w + 3] ^= carry) >> 31;
    carry = (bits[w + 2] ^= carry) >> 31;
    bits[w] ^= (bits[w + 1] ^= carry) >> 31;
  }
  return new Uint32Array(bits.buffer);
}

/** The least time of each job in ms, taking turns so that noise falls on all alike. */
export async function race(jobs, rounds = 5) {
  const best = jobs.map(() => Infinity);
  for (let round = 0; round < rounds; round++) {
    for (const [i, job] of jobs.entries()) {
      const start = performance.now();
      await job();
      best[i] = Math.min(best[i], performance.now() - start);
    }
  }
  return best;
}
