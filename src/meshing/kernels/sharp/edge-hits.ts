// Finds where the sources' triangles cut the edges between voxel centres, a slice at a time. A triangle is cut by the
// planes of centres that it spans, and each cut is followed from one grid line to the next.
import { dims, spacing } from '../frame';
import { List, newTable, resize } from '../list';
import { slice } from '../marching-cubes';
import { clamp, least, most, Vector } from '../vector';
import { offerHit } from './exact-crossings';
import { sourceCorner, sourceCorners } from './sources';

/** A line or a plane that passes a triangle within this many voxels meets it, so that none slips between two. */
const TOUCHING = 1e-4;
/** A hit this near to a centre belongs to the edges on both sides, since the solid may have taken the centre either way. */
const AT_CENTRE = 0.02;

/** Linked lists of the triangles that wait for each slice: the first, and the next after each; or −1. */
const firstWaiting = new List<i32>();
const nextWaiting = new List<i32>();
/** The lowest slice that triangles may wait for. Slices without a vertex are left out, but their triangles reach on. */
let lowestWaiting = 0;
let work = 0;

export function startHits(): void {
  firstWaiting.reset(dims[2] + 2, 255);
  resize(nextWaiting, sourceCorners.length / 3);
  lowestWaiting = 0;
}

export function queueTriangles(from: i32, to: i32): void {
  for (let triangle = from; triangle < to; triangle++) {
    const low = least(least(sourceCorner(triangle, 0).z, sourceCorner(triangle, 1).z), sourceCorner(triangle, 2).z);
    queue(triangle, i32(clamp(ceil(low / spacing.z - AT_CENTRE), 0, firstWaiting.length)));
  }
}

function queue(triangle: i32, z: i32): void {
  if (z >= firstWaiting.length) return;
  nextWaiting[triangle] = firstWaiting[z];
  firstWaiting[z] = triangle;
}

/** Offers about so many of the hits on the edges that end in the last slice, and tells whether there are more. */
export function findHits(count: i32): bool {
  for (work = 0; lowestWaiting <= slice && work < count; work++) {
    const triangle = firstWaiting[lowestWaiting];
    if (triangle < 0) {
      lowestWaiting++;
      continue;
    }
    firstWaiting[lowestWaiting] = nextWaiting[triangle];
    if (findOn(triangle)) queue(triangle, slice + 1);
  }
  return lowestWaiting <= slice;
}

/** The triangle at hand; its corners in voxels, with the first once more; and its unit normal in the frame. */
let source = 0;
const points = newTable<Vector>(4);
const normal = new Vector();
/** The ends of its last cut. */
const cut = newTable<Vector>(3);

/** Tells whether the triangle reaches on to the next slice. */
function findOn(triangle: i32): bool {
  source = triangle;
  normal.normalOf(sourceCorner(triangle, 0), sourceCorner(triangle, 1), sourceCorner(triangle, 2));
  if (!(normal.normalize() > 0)) return false;
  for (let i = 0; i < 3; i++) {
    const corner = sourceCorner(triangle, i);
    points[i].set(corner.x / spacing.x, corner.y / spacing.y, corner.z / spacing.z);
  }
  points[3].copy(points[0]);

  // The rows that the triangle reaches between this slice and the one below.
  const z = f64(slice);
  let low = Infinity;
  let high = -Infinity;
  for (let i = 0; i < 3; i++) {
    const p = points[i];
    const q = points[i + 1];
    const rise = q.z - p.z;
    const bottom = z - 1 - AT_CENTRE - p.z;
    const top = z + AT_CENTRE - p.z;
    if (bottom > most(0, rise) || top < least(0, rise)) continue;
    const from = p.y + (rise ? clamp(bottom / rise, 0, 1) : 0) * (q.y - p.y);
    const to = p.y + (rise ? clamp(top / rise, 0, 1) : 1) * (q.y - p.y);
    low = least(low, least(from, to));
    high = most(high, most(from, to));
  }
  for (let y = firstLine(low, 1), last = lastLine(high, 1); y <= last; y++) {
    if (cutAt(1, y) && clipToSlab()) follow(0, 2, y);
  }
  if (cutAt(2, z)) {
    follow(0, 1, 0);
    follow(1, 0, 0);
  }
  return most(most(points[0].z, points[1].z), points[2].z) >= z - AT_CENTRE;
}

/** The first row or column of the grid at or after a place, and the last at or before it. */
function firstLine(place: f64, axis: i32): i32 {
  return i32(clamp(ceil(place - TOUCHING), 0, dims[axis]));
}

function lastLine(place: f64, axis: i32): i32 {
  return i32(clamp(floor(place + TOUCHING), -1, dims[axis] - 1));
}

/** Cuts the triangle with a plane across an axis, and tells whether that gives a segment. */
function cutAt(axis: i32, level: f64): bool {
  let count = 0;
  work++;
  for (let i = 0; i < 3; i++) {
    const here = points[i][axis] - level;
    const there = points[i + 1][axis] - level;
    const isOn = abs(here) <= TOUCHING;
    if (!isOn && (here * there > 0 || abs(there) <= TOUCHING)) continue;
    cut[count++].blend(points[i], points[i + 1], isOn ? 0 : here / (here - there));
  }
  if (count == 1) cut[1].copy(cut[0]);
  return count == 1 || count == 2;
}

/** Shortens the cut to what lies between this slice and the one below, and tells whether any is left. */
function clipToSlab(): bool {
  const bottom = f64(slice) - 1 - AT_CENTRE;
  const top = f64(slice) + AT_CENTRE;
  if (most(cut[0].z, cut[1].z) < bottom || least(cut[0].z, cut[1].z) > top) return false;
  const slope = (cut[1].x - cut[0].x) / (cut[1].z - cut[0].z);
  for (let i = 0; i < 2; i++) {
    const end = cut[i];
    const height = clamp(end.z, bottom, top);
    if (height != end.z) end.x += slope * (height - end.z);
    end.z = height;
  }
  return true;
}

/** Steps along the cut by whole voxels on one axis. There it meets the grid lines along another, which for z are in row `y`. */
function follow(across: i32, axis: i32, y: i32): void {
  // A line that runs within the triangle's plane ends on its neighbours.
  if (abs(normal[axis]) < 1e-6) return;
  const from = cut[0][across];
  const to = cut[1][across];
  for (let line = firstLine(least(from, to), across), last = lastLine(most(from, to), across); line <= last; line++) {
    work++;
    const share = to == from ? 0 : clamp((line - from) / (to - from), 0, 1);
    const place = cut[0][axis] + share * (cut[1][axis] - cut[0][axis]);
    if (axis == 2) offerHit(line, y, 2, place - slice + 1, source, normal);
    else if (place > -2 && place < dims[axis] + 1) {
      for (let start = i32(floor(place - AT_CENTRE)); start <= place + AT_CENTRE; start++) {
        offerHit(axis == 0 ? start : line, axis == 0 ? line : start, axis, place - start, source, normal);
      }
    }
  }
}
