// Moves the vertices of marching cubes, along their edges, from where the distances put them onto the source, and gives
// them its normals. A source has faces that are buried, or that were cut away, so each hit must agree with the distances.
import { crossings, setShare } from '../crossings';
import { distanceAt } from '../field';
import { dims, spacing } from '../frame';
import { isSkin } from '../host';
import { List, resize } from '../list';
import { slice, vertexOn } from '../marching-cubes';
import { vertices } from '../surface';
import { Vector } from '../vector';

/** What rounding may add to a distance, in voxels. */
const SLACK = 0.03;

let firstVertex = 0;
let hasSkin = false;
/** For each vertex of the slice, how badly its best hit so far agrees with the distances. */
const misfits = new List<f64>();

/** The vertices from `first` on are those of the last slice. */
export function startRefining(first: i32, mayBeSkin: bool): void {
  firstVertex = first;
  hasSkin = mayBeSkin;
  resize(misfits, vertices.length - first);
  for (let i = 0; i < misfits.length; i++) misfits[i] = Infinity;
}

/** A triangle with this unit normal cuts the edge from a centre to the next, which ends in the last slice, at a share of it. */
export function offerHit(x: i32, y: i32, axis: i32, along: f64, source: i32, normal: Vector): void {
  const vertex = vertexOn(x, y, axis);
  if (vertex < 0) return;
  const crossing = crossings[vertex];
  const rises = crossing.step > 0;
  const startZ = slice - i32(axis == 2);
  const endX = x + i32(axis == 0);
  const endY = y + i32(axis == 1);
  const start = distanceAt(x, y, startZ);
  const end = distanceAt(endX, endY, slice);
  const depth = -select(start, end, rises);
  const height = select(end, start, rises);
  const share = select(along, 1 - along, rises);
  const length = spacing[axis];
  // No point of the surface is nearer to a centre than its distance.
  if (depth > share * length + SLACK || height > (1 - share) * length + SLACK) return;
  const slope = abs(normal[axis]) * length;
  const misfit = abs(depth - share * slope) + (isNaN(height) ? 0 : abs(height - (1 - share) * slope));
  if (!(misfit < misfits[vertex - firstVertex])) return;
  if (hasSkin && (rises ? isSkin(x, y, startZ) : isSkin(endX, endY, slice))) return;
  misfits[vertex - firstVertex] = misfit;

  // The grid's border closes a solid that goes on beyond it.
  if (isNaN(height) && share > 0.5 + SLACK) return cutOff(vertex);
  setShare(vertex, share);
  crossing.source = source;
  crossing.setNormal(normal, normal[axis] > 0 == rises ? 1 : -1);
}

function cutOff(vertex: i32): void {
  setShare(vertex, 0.5);
  crossings[vertex].faceOutward();
}

/** An edge that leaves the grid and meets no source is within the solid up to the border, whatever the distances say. */
export function closeAtBorder(): void {
  for (let vertex = firstVertex; vertex < vertices.length; vertex++) {
    if (misfits[vertex - firstVertex] < Infinity) continue;
    const crossing = crossings[vertex];
    if (u32(i32(crossing.insideEnd) + crossing.step) >= u32(dims[crossing.axis])) cutOff(vertex);
  }
}
