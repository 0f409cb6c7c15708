import { hasColor, surfaceColor } from '../color/surface.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Task } from '../core/task.js';
import type { Volume } from '../volume/volume.js';
import { meshLightOf, sheenOf } from './lighting.js';
import { type Samples, setColor } from './samples.js';
import type { RenderPlan } from './render-plan.js';

/** Rasterizes a mesh into the samples, lit by its normals, or flat where it has none. mesh.glsl is its twin. */
export async function sampleTriangles(
  mesh: IndexedMesh,
  volume: Volume,
  plan: RenderPlan,
  { depths, colors }: Samples,
  task: Task,
): Promise<void> {
  const [width, height] = plan.size;
  const colorAt = hasColor(mesh) ? surfaceColor(mesh) : () => plan.plain;
  const corners = new Float64Array(9);
  const facings = new Float64Array(9);
  let work = 0;

  for (let triangle = 0; triangle < mesh.indices.length / 3; triangle++) {
    placeCorners(mesh, triangle, volume, plan, corners);
    const [x, y, z, ex, ey, ez, fx, fy, fz] = corners;
    const area = ex * fy - ey * fx;
    // The triangle's own normal, on the viewer's side.
    const toViewer = area > 0 ? -1 : 1;
    const [px, py, pz] = [toViewer * (ey * fz - ez * fy), toViewer * (ez * fx - ex * fz), toViewer * area];
    turnNormals(mesh, triangle, plan, facings);
    const left = Math.max(0, Math.round(x + Math.min(0, ex, fx)));
    const right = Math.min(width, x + Math.max(0, ex, fx));
    const bottom = Math.min(height, y + Math.max(0, ey, fy));
    for (let row = Math.max(0, Math.round(y + Math.min(0, ey, fy))); row < bottom; row++) {
      for (let column = left; column < right; column++, work++) {
        const u = ((column + 0.5 - x) * fy - (row + 0.5 - y) * fx) / area;
        const v = ((row + 0.5 - y) * ex - (column + 0.5 - x) * ey) / area;
        const depth = z + u * ez + v * fz;
        const at = row * width + column;
        if (!(u >= 0 && v >= 0 && u + v <= 1 && depth < depths[at])) continue;
        depths[at] = depth;
        let nx = facings[0] + u * facings[3] + v * facings[6];
        let ny = facings[1] + u * facings[4] + v * facings[7];
        let nz = facings[2] + u * facings[5] + v * facings[8];
        const side = nx * px + ny * py + nz * pz;
        if (side === 0) [nx, ny, nz] = [px, py, pz];
        else if (side < 0) [nx, ny, nz] = [-nx, -ny, -nz];
        nz = Math.min(nz, -1e-6);
        const length = Math.sqrt(nx * nx + ny * ny + nz * nz);
        [nx, ny, nz] = [nx / length, ny / length, nz / length];
        setColor(colors, at, colorAt(triangle, u, v), meshLightOf(nx, ny, nz));
        const sheen = sheenOf(nx, ny, nz);
        for (let k = at * 4; k < at * 4 + 3; k++) colors[k] += sheen * (255 - colors[k]);
      }
    }
    if (++work < 1 << 14) continue;
    work = 0;
    await task.pause();
  }
}

/** Writes a triangle's first corner in the picture, then its other two as seen from the first. */
function placeCorners(
  mesh: IndexedMesh,
  triangle: number,
  volume: Volume,
  plan: RenderPlan,
  corners: Float64Array,
): void {
  corners.fill(0);
  for (let i = 0; i < 9; i += 3) {
    const vertex = mesh.indices[triangle * 3 + i / 3] * 3;
    for (let a = 0; a < 3; a++) {
      const inVoxels = (mesh.positions[vertex + a] - volume.origin[a]) / volume.voxelSize[a];
      for (let k = 0; k < 3; k++) corners[i + k] += (inVoxels - plan.corner[a]) * plan.voxel[a] * plan.axes[k][a];
    }
  }
  for (let i = 3; i < 9; i++) corners[i] -= corners[i % 3];
}

/** Writes the normals of a triangle's corners in the picture's axes, as `placeCorners` does their places. */
function turnNormals(
  { indices, normals }: IndexedMesh,
  triangle: number,
  plan: RenderPlan,
  facings: Float64Array,
): void {
  facings.fill(0);
  for (let i = 0; normals && i < 9; i += 3) {
    const vertex = indices[triangle * 3 + i / 3] * 3;
    for (let a = 0; a < 3; a++) for (let k = 0; k < 3; k++) facings[i + k] += normals[vertex + a] * plan.axes[k][a];
  }
  for (let i = 3; i < 9; i++) facings[i] -= facings[i % 3];
}
