/** Sets each normal to the area-weighted mean of its triangles'. A vertex with no area around it keeps its own. */
export function smoothNormals(positions: Float32Array, indices: Uint32Array, normals: Float32Array): void {
  const sums = new Float64Array(positions.length);
  for (let at = 0; at < indices.length; at += 3) {
    const [a, b, c] = [indices[at] * 3, indices[at + 1] * 3, indices[at + 2] * 3];
    for (let axis = 0; axis < 3; axis++) {
      const [u, v] = [(axis + 1) % 3, (axis + 2) % 3];
      const cross =
        (positions[b + u] - positions[a + u]) * (positions[c + v] - positions[a + v]) -
        (positions[b + v] - positions[a + v]) * (positions[c + u] - positions[a + u]);
      sums[a + axis] += cross;
      sums[b + axis] += cross;
      sums[c + axis] += cross;
    }
  }
  for (let at = 0; at < sums.length; at += 3) {
    const length = Math.hypot(sums[at], sums[at + 1], sums[at + 2]);
    if (length) for (let axis = 0; axis < 3; axis++) normals[at + axis] = sums[at + axis] / length;
  }
}
