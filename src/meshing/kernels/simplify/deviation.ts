// How far a collapse moves the surface. Seen along the fan's axis, the old fan and the new one are two height fields over
// one polygon. They differ most where a vertex or two edges lie over each other.
import { newTable } from '../list';
import { vertices } from '../surface';
import { least, most, squared, Vector } from '../vector';
import { apexPlace, axis, centre, hasNewEdgeTo, keeps, MAX_RING, ring, size } from './fan';
import { colorWeight } from './limits';

/** For each of `ring`, from the centre: two coordinates across the axis, and the height along it. */
const seen = newTable<Vector>(MAX_RING + 1);
/** The same for its colour, as lengths. */
const tints = newTable<Vector>(MAX_RING + 1);

/** Writes the way from one vertex's colour to another's, as lengths. */
export function colorBetween(from: i32, to: i32, into: Vector): Vector {
  const first = i32(vertices[from].color);
  const second = i32(vertices[to].color);
  for (let k = 0; k < 3; k++) into[k] = colorWeight * (((second >> (8 * k)) & 255) - ((first >> (8 * k)) & 255));
  return into;
}

export function largestChannel(tint: Vector): f64 {
  return most(abs(tint.x), most(abs(tint.y), abs(tint.z)));
}

const tint = new Vector();

/** After `canCollapse`: no point of either fan is farther than this from the other, in place or in colour. */
export function deviation(): f64 {
  project();
  const a = seen[apexPlace];
  let farthest: f64 = 0;
  // The new triangle that the centre is deepest in, and the weights of its corners there.
  let deepest = -Infinity;
  let holder = 0;
  let weightB: f64 = 0;
  let weightC: f64 = 0;
  for (let i = 0; i < size; i++) {
    if (!keeps(i)) continue;
    const facingA = turn(seen[i], seen[i + 1]);
    const facingB = turn(seen[i + 1], a);
    const facingC = turn(a, seen[i]);
    const scale = 1 / (facingA + facingB + facingC);
    const depth = least(facingA, least(facingB, facingC)) * scale;
    if (depth > deepest) {
      deepest = depth;
      holder = i;
      weightB = facingB * scale;
      weightC = facingC * scale;
    }
    if (hasNewEdgeTo(i)) farthest = most(farthest, deviationOfEdgeTo(i));
  }
  const weightA = 1 - weightB - weightC;
  farthest = most(farthest, abs(a.z * weightA + seen[holder].z * weightB + seen[holder + 1].z * weightC));
  if (!colorWeight) return farthest;
  tint
    .copy(tints[apexPlace])
    .scale(weightA)
    .add(tints[holder], weightB)
    .add(tints[holder + 1], weightC);
  return most(farthest, largestChannel(tint));
}

/** Where a new edge passes over the old spokes. */
function deviationOfEdgeTo(place: i32): f64 {
  const a = seen[apexPlace];
  const b = seen[place];
  let farthest: f64 = 0;
  for (let i = 0; i < size; i++) {
    const spoke = seen[i];
    const before = turn(a, spoke);
    const after = turn(b, spoke);
    if (before * after >= 0) continue;
    const share = before / (before - after);
    const x = a.x + share * (b.x - a.x);
    const y = a.y + share * (b.y - a.y);
    const along = (x * spoke.x + y * spoke.y) / (squared(spoke.x) + squared(spoke.y));
    if (along < 0 || along > 1) continue;
    farthest = most(farthest, abs(a.z + share * (b.z - a.z) - along * spoke.z));
    if (!colorWeight) continue;
    farthest = most(farthest, largestChannel(tint.blend(tints[apexPlace], tints[place], share).add(tints[i], -along)));
  }
  return farthest;
}

const across = newTable<Vector>(2);

function project(): void {
  // Two directions across the axis, by Duff and others' formula (2017).
  const sign: f64 = axis.z < 0 ? -1 : 1;
  const a = -1 / (sign + axis.z);
  const b = axis.x * axis.y * a;
  const u = across[0].set(1 + sign * squared(axis.x) * a, sign * b, -sign * axis.x);
  const v = across[1].set(b, sign + squared(axis.y) * a, -axis.y);
  for (let i = 0; i <= size; i++) {
    const spoke = ring[i];
    seen[i].set(spoke.dot(u), spoke.dot(v), spoke.dot(axis));
    if (colorWeight) colorBetween(centre, spoke.vertex, tints[i]);
  }
}

/** Twice the signed area of the triangle from the centre to two points, seen along the axis. */
function turn(a: Vector, b: Vector): f64 {
  return a.x * b.y - a.y * b.x;
}
