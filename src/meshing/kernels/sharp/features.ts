// Finds the patches of marching cubes that an edge or a corner of the source runs through.
import { crossings } from '../crossings';
import { List, newTable } from '../list';
import { centreOf, corners, nextSide } from '../surface';
import { patchSizes } from '../workpiece';

/** Normals whose cosine is under this, 20°, lie on two faces. A blunter edge is cut off by less than a tenth of a voxel. */
const CREASE: f32 = 0.94;
/** The cosine of half that angle. */
export const HALF_CREASE: f32 = (CREASE + 3) / 4;

/** A patch with an edge or a corner. */
@unmanaged
export class Feature {
  /** Its triangles. */
  first: i32 = 0;
  size: i32 = 0;
  /** Its part of `rims`. */
  rimStart: i32 = 0;
  rimEnd: i32 = 0;
  /** Its part of `fanPoints` that has not been tried yet. */
  nextPoint: i32 = 0;
  pointsEnd: i32 = 0;
}

export const features = new List<Feature>();
/** The vertices around each feature, counter-clockwise. */
export const rims = new List<i32>();

/** Looks at those of some triangles that start a patch up to a height. No patch is looked at twice. */
export function findFeatures(from: i32, to: i32, height: f64): void {
  for (let first = from; first < to; first++) {
    const size: i32 = patchSizes[first];
    if (size == 0 || centreOf(first, 2) > height) continue;
    patchSizes[first] = 0;
    if (!isCreased(3 * first, 3 * (first + size))) continue;
    const feature = features.add();
    feature.first = first;
    feature.size = size;
    feature.rimStart = rims.length;
    addRim(3 * first, 3 * (first + size));
    feature.rimEnd = rims.length;
  }
}

/** Whether two of some corners lie on different faces. */
function isCreased(from: i32, to: i32): bool {
  // Mostly all normals are within half that angle of the first.
  const first = crossings[corners[from]];
  let corner = from + 1;
  while (corner < to && first.cosineTo(crossings[corners[corner]]) > HALF_CREASE) corner++;
  for (; corner < to; corner++) {
    const own = crossings[corners[corner]];
    for (let before = from; before < corner && own.hasNormal; before++) {
      const other = crossings[corners[before]];
      if (own.cosineTo(other) < CREASE && other.hasNormal) return true;
    }
  }
  return false;
}

/** A cube has 12 edges, so no loop has more sides. */
const outerSides = newTable<i32>(12);

/** The loop of the sides that only one of a patch's triangles has. */
function addRim(from: i32, to: i32): void {
  let count = 0;
  for (let side = from; side < to; side++) {
    let other = from;
    while (other < to && (corners[other] != corners[nextSide(side)] || corners[nextSide(other)] != corners[side]))
      other++;
    if (other == to) outerSides[count++] = side;
  }
  for (let i = 0, vertex = corners[outerSides[0]]; i < count; i++) {
    rims.push(vertex);
    let next = 0;
    while (corners[outerSides[next]] != vertex) next++;
    vertex = corners[nextSide(outerSides[next])];
  }
}
