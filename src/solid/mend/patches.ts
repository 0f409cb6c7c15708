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
  const finder = new PatchFinder(mesh, await matchEdges(indices, mesh.keys.length, task));
  await task.inSteps(indices.length, 4 * STEP, (from, to) => finder.share(from, to));
  await task.inSteps(indices.length, 4 * STEP, (from, to) => finder.countClashes(from, to));
  await task.inSteps(senses.length, STEP / 2, (from, to) => finder.spread(from, to));
  return finder;
}

class PatchFinder implements Patches {
  readonly list: Patch[] = [];
  readonly patchOf: Uint32Array;
  readonly turns: Int8Array;
  readonly #mesh: Welded;
  readonly #edgeOf: Uint32Array;
  /** At an edge's first corner: how many corners share the edge, up to `JUNCTION`, and the last of them. */
  readonly #sharing: Uint8Array;
  readonly #lasts: Uint32Array;
  /** How many edges have one face, how many have two, and how many of those clash. */
  #free = 0;
  #pairs = 0;
  #clashes = 0;
  /** The faces in the order in which they are reached. The patch in hand has spread from `#seed`. */
  readonly #queue: Uint32Array;
  #queued = 0;
  #seed = 0;
  readonly #normal = new Float64Array(3);

  constructor(mesh: Welded, edgeOf: Uint32Array) {
    this.patchOf = new Uint32Array(mesh.senses.length);
    this.turns = new Int8Array(mesh.senses.length);
    this.#mesh = mesh;
    this.#edgeOf = edgeOf;
    this.#sharing = new Uint8Array(edgeOf.length);
    this.#lasts = new Uint32Array(edgeOf.length);
    this.#queue = new Uint32Array(mesh.senses.length);
  }

  share(from: number, to: number): void {
    for (let corner = from; corner < to; corner++) {
      if (this.#sharing[this.#edgeOf[corner]] < JUNCTION) this.#sharing[this.#edgeOf[corner]]++;
      this.#lasts[this.#edgeOf[corner]] = corner;
    }
  }

  countClashes(from: number, to: number): void {
    for (let edge = from; edge < to; edge++) {
      this.#free += +(this.#sharing[edge] === 1);
      this.#pairs += +(this.#sharing[edge] === 2);
      this.#clashes += +(this.#sharing[edge] === 2 && this.#isClash(edge));
    }
  }

  spread(from: number, to: number): void {
    for (let place = from; place < to; place++) {
      if (place === this.#queued) {
        while (this.turns[this.#seed] !== 0) this.#seed++;
        this.list.push({ area: 0, wound: 0, x: 0, y: 0, z: 0, volume: 0, freeEdges: 0, junctionEdges: 0 });
        this.turns[this.#seed] = 1;
        this.#queue[this.#queued++] = this.#seed;
      }
      this.#add(this.#queue[place], this.list[this.list.length - 1]);
    }
  }

  /** Whether the file runs both faces of an edge the same way along it. Mostly one of them is flipped. */
  #isClash(edge: number): boolean {
    const { indices, senses } = this.#mesh;
    const sense = senses[(edge / 3) | 0] * senses[(this.#lasts[edge] / 3) | 0];
    return indices[edge] === indices[this.#lasts[edge]] ? sense > 0 : sense < 0;
  }

  #add(face: number, patch: Patch): void {
    const { positions, indices, senses } = this.#mesh;
    const { turns } = this;
    const normal = this.#normal;
    const area = normalOf(positions, indices, face, normal) / 2;
    this.patchOf[face] = this.list.length - 1;
    patch.area += area;
    patch.wound += area * Math.sign(senses[face]) * turns[face];
    patch.x += area * turns[face] * normal[0];
    patch.y += area * turns[face] * normal[1];
    patch.z += area * turns[face] * normal[2];
    patch.volume += turns[face] * coneVolume(positions, indices, face, indices[3 * this.#seed]);
    // Where clashes are rare and free edges common, two faces that clash more likely belong to different solids, whose
    // other faces there are missing or end at T-junctions.
    const areClashesRare = this.#clashes <= Math.min(this.#free / 4, this.#pairs / 16);
    for (let corner = face * 3; corner < face * 3 + 3; corner++) {
      const edge = this.#edgeOf[corner];
      if (this.#sharing[edge] === 1) patch.freeEdges++;
      else if (this.#sharing[edge] === JUNCTION || (areClashesRare && this.#isClash(edge))) patch.junctionEdges++;
      else {
        const partner = corner === edge ? this.#lasts[edge] : edge;
        const neighbour = (partner / 3) | 0;
        if (turns[neighbour] !== 0) continue;
        turns[neighbour] = indices[partner] === indices[corner] ? -turns[face] : turns[face];
        this.#queue[this.#queued++] = neighbour;
      }
    }
  }
}
