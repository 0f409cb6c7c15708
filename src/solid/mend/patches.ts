// A patch is a set of faces joined by edges that exactly two faces share. Its faces are turned to agree with each other,
// so that one decision for each patch remains. A junction is an edge that three faces or more share.
import type { Task } from '../../core/task.js';
import { coneVolume, normalOf } from '../../geometry/triangle.js';
import { matchEdges, STEP } from './topology.js';
import type { Welded } from './weld.js';

export interface Patch {
  area: number;
  /** The area that the file winds as the patch runs, less that which it winds the other way. */
  wound: number;
  /** The sum of its faces' normals, each as long as its area. */
  x: number;
  y: number;
  z: number;
  /** Six times the volume that it encloses, if it is closed. */
  volume: number;
  /** How many of its edges no other face shares, and how many lie at junctions. */
  freeEdges: number;
  junctionEdges: number;
}

export interface Patches {
  list: Patch[];
  /** Each face's place in `list`. */
  patchOf: Uint32Array;
  /** 1 if a face runs as its patch does, else −1. */
  turns: Int8Array;
}

const JUNCTION = 3;
/** A patch is a panel if it casts a shadow of this share of its area. A dome that is a tenth as high as wide does. */
const PANEL = 0.96;

/** Whether a patch is so nearly flat that it encloses nothing by itself. */
export const isPanel = ({ x, y, z, area }: Patch) => x * x + y * y + z * z > PANEL * PANEL * area * area;

export async function findPatches(mesh: Welded, task: Task): Promise<Patches> {
  const { indices, senses } = mesh;
  const edgeOf = await matchEdges(indices, mesh.keys.length, task);
  // At an edge's first corner: how many corners share the edge, up to `JUNCTION`, and the last of them.
  const sharing = new Uint8Array(indices.length);
  const lasts = new Uint32Array(indices.length);
  await task.inSteps(indices.length, 4 * STEP, (from, to) => {
    for (let corner = from; corner < to; corner++) {
      if (sharing[edgeOf[corner]] < JUNCTION) sharing[edgeOf[corner]]++;
      lasts[edgeOf[corner]] = corner;
    }
  });
  await splitAtRareClashes(mesh, sharing, lasts, task);

  const list: Patch[] = [];
  const patchOf = new Uint32Array(senses.length);
  const turns = new Int8Array(senses.length);
  const queue = new Uint32Array(senses.length);
  const normal = new Float64Array(3);
  let [queued, seed] = [0, 0];

  function add(face: number, patch: Patch): void {
    const area = normalOf(mesh, face, normal) / 2;
    patchOf[face] = list.length - 1;
    patch.area += area;
    patch.wound += area * Math.sign(senses[face]) * turns[face];
    patch.x += area * turns[face] * normal[0];
    patch.y += area * turns[face] * normal[1];
    patch.z += area * turns[face] * normal[2];
    patch.volume += turns[face] * coneVolume(mesh, face, indices[3 * seed]);
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      const edge = edgeOf[corner];
      if (sharing[edge] === 1) patch.freeEdges++;
      else if (sharing[edge] === JUNCTION) patch.junctionEdges++;
      else {
        const partner = corner === edge ? lasts[edge] : edge;
        const neighbour = (partner / 3) | 0;
        if (turns[neighbour] !== 0) continue;
        turns[neighbour] = indices[partner] === indices[corner] ? -turns[face] : turns[face];
        queue[queued++] = neighbour;
      }
    }
  }

  await task.inSteps(queue.length, STEP / 2, (from, to) => {
    for (let place = from; place < to; place++) {
      if (place === queued) {
        while (turns[seed] !== 0) seed++;
        list.push({ area: 0, wound: 0, x: 0, y: 0, z: 0, volume: 0, freeEdges: 0, junctionEdges: 0 });
        turns[seed] = 1;
        queue[queued++] = seed;
      }
      add(queue[place], list[list.length - 1]);
    }
  });
  return { list, patchOf, turns };
}

/**
 * Two faces clash if the file runs both the same way along their edge. Mostly one is flipped. But where clashes are rare
 * and free edges common, the two more likely belong to different solids, whose other faces there are missing or end at
 * T-junctions. Such an edge is made a junction.
 */
async function splitAtRareClashes({ indices, senses }: Welded, sharing: Uint8Array, lasts: Uint32Array, task: Task) {
  const clashes = (edge: number) => {
    const sense = senses[(edge / 3) | 0] * senses[(lasts[edge] / 3) | 0];
    return indices[edge] === indices[lasts[edge]] ? sense > 0 : sense < 0;
  };
  const counts = { free: 0, pairs: 0, clashes: 0 };
  await task.inSteps(indices.length, 4 * STEP, (from, to) => {
    for (let edge = from; edge < to; edge++) {
      if (sharing[edge] === 1) counts.free++;
      if (sharing[edge] !== 2) continue;
      counts.pairs++;
      if (clashes(edge)) counts.clashes++;
    }
  });
  if (counts.clashes === 0 || counts.clashes > Math.min(counts.free / 4, counts.pairs / 16)) return;
  await task.inSteps(indices.length, 4 * STEP, (from, to) => {
    for (let edge = from; edge < to; edge++) if (sharing[edge] === 2 && clashes(edge)) sharing[edge] = JUNCTION;
  });
}
