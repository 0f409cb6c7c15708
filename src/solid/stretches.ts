// Which stretches of a line are inside. A line's crossings cut it into gaps: gap i lies before crossing i, and the last
// one after all. On a closed mesh the count of crossings decides each gap. On an open one the solid's centres do, and
// the count only where they are too far apart to tell.
import type { Axis } from '../core/types.js';
import { clamp } from '../core/vector.js';
import { stepOf, triangleOf, type Line } from '../geometry/lines.js';
import { normalOf } from '../geometry/triangle.js';
import { ENDLESS } from '../grid/window.js';
import { CAP, CONTACT, PARALLEL, ROUNDING, SHEET, type Faces } from './faces.js';
import { Spans } from './spans.js';

/** The faces, and the voxel centres that they hold. */
export interface Body {
  faces: Faces;
  centres: Spans;
  /** For a closed mesh, the counts that are inside: all but 0, or the odd ones. */
  closedBy?: 'nonzero' | 'parity';
}

/** Spans that were sent to another thread arrive without their methods. */
export const copiedSpans = ({ window, starts, flips }: Spans) => new Spans(window, starts, flips);

export function copiedBody({ faces, centres, closedBy }: Body): Body {
  return { faces, centres: copiedSpans(centres), closedBy };
}

/** A centre that is nearer to a face than this, along a line, may have been rounded to its other side. In voxels. */
const CLEAR = 4 * ROUNDING;

const AT_START = 1;
const AT_END = 2;

/** Stands for a triangle where a stretch ends in open air, as in a hole that no cap spans. */
export const NO_FACE = -1;

/**
 * Writes for each gap how many of its two rays say inside. A ray does if it has ever left more faces than it has
 * entered. Unlike a sum, that does not grow under nested covers. `steps` has 1 where the line enters a face, −1 where it
 * leaves one, and 0 for a face that does not count. The votes of the gap before crossing i go to i + `shift`.
 */
export function voteOnGaps(
  depths: Float64Array,
  steps: Int8Array,
  from: number,
  to: number,
  votes: Uint8Array,
  shift = 0,
) {
  let level = 0;
  votes[shift + from] = 0;
  for (let i = from, lowest = 0; i < to; i++) {
    level += steps[i];
    votes[shift + i + 1] = +(level > lowest);
    // Between faces in contact the order is chance.
    if (level < lowest && (i + 1 === to || depths[i + 1] - depths[i] > CONTACT)) lowest = level;
  }
  for (let i = to - 1, lowest = level; i >= from; i--) {
    level -= steps[i];
    votes[shift + i] += +(level > lowest);
    if (level < lowest && (i === from || depths[i] - depths[i - 1] > CONTACT)) lowest = level;
  }
}

/** The inside stretches of one line at a time, in rising order. A sheet is a stretch of no length. */
export class Stretches {
  count = 0;
  /** The depths at which stretch i starts and ends are at 2i and 2i + 1. */
  ends = new Float64Array(0);
  /** The triangles there, or `NO_FACE`. */
  triangles = new Int32Array(0);
  /** Whether the line's count fell under 0 for more than a moment, as it does in a part that is inside out. */
  isInsideOut = false;
  /** Whether it left fewer faces than it entered, or more, as it does through a hole with no cap. */
  isUnbalanced = false;
  /** Whether the centres, if they were asked, said anything else than both of its rays. */
  isOverruled = false;
  /** Whether an open mesh's centres need not be asked about a line on which both rays always agree. */
  trustsRays: boolean;
  /** What `cosineBetween` found: the first face's unit normal. */
  readonly normal = new Float32Array(3);

  // Bodies come in many shapes, from which properties are slow to read. So they are read once.
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  readonly #roles: Uint8Array;
  readonly #bodies?: Uint32Array;
  readonly #centres: Spans;
  private readonly window: Int32Array;
  /** The bits of a count that make it inside, or 0 if the mesh is open. */
  private readonly insideBits: number;
  /** Each triangle's unit normal, or 0 until it is needed. */
  private readonly normals: Float32Array;
  private steps = new Int8Array(0);
  /** For each gap, the rays that say inside: in all, for one object's plain parts, and for its cuts. */
  private votes = new Uint8Array(0);
  private plainVotes = new Uint8Array(0);
  private cutVotes = new Uint8Array(0);
  /** Whether each crossing is on a face that cannot be seen by itself: a cap, a cut's, or one that is cut away. */
  private isGhost = new Uint8Array(0);
  /** For each gap, `AT_START` and `AT_END` if it is inside there. */
  private inside = new Uint8Array(0);
  private axis: Axis = 2;
  /** The line's u and v, those of the nearest grid line, and whether they are the same. */
  private readonly place = new Float64Array(2);
  private u = 0;
  private v = 0;
  private isOnCentres = false;
  /** Whether the line misses the window. */
  private isBeside = false;

  /** For `shares`, faces in contact keep the gap between them. For a `surface`, one ray can bury a face beyond the window. */
  constructor(
    { faces: { positions, indices, roles, bodies, isCapped }, centres, closedBy }: Body,
    private readonly purpose?: 'shares' | 'surface',
  ) {
    [this.#positions, this.#indices] = [positions, indices];
    this.#roles = roles;
    this.#bodies = bodies;
    this.#centres = centres;
    this.window = Int32Array.from(centres.window);
    this.insideBits = closedBy === 'parity' ? 1 : closedBy ? -1 : 0;
    this.normals = new Float32Array(indices.length);
    this.trustsRays = isCapped === true;
  }

  /** Takes a line along `axis`. Its place u, v and its depths are in voxels, with centres at whole numbers. */
  find(line: Line, axis: Axis, u: number, v: number): void {
    const { count, depths, codes } = line;
    if (count >= this.steps.length) this.#makeRoom(2 * count + 2);
    this.axis = axis;
    this.place[0] = u;
    this.place[1] = v;
    this.count = 0;
    this.isInsideOut = this.isUnbalanced = this.isOverruled = false;
    const isCounted = this.#bodies ? this.#voteByObject(line) : this.#vote(line, 0, this.votes);
    const inside = this.inside;
    if (isCounted) for (let gap = 0; gap <= count; gap++) inside[gap] = +(this.votes[gap] > 0) * (AT_START | AT_END);
    else this.#askCentres(line);

    const { ends, triangles } = this;
    ends[0] = -Infinity;
    triangles[0] = NO_FACE;
    for (let i = 0; i < count; i++) {
      const triangle = triangleOf(codes[i]);
      const before = (inside[i] & AT_END) !== 0;
      const after = (inside[i + 1] & AT_START) !== 0;
      const isLone = !before && !after && !this.isGhost[i] && this.#roles[triangle] !== CAP;
      if (!before) {
        ends[2 * this.count] = depths[i];
        triangles[2 * this.count] = triangle;
      }
      if (isLone || (before && !after)) {
        ends[2 * this.count + 1] = depths[i];
        this.#finish(triangle);
      }
      if (i + 1 === count || after === ((inside[i + 1] & AT_END) !== 0)) continue;
      ends[2 * this.count + +after] = this.#changeWithin(depths[i], depths[i + 1], after);
      if (after) this.#finish(NO_FACE);
      else triangles[2 * this.count] = NO_FACE;
    }
    if (count === 0 || (inside[count] & AT_START) === 0) return;
    ends[2 * this.count + 1] = Infinity;
    this.#finish(NO_FACE);
  }

  /** The cosine between two triangles, with both normals turned to point along the line. */
  cosineBetween(first: number, second: number): number {
    const { normal } = this;
    const normals = this.normals;
    const a = this.#normalAt(first);
    const b = this.#normalAt(second);
    const cosine =
      (normal[0] = normals[a]) * normals[b] +
      (normal[1] = normals[a + 1]) * normals[b + 1] +
      (normal[2] = normals[a + 2]) * normals[b + 2];
    return normal[this.axis] * normals[b + this.axis] < 0 ? -cosine : cosine;
  }

  /** The cosine between the line and the normal at one of `ends`. */
  squarenessAt(at: number): number {
    return this.triangles[at] === NO_FACE ? 1 : Math.abs(this.normals[this.#normalAt(this.triangles[at]) + this.axis]);
  }

  #normalAt(triangle: number): number {
    const at = 3 * triangle;
    // A face that a line crosses is not parallel to it.
    if (this.normals[at + this.axis] === 0) normalOf(this.#positions, this.#indices, triangle, this.normals, at);
    return at;
  }

  /** Whether the faces at place `at` of `ends` and at the next are in contact. */
  #areInContact(at: number): boolean {
    const { ends, triangles } = this;
    const distance = ends[at + 1] - ends[at];
    // Farther apart, a line along another axis meets them more squarely.
    if (distance > 4 * CONTACT || triangles[at] === NO_FACE || triangles[at + 1] === NO_FACE) return false;
    const cosine = this.cosineBetween(triangles[at], triangles[at + 1]);
    return cosine > PARALLEL && distance * Math.abs(this.normal[this.axis]) < CONTACT;
  }

  /** Takes the stretch that is written past the others, and ends at this triangle. */
  #finish(last: number): void {
    const { ends, triangles } = this;
    const at = 2 * this.count;
    const first = triangles[at];
    const closesGaps = this.purpose !== 'shares';
    triangles[at + 1] = last;
    if (first !== NO_FACE && last !== NO_FACE) {
      // What a flush cut leaves is a sliver, and so is the space between two caps.
      const isCut = this.#bodies !== undefined && (this.#bodies[first] | this.#bodies[last]) & 1;
      const isSuspect = isCut ? closesGaps : this.#roles[first] === CAP && this.#roles[last] === CAP;
      if (isSuspect && this.#areInContact(at)) return;
    }
    if (at > 0 && closesGaps && this.#areInContact(at - 1)) {
      ends[at - 1] = ends[at + 1];
      triangles[at - 1] = last;
    } else this.count++;
  }

  /** Writes the votes of one body's faces, and tells whether the count alone decides. */
  #vote({ count, depths, codes }: Line, body: number, votes: Uint8Array): boolean {
    const roles = this.#roles;
    const bodies = this.#bodies;
    const steps = this.steps;
    const insideBits = this.insideBits || -1;
    let level = 0;
    let lowest = 0;
    let isInsideOut = false;
    votes[0] = 0;
    for (let i = 0; i < count; i++) {
      const triangle = triangleOf(codes[i]);
      level += steps[i] = roles[triangle] === SHEET || (bodies && bodies[triangle] !== body) ? 0 : stepOf(codes[i]);
      lowest = Math.min(lowest, level);
      votes[i + 1] = level & insideBits ? 2 : 0;
      if (level < 0 && i + 1 < count && depths[i + 1] - depths[i] > CONTACT) isInsideOut = true;
    }
    // Both rays say what the count says, if that ends at 0 and is never under it.
    const isOrderly = level === 0 && lowest === 0;
    // A line can slip through a crack that rounding closes.
    const isCounted = this.insideBits !== 0 ? (level & insideBits) === 0 : this.trustsRays && isOrderly;
    this.isUnbalanced ||= level !== 0;
    if (isCounted) this.isInsideOut ||= isInsideOut;
    else if (!isOrderly) voteOnGaps(depths, steps, 0, count, votes);
    return isCounted;
  }

  /** The same for objects with cuts: each is its plain parts less its cuts, and they unite. */
  #voteByObject(line: Line): boolean {
    const { count, codes } = line;
    const bodies = this.#bodies as Uint32Array;
    const [votes, plain, cut] = [this.votes, this.plainVotes, this.cutVotes];
    const objects = new Set<number>();
    for (let i = 0; i < count; i++) objects.add(bodies[triangleOf(codes[i])] & ~1);
    let isCounted = true;
    votes.fill(0, 0, count + 1);
    for (const object of objects) {
      if (!this.#vote(line, object, plain)) isCounted = false;
      if (!this.#vote(line, object + 1, cut)) isCounted = false;
      for (let i = 0; i <= count; i++) votes[i] = Math.max(votes[i], Math.min(plain[i], 2 - cut[i]));
      for (let i = 0; i < count; i++) {
        const body = bodies[triangleOf(codes[i])];
        if ((body & ~1) === object) this.isGhost[i] = +(body !== object || cut[i] === 2);
      }
    }
    return isCounted;
  }

  /** On an open mesh, finds whether each gap is inside at its ends. */
  #askCentres({ count, depths }: Line): void {
    this.u = Math.floor(this.place[0] + 0.5) | 0;
    this.v = Math.floor(this.place[1] + 0.5) | 0;
    const window = this.window;
    const u = (this.axis + 1) % 3;
    const v = (this.axis + 2) % 3;
    this.isBeside = this.u < window[u] || this.u >= window[3 + u] || this.v < window[v] || this.v >= window[3 + v];
    this.isOnCentres = this.u === this.place[0] && this.v === this.place[1];
    for (let gap = 0; gap <= count; gap++) {
      this.inside[gap] = AT_START | AT_END;
      if (this.votes[gap] === 2 && !this.isOnCentres) continue;
      const lowest = gap === 0 ? -ENDLESS : Math.ceil(clamp(depths[gap - 1], -ENDLESS, ENDLESS) + CLEAR) | 0;
      const highest = gap === count ? ENDLESS : Math.floor(clamp(depths[gap], -ENDLESS, ENDLESS) - CLEAR) | 0;
      const atStart = gap > 0 && this.#isInside(gap, lowest, highest, lowest);
      const atEnd =
        lowest >= highest && gap > 0 ? atStart : gap < count && this.#isInside(gap, lowest, highest, highest);
      this.inside[gap] = +atStart * AT_START + +atEnd * AT_END;
      this.isOverruled ||= +atStart + +atEnd !== this.votes[gap] || this.votes[gap] === 1;
    }
  }

  /** The gap holds the centres from `lowest` to `highest`, of which `nearest` is at the end in question. */
  #isInside(gap: number, lowest: number, highest: number, nearest: number): boolean {
    const votes = this.votes;
    const isBeyond = nearest < this.window[this.axis] || nearest >= this.window[this.axis + 3];
    if (isBeyond || this.isBeside) return votes[gap] >= (this.purpose === 'surface' ? 1 : 2);
    if (lowest <= highest) {
      // Beside its centres, a line may run within a thin wall, or in the air along a thick one.
      const isSet = this.#centres.hasOnLine(this.axis, this.u, this.v, nearest);
      return isSet && (this.isOnCentres || votes[gap] === 1 || this.#shareAround(nearest) > 0.999);
    }
    if (votes[gap] === 2) return true;
    const isBetweenWalls = votes[gap] === 0 && votes[gap - 1] === 2 && votes[gap + 1] === 2;
    return !isBetweenWalls && this.#shareAround(lowest) + this.#shareAround(highest) > 1.5;
  }

  /** How much of the line's place at a whole depth is set, interpolated between the four columns around it. */
  #shareAround(depth: number): number {
    const centres = this.#centres;
    const axis = this.axis;
    const u = Math.floor(this.place[0]) | 0;
    const v = Math.floor(this.place[1]) | 0;
    const s = this.place[0] - u;
    const t = this.place[1] - v;
    const own = +centres.hasOnLine(axis, u, v, depth);
    if (s === 0 && t === 0) return own;
    return (
      (1 - t) * ((1 - s) * own + s * +centres.hasOnLine(axis, u + 1, v, depth)) +
      t * ((1 - s) * +centres.hasOnLine(axis, u, v + 1, depth) + s * +centres.hasOnLine(axis, u + 1, v + 1, depth))
    );
  }

  /** The depth between two crossings at which the centres change, found by halving. */
  #changeWithin(from: number, to: number, startsInside: boolean): number {
    while (to - from > 1) {
      const middle = from / 2 + to / 2;
      if (middle === from || middle === to) break;
      if (this.#shareAround(Math.round(clamp(middle, -ENDLESS, ENDLESS)) | 0) > 0.5 === startsInside) from = middle;
      else to = middle;
    }
    return from / 2 + to / 2;
  }

  #makeRoom(crossings: number): void {
    this.ends = new Float64Array(2 * crossings);
    this.triangles = new Int32Array(2 * crossings);
    this.steps = new Int8Array(crossings);
    [this.votes, this.plainVotes, this.cutVotes, this.isGhost, this.inside] = [0, 1, 2, 3, 4].map(
      () => new Uint8Array(crossings),
    );
  }
}
