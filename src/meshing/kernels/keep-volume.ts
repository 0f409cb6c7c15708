// The passes by which a mask's mesh gets the volume of its voxels. ../keep-volume.ts has the method, and their order.
import { crossings, setShare, shareOf } from './crossings';
import { caseOf, middleOfEdge, patches } from './cube-cases';
import { spacing } from './frame';
import { List, newTable } from './list';
import { centreOf, corners, normalOf, vertexAt, vertices } from './surface';
import { clamp, least, Vector } from './vector';

/** The share of its edge that a vertex stays away from both centres. A lone voxel needs 0.09 to have its volume. */
const MARGIN = 0.06;

/** For each set of inside corners, the volume in voxels that its cube lacks while all vertices are halfway along their edges. */
const deficits = newTable<f64>(256);
const hasDeficit = newTable<bool>(256);

/** By the divergence theorem: the columns under the cube's triangles, and under the solid part of its top face. */
function volumeInCube(inside: i32): f64 {
  const top = inside >> 4;
  const count = popcnt(top);
  const isHalf = count == 2 && top != 6 && top != 9;
  let volume = isHalf ? 0.5 : count <= 2 ? count / 8.0 : 1 - (4 - count) / 8.0;
  for (let at = caseOf(inside, 0), length: i32; (length = patches[at++]);) {
    for (const end = at + 3 * (length - 2); at < end; at += 3) {
      for (let i = 0; i < 3; i++) {
        for (let axis = 0; axis < 3; axis++) points[i][axis] = middleOfEdge(patches[at + i], axis);
      }
      normal.normalOf(points[0], points[1], points[2]);
      volume += (normal.z * (points[0].z + points[1].z + points[2].z)) / 6;
    }
  }
  return volume;
}

const points = newTable<Vector>(3);
const normal = new Vector();

/** Shares what a cube lacks among the corners of its triangles, which are the last ones. */
export function noteDebt(inside: i32, firstCorner: i32): void {
  if (!hasDeficit[inside]) deficits[inside] = popcnt(inside) / 8.0 - volumeInCube(inside);
  hasDeficit[inside] = true;
  const share = (deficits[inside] * spacing.x * spacing.y * spacing.z) / (corners.length - firstCorner);
  for (let corner = firstCorner; corner < corners.length; corner++) vertexAt(corner).debt += share;
}

/** The vector is the vertex's last move. */
@unmanaged
class Payer extends Vector {
  /** The volume that it adds by moving along its whole edge, and its area; or zeros if it cannot move. */
  rate: f64 = 0;
  area: f64 = 0;
  /** The area that it spreads its debt over, and the debt for each unit of that. */
  around: f64 = 0;
  offer: f64 = 0;
}

const payers = new List<Payer>();
/** For each vertex, the volume that it adds for each unit that it moves. */
const gradients = new List<Vector>();

export function startRepaying(): void {
  payers.reset(vertices.length);
  gradients.reset(vertices.length);
}

/** What smoothing has done so far is the move from halfway along each edge. */
export function noteSmoothing(from: i32, to: i32): void {
  for (let vertex = from; vertex < to; vertex++) {
    const crossing = crossings[vertex];
    payers[vertex][crossing.axis] = f64(crossing.step) * (shareOf(vertex) - 0.5) * spacing[crossing.axis];
  }
}

/** Takes from the debts of the corners the volume that each triangle above a height has swept in their last moves. */
export function bookMoves(from: i32, to: i32, height: f64): void {
  const change = points[0];
  const e = points[1];
  const f = points[2];
  for (let triangle = from; triangle < to; triangle++) {
    if (centreOf(triangle, 2) <= height) continue;
    const a = payers[corners[3 * triangle]];
    const b = payers[corners[3 * triangle + 1]];
    const c = payers[corners[3 * triangle + 2]];
    const first = vertexAt(3 * triangle);
    const second = vertexAt(3 * triangle + 1);
    const third = vertexAt(3 * triangle + 2);
    // The normal's mean over the move: that of the sides halfway through it, and a twelfth of that of their changes.
    change.normalOf(a, b, c);
    e.between(first, second).add(b, -0.5).add(a, 0.5);
    f.between(first, third).add(c, -0.5).add(a, 0.5);
    normal.cross(e, f).add(change, 1.0 / 12);
    first.debt -= normal.dot(a) / 6;
    second.debt -= normal.dot(b) / 6;
    third.debt -= normal.dot(c) / 6;
  }
}

/** Adds a third of each triangle's vector area to its corners. */
export function addGradients(from: i32, to: i32): void {
  for (let triangle = from; triangle < to; triangle++) {
    normalOf(triangle, normal);
    for (let i = 0; i < 3; i++) gradients[corners[3 * triangle + i]].add(normal, 1.0 / 6);
  }
}

/** To move the surface by h along its normal, a vertex goes h / cos along its edge, and adds h × its area. */
export function findRates(from: i32, to: i32, top: f64): void {
  for (let vertex = from; vertex < to; vertex++) {
    const own = vertices[vertex];
    const crossing = crossings[vertex];
    const gradient = gradients[vertex];
    const outward = f64(crossing.step) * gradient[crossing.axis];
    const room = own.debt < 0 ? shareOf(vertex) : 1 - shareOf(vertex);
    const canMove = own.z < top && own.seam == 0 && outward > 0 && room > 1.01 * MARGIN;
    payers[vertex].rate = canMove ? outward * spacing[crossing.axis] : 0;
    payers[vertex].area = canMove ? least(sqrt(gradient.dot(gradient)), 2 * outward) : 0;
    payers[vertex].around = 0;
    gradient.set(0, 0, 0);
  }
}

/** Spreading hands each debt to the corners of the vertex's triangles, by their areas. This sums those for each vertex. */
export function sumAreas(from: i32, to: i32): void {
  for (let corner = 3 * from; corner < 3 * to; corner += 3) {
    const area = payers[corners[corner]].area + payers[corners[corner + 1]].area + payers[corners[corner + 2]].area;
    for (let i = 0; i < 3; i++) payers[corners[corner + i]].around += area;
  }
}

export function offerDebts(from: i32, to: i32): void {
  for (let vertex = from; vertex < to; vertex++) {
    const payer = payers[vertex];
    payer.offer = payer.around == 0 ? 0 : vertices[vertex].debt / payer.around;
    if (payer.around != 0) vertices[vertex].debt = 0;
  }
}

export function takeDebts(from: i32, to: i32): void {
  for (let corner = 3 * from; corner < 3 * to; corner += 3) {
    const depth = payers[corners[corner]].offer + payers[corners[corner + 1]].offer + payers[corners[corner + 2]].offer;
    for (let i = 0; i < 3; i++) vertexAt(corner + i).debt += depth * payers[corners[corner + i]].area;
  }
}

/** Moves each vertex along its edge by what would repay its debt. */
export function moveByDebts(from: i32, to: i32): void {
  for (let vertex = from; vertex < to; vertex++) {
    const own = vertices[vertex];
    const payer = payers[vertex];
    const axis = crossings[vertex].axis;
    const before = own[axis];
    if (payer.rate > 0) setShare(vertex, clamp(shareOf(vertex) + own.debt / payer.rate, MARGIN, 1 - MARGIN));
    payer[axis] = own[axis] - before;
  }
}
