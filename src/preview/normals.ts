// Normals for drawing a mesh that has none: smooth across gentle folds, and sharp at creases.
import { hash3 } from '../core/hash.js';
import type { Task } from '../core/task.js';
import type { IndexedMesh } from '../mesh/mesh.js';

/** Faces that meet at under 35° are one curved surface. So a cylinder of 12 sides is round, and a chamfer stays sharp. */
const CREASE_COSINE = Math.cos((35 * Math.PI) / 180);
/** More faces than this around a point are the tip of a cone or the hub of a fan, and each keeps its own normal. */
const MOST_FACES = 64;
/** Past this, facets are smaller than pixels, and the memory is better spared. */
const MOST_TRIANGLES = 2 ** 21;
const STEP = 1 << 14;

/** The mesh itself if it has normals, and else a copy whose vertices are split along the creases. */
export async function withNormals(mesh: IndexedMesh, task: Task): Promise<IndexedMesh> {
  if (mesh.normals || mesh.indices.length / 3 > MOST_TRIANGLES) return mesh;
  const { faceNormals, weights } = await measureFaces(mesh, task);
  const { heads, next } = await chainCorners(mesh, task);
  const indices = new Uint32Array(mesh.indices.length);
  const normals = new Float32Array(indices.length * 3);
  /** The vertex of `mesh` that each new one is a copy of. */
  const sources = new Uint32Array(indices.length);
  const isPlain = !mesh.colors && !mesh.uvs;
  const around = new Uint32Array(indices.length);
  let count = 0;

  /** Writes the normal of a corner as that of the next new vertex. A face may be wound either way. */
  function sumNormal(corner: number, faces: number): void {
    const own = corner - (corner % 3);
    let [x, y, z] = [0, 0, 0];
    for (let i = 0; i < faces; i++) {
      const other = around[i] - (around[i] % 3);
      const cosine =
        faceNormals[own] * faceNormals[other] +
        faceNormals[own + 1] * faceNormals[other + 1] +
        faceNormals[own + 2] * faceNormals[other + 2];
      if (Math.abs(cosine) < CREASE_COSINE) continue;
      const weight = Math.sign(cosine) * weights[around[i]];
      x += weight * faceNormals[other];
      y += weight * faceNormals[other + 1];
      z += weight * faceNormals[other + 2];
    }
    const length = Math.sqrt(x * x + y * y + z * z);
    normals[3 * count] = length ? x / length : faceNormals[own];
    normals[3 * count + 1] = length ? y / length : faceNormals[own + 1];
    normals[3 * count + 2] = length ? z / length : faceNormals[own + 2];
  }

  const isTwin = (vertex: number) =>
    (isPlain || sources[vertex] === sources[count]) &&
    normals[3 * vertex] === normals[3 * count] &&
    normals[3 * vertex + 1] === normals[3 * count + 1] &&
    normals[3 * vertex + 2] === normals[3 * count + 2];

  await task.inSteps(heads.length, STEP, (from, to) => {
    for (let point = from; point < to; point++) {
      let faces = 0;
      for (let link = heads[point]; link !== 0; link = next[link - 1]) around[faces++] = link - 1;
      const firstHere = count;
      for (let i = 0; i < faces; i++) {
        sumNormal(around[i], faces > MOST_FACES ? 0 : faces);
        sources[count] = mesh.indices[around[i]];
        let vertex = Math.max(firstHere, count - MOST_FACES);
        while (vertex < count && !isTwin(vertex)) vertex++;
        indices[around[i]] = vertex;
        if (vertex === count) count++;
      }
    }
  });

  const copy = <Values extends Float32Array | Float64Array>(values: Values, width: number) => {
    const copied = new (values.constructor as new (length: number) => Values)(count * width);
    for (let i = 0; i < count; i++)
      for (let k = 0; k < width; k++) copied[i * width + k] = values[sources[i] * width + k];
    return copied;
  };
  const { positions, colors, uvs } = mesh;
  const copies = { positions: copy(positions, 3), colors: colors && copy(colors, 3), uvs: uvs && copy(uvs, 2) };
  return { ...mesh, ...copies, indices, normals: normals.slice(0, 3 * count) };
}

/** A corner weighs by its angle, so that the way a face is cut up does not show, and by its area, so that a large face stays flat. */
async function measureFaces({ positions: p, indices }: IndexedMesh, task: Task) {
  const faceNormals = new Float32Array(indices.length);
  const weights = new Float64Array(indices.length);
  await task.inSteps(indices.length, 3 * STEP, (from, to) => {
    for (let at = from; at < to; at += 3) {
      const [a, b, c] = [3 * indices[at], 3 * indices[at + 1], 3 * indices[at + 2]];
      const [ux, uy, uz] = [p[b] - p[a], p[b + 1] - p[a + 1], p[b + 2] - p[a + 2]];
      const [vx, vy, vz] = [p[c] - p[a], p[c + 1] - p[a + 1], p[c + 2] - p[a + 2]];
      const [x, y, z] = [uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx];
      const area = Math.sqrt(x * x + y * y + z * z);
      if (!area) continue;
      faceNormals[at] = x / area;
      faceNormals[at + 1] = y / area;
      faceNormals[at + 2] = z / area;
      const along = ux * vx + uy * vy + uz * vz;
      weights[at] = area * Math.atan2(area, along);
      weights[at + 1] = area * Math.atan2(area, ux * ux + uy * uy + uz * uz - along);
      weights[at + 2] = area * Math.PI - weights[at] - weights[at + 1];
    }
  });
  return { faceNormals, weights };
}

/** Chains the corners that lie in one place. A head or a link holds a corner + 1, and 0 ends the chain. */
async function chainCorners({ positions: p, indices }: IndexedMesh, task: Task) {
  // Open addressing, by the place.
  const heads = new Uint32Array(2 ** (32 - Math.clz32(p.length / 2)));
  const next = new Uint32Array(indices.length);
  const place = new Float64Array(3);
  const words = new Int32Array(place.buffer);
  const liesThere = (at: number) => p[at] === place[0] && p[at + 1] === place[1] && p[at + 2] === place[2];
  await task.inSteps(indices.length, 4 * STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      // Adding 0 turns −0 into 0.
      for (let a = 0; a < 3; a++) place[a] = p[3 * indices[corner] + a] + 0;
      let slot = hash3(words[0] ^ words[1], words[2] ^ words[3], words[4] ^ words[5]) & (heads.length - 1);
      while (heads[slot] !== 0 && !liesThere(3 * indices[heads[slot] - 1])) slot = (slot + 1) & (heads.length - 1);
      next[corner] = heads[slot];
      heads[slot] = corner + 1;
    }
  });
  return { heads, next };
}
