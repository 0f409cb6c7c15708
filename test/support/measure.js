/** The corners of each triangle, as [x, y, z]. */
export function trianglesOf({ positions, indices }) {
  const corner = (i) => [0, 1, 2].map((axis) => positions[indices[i] * 3 + axis]);
  return Array.from({ length: indices.length / 3 }, (_, t) => [corner(3 * t), corner(3 * t + 1), corner(3 * t + 2)]);
}

/** A mesh's box, area and signed volume, and whether each edge is matched by an opposite one. */
export function measure(mesh) {
  const minus = (a, b) => a.map((x, i) => x - b[i]);
  const cross = (a, b) => [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  const triangles = trianglesOf(mesh);
  const box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  const unmatched = new Map();
  let [area, sixVolumes] = [0, 0];
  for (const [a, b, c] of triangles) {
    const normal = cross(minus(b, a), minus(c, a));
    area += Math.hypot(...normal) / 2;
    sixVolumes += a[0] * normal[0] + a[1] * normal[1] + a[2] * normal[2];
    for (let i = 0; i < 3; i++) {
      box[i] = Math.min(box[i], a[i], b[i], c[i]);
      box[i + 3] = Math.max(box[i + 3], a[i], b[i], c[i]);
    }
    [a, b, c].map(String).forEach((from, i, corners) => {
      const to = corners[(i + 1) % 3];
      const edge = [from, to].sort().join(' ');
      unmatched.set(edge, (unmatched.get(edge) ?? 0) + (from > to) - (from < to));
    });
  }
  const closed = [...unmatched.values()].every((count) => count === 0);
  return { triangles: triangles.length, box, area, volume: sixVolumes / 6, closed };
}
