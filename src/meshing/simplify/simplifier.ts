// Takes vertices out of a piece of a surface, for as long as it stays within a tolerance of the original, both ways.
// It sweeps over the vertices in stages that allow ever more deviation, so flat faces and straight edges go first and
// exactly. Taking a vertex from a curved surface changes the volume. That is noted as a debt of its neighbours, which
// repay it by moving outward or inward.
import type { Task } from '../../core/task.js';
import type { Kernel } from '../../core/threads/kernel.js';
import { clamp, dot } from '../../core/vector.js';
import { Edits } from '../edits.js';
import { FREED, type Piece, type Simplified } from '../piece.js';
import { DEBT, FLAT, MARKS, measureTriangle, SEAM, Surface, upTo, VERTEX, withRoom } from '../surface.js';
import { FOLDED } from '../triangles-meet.js';
import { uncross } from '../uncross.js';
import { Fan, MAX_RING } from './fan.js';
import { isOnSeam, Links, nextSide, previousSide } from './links.js';
import { Original } from './original.js';

export interface SimplifierSettings {
  /** In the frame's unit, as is `clearance`. */
  tolerance: number;
  clearance: number;
  hasColors: boolean;
}

/** The cost of a collapse that each stage after the first allows, in tolerances. It is about twice the deviation. */
const STAGES = [0.6, 1.6, 4];
/** The first stage allows this much, in voxels. Vertices keep about as far from the centres, which makes flat faces rough. */
const EXACT = 0.005;
/** Edges are measured only at points, and may be a little farther off between them. */
const SAFETY = 0.92;
/** How far a colour channel may change, of 255. */
const COLOR_TOLERANCE = 8;
/** How many neighbours of a vertex are tried as the apex. */
const TRIES = 4;
/** How much length counts against deviation in choosing among them. On a flat face the nearest wins, which avoids slivers. */
const LENGTH_WEIGHT = 1e-5;
/** A collapse of a lower cost stays in its plane, but for rounding. */
const IN_PLANE = 5e-5;
/** A triangle that the first stage leaves this wide, in voxels, lies on a flat face of the model, which nothing may tilt. */
const FLAT_FACE = 8;
/** The longest edge to a vertex of a seam, in voxels. */
const LONGEST_AT_SEAM = 4;
const VERTICES_PER_STEP = 1 << 9;

export const simplifyKernel: Kernel<SimplifierSettings, Piece, Simplified> = async (settings, task) => (piece) =>
  simplify(piece, settings, task);

/** A piece that has a history is simplified further from its freed vertices on. */
export async function simplify(piece: Piece, settings: SimplifierSettings, task: Task): Promise<Simplified> {
  await task.pause();
  const simplifier = new Simplifier(piece, settings);
  await task.pause();
  const { surface, edits, original } = simplifier;
  const firstNew = surface.triangleCount;
  const thinOut = async (allowed: number) => {
    for (let before = -1; before < surface.triangleCount;) {
      before = surface.triangleCount;
      const due = simplifier.due(allowed);
      await task.inSteps(due.length, VERTICES_PER_STEP, (from, to) =>
        simplifier.sweep(due.subarray(from, to), allowed, before),
      );
    }
  };
  await thinOut(simplifier.exact);
  // The faces of a small model are smaller.
  simplifier.markFlatFaces(
    piece.history ? firstNew : 0,
    piece.history ? FLAT_FACE : clamp(Math.sqrt(firstNew) / 16, 1.5, FLAT_FACE),
  );
  for (const stage of STAGES) {
    await thinOut(stage * settings.tolerance);
    if (stage === STAGES[0]) continue;
    const left = simplifier.due(Infinity);
    await task.inSteps(left.length, VERTICES_PER_STEP, (from, to) => simplifier.repay(left, from, to));
  }
  const made = edits.live();
  await uncross(edits, firstNew, settings.clearance, task);

  // The triangles that came back have handed their original vertices on.
  const forgotten = new Uint8Array(surface.triangleCount).fill(1);
  for (const triangle of made) forgotten[triangle] = simplifier.isForgotten[triangle];
  const live = edits.live();
  const indices = new Uint32Array(3 * live.length).map((_, i) => surface.indices[3 * live[(i / 3) | 0] + (i % 3)]);
  const errors = new Float32Array(live.length).map((_, i) => simplifier.errors[live[i]]);
  const isForgotten = new Uint8Array(live.length).map((_, i) => forgotten[live[i]]);
  const vertices = surface.vertices.subarray(0, VERTEX * surface.vertexCount);
  return { ...piece, vertices, indices, history: { ...original.historyFor(live), errors, isForgotten } };
}

class Simplifier {
  readonly surface: Surface;
  readonly edits: Edits;
  readonly original: Original;
  /** What the first stage allows. */
  readonly exact: number;
  errors: Float32Array;
  isForgotten: Uint8Array;
  readonly #piece: Piece;
  readonly #settings: SimplifierSettings;
  readonly #links: Links;
  readonly #fan: Fan;
  /** For each vertex, the cost that a stage must allow before it is worth trying again. A change nearby resets it. */
  #needs: Float32Array;
  /** For each vertex, the surface's count of triangles after the last change to its fan. */
  #changedAt: Int32Array;
  /** The vertices, but for some that are gone. */
  #left: Uint32Array;
  readonly #costs = new Float64Array(MAX_RING);
  /** The new triangle at each place of the fan. */
  readonly #made = new Int32Array(MAX_RING);
  readonly #normal = new Float64Array(3);

  constructor(piece: Piece, settings: SimplifierSettings) {
    const surface = (this.surface = new Surface(piece));
    const colorWeight = settings.hasColors ? settings.tolerance / COLOR_TOLERANCE : 0;
    this.exact = clamp(settings.tolerance / 10, 2 * IN_PLANE, EXACT);
    this.#piece = piece;
    this.#settings = settings;
    this.edits = new Edits(surface);
    this.errors = piece.history?.errors ?? new Float32Array(surface.triangleCount);
    this.isForgotten = piece.history?.isForgotten ?? new Uint8Array(surface.triangleCount);
    this.#links = new Links(piece.indices, surface.vertexCount);
    this.#fan = new Fan(surface, this.#links, settings.clearance, colorWeight);
    this.original = new Original(surface, piece, this.#links, colorWeight);
    this.#needs = new Float32Array(surface.vertexCount);
    this.#changedAt = new Int32Array(surface.vertexCount);
    this.#left = upTo(surface.vertexCount);
    for (let vertex = 0; piece.history && vertex < surface.vertexCount; vertex++) {
      if (surface.vertices[VERTEX * vertex + SEAM] === FREED) surface.vertices[VERTEX * vertex + SEAM] = 0;
      else this.#needs[vertex] = Infinity;
    }
  }

  /** The vertices that are worth trying at this cost. */
  due(allowed: number): Uint32Array {
    const left = this.#left;
    const needs = this.#needs;
    const { sideOf } = this.#links;
    const due = new Uint32Array(left.length);
    let dueCount = 0;
    let count = 0;
    for (let i = 0; i < left.length; i++) {
      const vertex = left[i];
      if (sideOf[vertex] < 0) continue;
      left[count++] = vertex;
      if (needs[vertex] <= allowed) due[dueCount++] = vertex;
    }
    this.#left = left.subarray(0, count);
    return due.subarray(0, dueCount);
  }

  /** Vertices whose fan has changed since the surface had `started` triangles wait, so that all parts thin out evenly. */
  sweep(vertices: Uint32Array, allowed: number, started: number): void {
    for (let i = 0; i < vertices.length; i++) {
      const vertex = vertices[i];
      if (this.#changedAt[vertex] > started) continue;
      const needed = this.#isFree(vertex) && this.#fan.load(vertex) ? this.#collapse(allowed) : Infinity;
      this.#needs[vertex] = needed;
    }
  }

  /** Marks the corners of the triangles from `first` on that are this wide. */
  markFlatFaces(first: number, width: number): void {
    const { vertices, indices } = this.surface;
    for (const triangle of this.edits.live(first)) {
      const at = 3 * triangle;
      if (measureTriangle(vertices, indices[at], indices[at + 1], indices[at + 2], this.#normal) < width) continue;
      for (let corner = at; corner < at + 3; corner++) vertices[VERTEX * indices[corner] + MARKS] |= FLAT;
    }
  }

  /** `left` is all of `due`, whose order is kept. A moved vertex takes the place of the old one. */
  repay(left: Uint32Array, from: number, to: number): void {
    for (let i = from; i < to; i++) {
      const vertex = left[i];
      const { vertices, vertexCount } = this.surface;
      if (!this.#changedAt[vertex] || !this.#isFree(vertex) || vertices[VERTEX * vertex + MARKS]) continue;
      if (this.#fan.load(vertex)) this.#move(vertices[VERTEX * vertex + DEBT]);
      if (this.surface.vertexCount > vertexCount) this.#left[i] = vertexCount;
    }
  }

  #isFree(vertex: number): boolean {
    return this.#links.sideOf[vertex] >= 0 && !isOnSeam(this.surface, vertex);
  }

  /** Takes the fan's centre out if it can. Returns the cost that must be allowed to try it again. */
  #collapse(allowed: number): number {
    const fan = this.#fan;
    const costs = this.#rateNeighbours();
    for (let tries = Math.min(TRIES, fan.size); tries > 0; tries--) {
      let place = 0;
      for (let i = 1; i < fan.size; i++) if (costs[i] < costs[place]) place = i;
      const cost = costs[place];
      costs[place] = Infinity;
      if (cost > allowed) return cost;
      if (this.#reachesSeam(place)) continue;
      if (!fan.canCollapse(place) || this.#tiltsFlatFace() || !this.#staysManifold()) continue;
      const deviation = cost < 1.1 * IN_PLANE && !this.#settings.hasColors ? 2 * IN_PLANE : fan.deviation();
      if (deviation <= 2 * this.#settings.tolerance && this.#replace(deviation)) break;
    }
    return Infinity;
  }

  /** For each neighbour, its root mean square distance from the planes of the fan. */
  #rateNeighbours(): Float64Array {
    const { size, spokes, normals } = this.#fan;
    const costs = this.#costs;
    let area = 0;
    for (let i = 0; i < size; i++) area += normals[4 * i + 3];
    for (let place = 0; place < size; place++) {
      const x = spokes[3 * place];
      const y = spokes[3 * place + 1];
      const z = spokes[3 * place + 2];
      let sum = 0;
      for (let at = 0; at < 4 * size; at += 4) {
        const height = normals[at] * x + normals[at + 1] * y + normals[at + 2] * z;
        sum += height * height * normals[at + 3];
      }
      costs[place] = Math.max(IN_PLANE, Math.sqrt(sum / area)) * (1 + LENGTH_WEIGHT * (x * x + y * y + z * z));
    }
    return costs;
  }

  /** Moves the fan's centre the shortest way that adds this volume, or half as far. */
  #move(debt: number): void {
    const fan = this.#fan;
    const { normals, size, centre } = fan;
    const { clearance, tolerance } = this.#settings;
    // The volume that a move adds is its product with this.
    const gradient = this.#normal.fill(0);
    for (let at = 0; at < 4 * size; at += 4) {
      for (let a = 0; a < 3; a++) gradient[a] += (normals[at + a] * normals[at + 3]) / 6;
    }
    const [x, y, z] = gradient;
    const length = Math.sqrt(dot(gradient, gradient));
    const whole = Math.min(Math.abs(debt) / length, 0.9 * SAFETY * tolerance);
    for (let distance = whole; distance > whole / 3 && distance > this.exact / 10; distance /= 2) {
      const scale = (Math.sign(debt) * distance) / length;
      const { bottom, top, front, back } = this.#piece;
      const depth = this.surface.vertices[VERTEX * centre + 1] + scale * y;
      const height = this.surface.vertices[VERTEX * centre + 2] + scale * z;
      if (Math.min(height - bottom, top - height, depth - front, back - depth) < clearance) continue;
      if (fan.canMove(scale * x, scale * y, scale * z) && this.#replace(distance)) return;
    }
  }

  /** Whether a collapse would draw a long edge to a seam. Its close vertices would get slivers, which are slow to work on. */
  #reachesSeam(apex: number): boolean {
    const { size, ring, spokes } = this.#fan;
    const isFromSeam = isOnSeam(this.surface, ring[apex]);
    for (let i = 0; i < size; i++) {
      if (!isFromSeam && !isOnSeam(this.surface, ring[i])) continue;
      let squared = 0;
      for (let a = 0; a < 3; a++) squared += (spokes[3 * i + a] - spokes[3 * apex + a]) ** 2;
      if (squared > LONGEST_AT_SEAM ** 2) return true;
    }
    return false;
  }

  #tiltsFlatFace(): boolean {
    const fan = this.#fan;
    const { ring, normals } = fan;
    if (!this.#isOnFlat(fan.centre)) return false;
    for (let i = 0; i < fan.size; i++) {
      const isFlat = this.#isOnFlat(ring[i]) && this.#isOnFlat(ring[i + 1]) && normals[4 * i + 3] > 4;
      if (isFlat && fan.heightOver(i) > 2 * this.exact) return true;
    }
    return false;
  }

  #isOnFlat(vertex: number): boolean {
    return (this.surface.vertices[VERTEX * vertex + MARKS] & FLAT) > 0;
  }

  /** Whether none of the new edges is there already. One between two vertices of a seam might be, in the other piece. */
  #staysManifold(): boolean {
    const fan = this.#fan;
    const { indices } = this.surface;
    const { opposite, sideOf } = this.#links;
    const apex = fan.ring[fan.apexPlace];
    for (let i = 0; i < fan.size; i++) {
      if (!fan.keeps(i) || !fan.keeps(i === 0 ? fan.size - 1 : i - 1)) continue;
      const free = isOnSeam(this.surface, fan.ring[i]) ? apex : fan.ring[i];
      if (isOnSeam(this.surface, free)) return false;
      let side = sideOf[free];
      do {
        if (indices[nextSide(side)] === apex + fan.ring[i] - free) return false;
        side = opposite[previousSide(side)];
      } while (side !== sideOf[free]);
    }
    return true;
  }

  /** Whether a new triangle would lie folded onto one outside the fan. */
  #folds(): boolean {
    const fan = this.#fan;
    const { size, normals, newNormals: n } = fan;
    const { vertices, indices } = this.surface;
    const normal = this.#normal;
    for (let i = 0; i < size; i++) {
      if (fan.beyond[i] < 0) continue;
      // The triangle beyond one that goes becomes the neighbour of the nearest that stays.
      const at = 4 * (fan.keeps(i) ? i : i === fan.apexPlace ? (i + 1) % size : (i + size - 1) % size);
      if (size > 3 && n[at] * normals[4 * i] + n[at + 1] * normals[4 * i + 1] + n[at + 2] * normals[4 * i + 2] > 0.999)
        continue;
      const first = fan.beyond[i] - (fan.beyond[i] % 3);
      measureTriangle(vertices, indices[first], indices[first + 1], indices[first + 2], normal);
      if (n[at] * normal[0] + n[at + 1] * normal[1] + n[at + 2] * normal[2] < FOLDED) return true;
    }
    return false;
  }

  /** Puts the new fan in place of the old, from which it differs by `deviation`, if it is near enough to the original. */
  #replace(deviation: number): boolean {
    const fan = this.#fan;
    const { original } = this;
    const limit = SAFETY * this.#settings.tolerance;
    let error = 0;
    let isForgotten = 0;
    for (let i = 0; i < fan.size; i++) {
      error = Math.max(error, this.errors[fan.triangles[i]]);
      isForgotten |= this.isForgotten[fan.triangles[i]];
    }
    // No error is greatest within a flat face, so such a vertex need not be looked at again.
    const isWithinFace = error < this.exact && !this.#settings.hasColors && fan.isFlat(IN_PLANE);
    const isSurelyNear = error + deviation <= limit;
    if (
      !(isForgotten ? isSurelyNear && fan.apexPlace >= 0 : original.staysNear(fan, limit, !isWithinFace)) ||
      this.#folds()
    )
      return false;
    if (!isSurelyNear && !original.isNear(fan, limit)) return false;
    this.#commit(Math.min(limit, error + deviation), isForgotten);
    return true;
  }

  #commit(error: number, isForgotten: number): void {
    const { surface } = this;
    const fan = this.#fan;
    const { size, ring, centre, apexPlace, newNormals } = fan;
    const links = this.#links;
    const made = this.#made;
    const debt = surface.vertices[VERTEX * centre + DEBT] - fan.gain();
    const apex = apexPlace < 0 ? surface.copyVertex(surface.vertices, centre) : ring[apexPlace];
    let area = 0;
    for (let i = 0; i < size; i++) {
      made[i] = fan.keeps(i) ? surface.addTriangle(apex, ring[i], ring[i + 1]) : -1;
      if (made[i] >= 0) area += newNormals[4 * i + 3];
    }
    this.#grow();
    this.edits.replace(fan.triangles, size);
    if (!isForgotten) this.original.handOver(fan, apex, made);

    const { vertices } = surface;
    if (apexPlace < 0) {
      for (let a = 0; a < 3; a++) vertices[VERTEX * apex + a] += fan.apex[a];
      vertices[VERTEX * apex + DEBT] = 0;
    }
    vertices[VERTEX * apex + MARKS] |= vertices[VERTEX * centre + MARKS] & FLAT;
    links.sideOf[centre] = -1;
    for (let i = 0; i < size; i++) {
      this.#needs[ring[i]] = 0;
      this.#changedAt[ring[i]] = surface.triangleCount;
      if (made[i] < 0) continue;
      const side = 3 * made[i];
      const before = i === 0 ? size - 1 : i - 1;
      const after = i + 1 === size ? 0 : i + 1;
      links.join(side, made[before] < 0 ? fan.beyond[before] : 3 * made[before] + 2);
      links.join(side + 1, fan.beyond[i]);
      if (made[after] < 0) links.join(side + 2, fan.beyond[after]);
      this.errors[made[i]] = error;
      this.isForgotten[made[i]] = isForgotten;
      const share = (debt * newNormals[4 * i + 3]) / (3 * area);
      for (let corner = side; corner < side + 3; corner++) {
        links.sideOf[surface.indices[corner]] = corner;
        vertices[VERTEX * surface.indices[corner] + DEBT] += share;
      }
    }
  }

  #grow(): void {
    const { triangleCount, vertexCount } = this.surface;
    this.#links.grow(this.surface);
    if (triangleCount > this.errors.length) {
      this.errors = withRoom(this.errors, triangleCount);
      this.isForgotten = withRoom(this.isForgotten, triangleCount);
    }
    if (vertexCount <= this.#needs.length) return;
    this.#needs = withRoom(this.#needs, vertexCount);
    this.#changedAt = withRoom(this.#changedAt, vertexCount);
  }
}
