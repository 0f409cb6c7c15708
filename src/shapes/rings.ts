// The construction that all shapes share: rings around the y axis, from the top down, joined by quads.
import type { IndexedMesh } from '../mesh/mesh.js';

export const TURN = 2 * Math.PI;
/** An angle this near to a pole or a whole turn counts as one, so that a rounded π still closes a shape. */
export const ANGLE_SLACK = 1e-6;

/** A stretch of the outline that is turned around the axis. Normals are smooth along it. */
export interface Band {
  /** Rows of quads. There is one more ring than that. */
  rows: number;
  /** A ring of radius 0 is a pole, and can only be the first or the last. */
  ring(index: number): Ring;
}

export interface Ring {
  radius: number;
  y: number;
  /** The unit normal's parts away from the axis and along it. */
  normal: [out: number, up: number];
  v: number;
}

export function isWholeTurn([from, to]: [number, number]): boolean {
  return to - from > TURN - ANGLE_SLACK;
}

/** Two a quad, but one where the quad touches a pole. */
export function countTriangles(bands: Band[], segments: number): number {
  const halves = ({ rows, ring }: Band) => 2 * rows - Number(!ring(0).radius) - Number(!ring(rows).radius);
  return segments * bands.reduce((sum, band) => sum + halves(band), 0);
}

/** Writes a band's triangles into `indices` from `at`, and returns where they end. */
export function joinRings(
  band: Band,
  segments: number,
  vertex: (ring: number, step: number) => number,
  indices: Uint32Array,
  at = 0,
): number {
  const add = (a: number, b: number, c: number) => {
    indices[at++] = a;
    indices[at++] = b;
    indices[at++] = c;
  };
  for (let row = 0; row < band.rows; row++) {
    const [above, below] = [band.ring(row).radius, band.ring(row + 1).radius];
    for (let step = 0; step < segments; step++) {
      const [first, opposite] = [vertex(row, step), vertex(row + 1, step + 1)];
      if (below) add(first, vertex(row + 1, step), opposite);
      if (above) add(first, opposite, vertex(row, step + 1));
    }
  }
  return at;
}

/** Turns bands around the axis. Every ring has `segments + 1` vertices, so that u can differ at the seam and the poles. */
export function revolve(bands: Band[], segments: number, longitude: [number, number] = [0, TURN]): IndexedMesh {
  const width = segments + 1;
  const vertices = width * bands.reduce((sum, band) => sum + band.rows + 1, 0);
  const positions = new Float32Array(vertices * 3);
  const normals = new Float32Array(vertices * 3);
  const uvs = new Float32Array(vertices * 2);
  const indices = new Uint32Array(countTriangles(bands, segments) * 3);
  const angle = (step: number) => longitude[0] + ((longitude[1] - longitude[0]) * step) / segments;
  const seam = isWholeTurn(longitude) ? segments : -1;
  let [next, joined] = [0, 0];
  for (const band of bands) {
    const first = next;
    joined = joinRings(band, segments, (ring, step) => first + ring * width + step, indices, joined);
    for (let index = 0; index <= band.rows; index++) {
      const { radius, y, normal, v } = band.ring(index);
      for (let step = 0; step <= segments; step++, next++) {
        const p = angle(step === seam ? 0 : step);
        positions.set(onRing(radius, y, p), next * 3);
        normals.set(onRing(normal[0], normal[1], p), next * 3);
        uvs.set([angle(step) / TURN, v], next * 2);
      }
    }
  }
  return finish({ positions, indices, normals, uvs });
}

/** Adding 0 turns −0 into 0, which keeps a pole's duplicates equal to the bit. */
export function onRing(radius: number, y: number, p: number): [number, number, number] {
  return [radius * Math.sin(p) + 0, y, radius * Math.cos(p) + 0];
}

/** Adds what every shape has: Y up, and the cube [-1, 1]³ as its bounds if it lies inside. */
export function finish(mesh: IndexedMesh): IndexedMesh {
  const inside = mesh.positions.every((value) => Math.abs(value) <= 1);
  return { ...mesh, up: 'y', ...(inside && { bounds: [-1, -1, -1, 1, 1, 1] }) };
}
