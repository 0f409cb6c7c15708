// Where the edge or the corner of a patch lies: where the source's planes at its vertices meet.
import type { Vec3 } from '../../core/types.js';
import { cross, dot, perAxis } from '../../core/vector.js';
import { hasNormal, NORMAL, VERTEX, type Frame } from '../surface.js';
import type { Sources } from './source.js';

/** A third face is one whose normal has more than this of the direction of the edge between two. */
const CORNER = 0.25;
/** How far from its cube the point of a fan may lie, in voxels. Under 1, it can meet only triangles of the cubes next door. */
const REACH = 0.9;
/** Planes that meet farther than this from the source, in voxels, belong to no edge of it. */
const OFF_SOURCE = 0.25;

/** For the vertices around a patch: its corner if it has one; the nearest point of its edge; and one half as far out. */
export function featurePoints(vertices: Float64Array, rim: number[], sources: Sources, frame: Frame): Vec3[] {
  const middle: Vec3 = [0, 0, 0];
  for (const vertex of rim) for (let a = 0; a < 3; a++) middle[a] += vertices[VERTEX * vertex + a] / rim.length;
  const normals: Vec3[] = [];
  const planes = new Planes();
  let edge: Vec3 = [0, 0, 0];
  for (const vertex of rim) {
    if (!hasNormal(vertices, vertex)) continue;
    const at = VERTEX * vertex;
    const normal: Vec3 = [vertices[at + NORMAL], vertices[at + NORMAL + 1], vertices[at + NORMAL + 2]];
    for (const other of normals) {
      const across = cross(normal, other);
      if (dot(across, across) > dot(edge, edge)) edge = across;
    }
    normals.push(normal);
    let offset = 0;
    for (let a = 0; a < 3; a++) offset += normal[a] * (vertices[at + a] - middle[a]);
    planes.add(normal, offset);
  }

  const points: Vec3[] = [];
  const tryMeeting = () => {
    const move = planes.meet();
    const point: Vec3 = [middle[0] + move[0], middle[1] + move[1], middle[2] + move[2]];
    if (!isInReach(point, middle, frame)) return;
    if (sources.fromGridEdge(point[0], point[1], point[2]) < frame.clearance) return void points.push(point);
    if (sources.project(point[0], point[1], point[2]) > OFF_SOURCE) return;
    const onSource: Vec3 = [sources.point[0], sources.point[1], sources.point[2]];
    if (isInReach(onSource, middle, frame)) points.push(onSource);
  };
  const length = Math.sqrt(dot(edge, edge));
  const along: Vec3 = [edge[0] / length, edge[1] / length, edge[2] / length];
  if (normals.some((normal) => Math.abs(dot(normal, along)) > CORNER)) tryMeeting();
  planes.add(along, 0);
  tryMeeting();
  const last = points.at(-1);
  if (last) points.push(perAxis((a) => (last[a] + middle[a]) / 2));
  return points;
}

/** Whether a point is near the cube that holds another, and within the grid. */
function isInReach(point: Vec3, inCube: Vec3, { spacing, dims }: Frame): boolean {
  for (let a = 0; a < 3; a++) {
    const place = point[a] / spacing[a];
    if (!(Math.abs(place - Math.floor(inCube[a] / spacing[a]) - 0.5) <= 0.5 + REACH)) return false;
    if (place < -0.51 || place > dims[a] - 0.49) return false;
  }
  return true;
}

/** The normal equations for the point with the least sum of squared distances to some planes. */
class Planes {
  readonly #matrix = [0, 0, 0, 0, 0, 0, 0, 0, 0];
  readonly #target = [0, 0, 0];

  /** The plane of the points p with normal · p = offset. */
  add(normal: Vec3, offset: number): void {
    for (let a = 0; a < 3; a++) {
      for (let b = 0; b < 3; b++) this.#matrix[3 * a + b] += normal[a] * normal[b];
      this.#target[a] += normal[a] * offset;
    }
  }

  /** By Cramer's rule. It is no number, or far off, if the planes do not fix a point. */
  meet(): Vec3 {
    const m = this.#matrix;
    const t = this.#target;
    const [xx, xy, xz] = [m[4] * m[8] - m[5] * m[5], m[2] * m[5] - m[1] * m[8], m[1] * m[5] - m[2] * m[4]];
    const [yy, yz, zz] = [m[0] * m[8] - m[2] * m[2], m[1] * m[2] - m[0] * m[5], m[0] * m[4] - m[1] * m[1]];
    const determinant = m[0] * xx + m[1] * xy + m[2] * xz;
    return [
      (xx * t[0] + xy * t[1] + xz * t[2]) / determinant,
      (xy * t[0] + yy * t[1] + yz * t[2]) / determinant,
      (xz * t[0] + yz * t[1] + zz * t[2]) / determinant,
    ];
  }
}
