// Geometry far from the grid is cut at the faces of a guard box, and the outer pieces are pressed flat onto them. That
// bounds all coordinates, and every ray through the grid keeps its crossings.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import { Polygon, Soup } from '../geometry/polygon.js';
import { GUARD, HALF_VOXEL, VOXEL_STEPS } from './lattice-units.js';
import type { Lattice } from './lattice.js';

const press = (value: number) => Math.max(-GUARD, Math.min(GUARD, value));
const beyond = (value: number) => (value > GUARD ? 1 : value < -GUARD ? -1 : 0);

/** Triangles that would need cutting are dropped if no ray through a grid of `dims` can meet them. */
export async function cutAtGuard(far: Float64Array, indices: Uint32Array, dims: Vec3, task: Task): Promise<Lattice> {
  const kept = new Uint32Array(indices.length);
  let keptLength = 0;
  const soup = new Soup();
  await task.inSteps(indices.length, 3 << 8, (from, to) => {
    for (let i = from; i < to; i += 3) {
      const [a, b, c] = [indices[i] * 3, indices[i + 1] * 3, indices[i + 2] * 3];
      if (crossesGuard(far, a, b, c)) {
        if (passesBy(far, a, b, c, 0, dims) && passesBy(far, a, b, c, 1, dims) && passesBy(far, a, b, c, 2, dims))
          continue;
        const triangle = new Polygon();
        triangle.setToTriangle(far, indices, i / 3);
        for (const polygon of cutAtFaces(triangle)) soup.add(polygon);
      } else {
        for (let corner = i; corner < i + 3; corner++) kept[keptLength++] = indices[corner];
      }
    }
  });

  const pieces = soup.triangles.positions;
  const points = new Int32Array(far.length + pieces.length);
  await task.inSteps(points.length, 1 << 20, (from, to) => {
    for (let i = from; i < to; i++) points[i] = press(i < far.length ? far[i] : Math.round(pieces[i - far.length]));
  });
  const joined = new Uint32Array(keptLength + pieces.length / 3);
  joined.set(kept.subarray(0, keptLength));
  for (let i = keptLength; i < joined.length; i++) joined[i] = far.length / 3 + i - keptLength;
  return { points, indices: joined };
}

function crossesGuard(far: Float64Array, a: number, b: number, c: number): boolean {
  for (let axis = 0; axis < 3; axis++) {
    const side = beyond(far[a + axis]);
    if (beyond(far[b + axis]) !== side || beyond(far[c + axis]) !== side) return true;
  }
  return false;
}

/** Whether, seen along one axis, a triangle's box or one of its edges parts it from the grid by a safe margin. */
function passesBy(far: Float64Array, a: number, b: number, c: number, axis: number, dims: Vec3): boolean {
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  const isApart = (alongU: number, alongV: number) => {
    const place = (corner: number) => alongU * far[corner + u] + alongV * far[corner + v];
    const middle = HALF_VOXEL * (alongU * dims[u] + alongV * dims[v]);
    const half = HALF_VOXEL * (Math.abs(alongU) * dims[u] + Math.abs(alongV) * dims[v]);
    const reach = half + (Math.abs(alongU) + Math.abs(alongV)) * margin;
    return (
      Math.min(place(a), place(b), place(c)) > middle + reach || Math.max(place(a), place(b), place(c)) < middle - reach
    );
  };
  const size = (corner: number) => Math.abs(far[corner + u]) + Math.abs(far[corner + v]);
  // A voxel for the rounding of new corners, and far more than float64 loses in cutting.
  const margin = VOXEL_STEPS + 2 ** -40 * (size(a) + size(b) + size(c));
  const isApartAcross = (p: number, q: number) => isApart(far[q + v] - far[p + v], far[p + u] - far[q + u]);
  return isApartAcross(a, b) || isApartAcross(b, c) || isApartAcross(c, a) || isApart(1, 0) || isApart(0, 1);
}

/** The parts of a polygon that each lie on one side of every face. */
function cutAtFaces(whole: Polygon): Polygon[] {
  let polygons = [whole];
  for (const axis of [0, 1, 2]) {
    for (const face of [-GUARD, GUARD]) {
      polygons = polygons.flatMap((polygon) => {
        if (polygon.highest(axis) <= face || polygon.lowest(axis) >= face) return polygon;
        const [below, above] = [new Polygon(), new Polygon()];
        polygon.splitOnAxis(axis, face, below, above);
        return [below, above];
      });
    }
  }
  return polygons;
}
