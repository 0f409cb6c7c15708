// Which stretches of a line are inside. A line's crossings cut it into gaps: gap i lies before crossing i, and the last
// one after all. On a closed mesh the count of crossings decides each gap. On an open one the solid's centres do, and
// the count only where they are too far apart to tell.
import type { Axis } from '../core/types.js';
import { stepOf, triangleOf, type Line } from '../geometry/lines.js';
import { normalOf } from '../geometry/triangle.js';
import { CAP, CONTACT, PARALLEL, ROUNDING, SHEET, type Faces } from './faces.js';
import type { Spans } from './spans.js';

/** The faces, and the voxel centres that they hold. */
export interface Body {
  faces: Faces;
  centres: Spans;
  /** For a closed mesh, the counts that are inside: all but 0, or the odd ones. */
  closedBy?: 'nonzero' | 'parity';
}

/** A centre that is nearer to a face than this, along a line, may have been rounded to its other side. In voxels. */
const CLEAR = 4 * ROUNDING;

/** Stands for a triangle where a stretch ends in open air, as in a hole that no cap spans. */
export const NO_FACE = -1;

/**
 * Writes for each gap how many of its two rays say inside. A ray does if it has ever left more faces than it has
 * entered. Unlike a sum, that does not grow under nested covers. `steps` has 1 where the line enters a face, −1 where it
 * leaves one, and 0 for a face that does not count.
 */
export function voteOnGaps(
  depths: ArrayLike<number>,
  steps: ArrayLike<number>,
  count: number,
  votes: Uint8Array,
): void {
  let level = 0;
  votes[0] = 0;
  for (let i = 0, lowest = 0; i < count; i++) {
    level += steps[i];
    votes[i + 1] = +(level > lowest);
    // Between faces in contact the order is chance.
    if (level < lowest && (i + 1 === count || depths[i + 1] - depths[i] > CONTACT)) lowest = level;
  }
  for (let i = count - 1, lowest = level; i >= 0; i--) {
    level -= steps[i];
    votes[i] += +(level > lowest);
    if (level < lowest && (i === 0 || depths[i] - depths[i - 1] > CONTACT)) lowest = level;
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
  /** What `cosineBetween` found: the first face's unit normal, pointing along the line. */
  readonly normal = new Float64Array(6);

  readonly #body: Body;
  readonly #closesGaps: boolean;
  #steps = new Int8Array(0);
  /** For each gap, the rays that say inside: in all, for one object's plain parts, and for its cuts. */
  #votes = new Uint8Array(0);
  #plainVotes = new Uint8Array(0);
  #cutVotes = new Uint8Array(0);
  /** Whether each crossing is on a face that cannot be seen by itself: a cap, a cut's, or one that is cut away. */
  #isGhost = new Uint8Array(0);
  #axis: Axis = 2;
  readonly #place = new Float64Array(2);

  /** Without `closesGaps`, faces in contact keep the gap between them, as true shares need. */
  constructor(body: Body, closesGaps = true) {
    this.#body = body;
    this.#closesGaps = closesGaps;
  }

  /** Takes a line along `axis`. Its place u, v and its depths are in voxels, with centres at whole numbers. */
  find(line: Line, axis: Axis, u: number, v: number): void {
    const { count, depths, codes } = line;
    if (count >= this.#steps.length) this.#makeRoom(2 * count + 2);
    this.#axis = axis;
    this.#place[0] = u;
    this.#place[1] = v;
    this.count = 0;
    this.isInsideOut = this.isUnbalanced = false;
    const votes = this.#votes;
    const isCounted = this.#body.faces.bodies ? this.#voteByObject(line) : this.#vote(line, 0, votes);

    let start = -1;
    let from = -Infinity;
    let before = isCounted ? false : this.#isInside(line, 0, true);
    for (let i = 0; i < count; i++) {
      const after = isCounted ? votes[i + 1] > 0 : this.#isInside(line, i + 1, false);
      if (before !== after) {
        if (before) this.#add(line, from, start, depths[i], i);
        from = depths[i];
        start = i;
      } else if (!before && !this.#isGhost[i] && this.#body.faces.roles[triangleOf(codes[i])] !== CAP) {
        this.#add(line, depths[i], i, depths[i], i);
      }
      before = isCounted || i + 1 === count ? after : this.#isInside(line, i + 1, true);
      if (before === after) continue;
      const change = this.#changeWithin(depths[i], depths[i + 1], after);
      if (after) this.#add(line, from, start, change, -1);
      from = change;
      start = -1;
    }
    if (before) this.#add(line, from, start, Infinity, -1);
  }

  /** The cosine between two triangles, with both normals turned to point along the line. */
  cosineBetween(first: number, second: number): number {
    const { normal } = this;
    normalOf(this.#body.faces, first, normal);
    normalOf(this.#body.faces, second, normal, 3);
    const cosine = normal[0] * normal[3] + normal[1] * normal[4] + normal[2] * normal[5];
    return normal[this.#axis] * normal[3 + this.#axis] < 0 ? -cosine : cosine;
  }

  /** Whether two faces that the line meets this far apart are in contact. */
  #areInContact(first: number, second: number, distance: number): boolean {
    // Farther apart, a line along another axis meets them more squarely.
    if (distance > 4 * CONTACT || first === NO_FACE || second === NO_FACE) return false;
    return this.cosineBetween(first, second) > PARALLEL && distance * Math.abs(this.normal[this.#axis]) < CONTACT;
  }

  /** Adds the stretch between two crossings, or −1 for none. */
  #add({ codes }: Line, from: number, start: number, to: number, end: number): void {
    const { ends, triangles } = this;
    const { roles, bodies } = this.#body.faces;
    const first = start < 0 ? NO_FACE : triangleOf(codes[start]);
    const last = end < 0 ? NO_FACE : triangleOf(codes[end]);
    // What a flush cut leaves is a sliver, and so is the space between two caps.
    const isSuspect =
      bodies && (bodies[first] | bodies[last]) & 1 ? this.#closesGaps : roles[first] === CAP && roles[last] === CAP;
    if (isSuspect && this.#areInContact(first, last, to - from)) return;

    const at = 2 * this.count;
    if (at > 0 && this.#closesGaps && this.#areInContact(triangles[at - 1], first, from - ends[at - 1])) this.count--;
    else {
      ends[at] = from;
      triangles[at] = first;
    }
    ends[2 * this.count + 1] = to;
    triangles[2 * this.count++ + 1] = last;
  }

  /** Writes the votes of one body's faces, and tells whether the count alone decides. */
  #vote({ count, depths, codes }: Line, body: number, votes: Uint8Array): boolean {
    const { faces, closedBy } = this.#body;
    const { roles, bodies } = faces;
    const steps = this.#steps;
    const insideBits = closedBy === 'parity' ? 1 : -1;
    let level = 0;
    let isInsideOut = false;
    votes[0] = 0;
    for (let i = 0; i < count; i++) {
      const triangle = triangleOf(codes[i]);
      level += steps[i] = roles[triangle] === SHEET || (bodies && bodies[triangle] !== body) ? 0 : stepOf(codes[i]);
      votes[i + 1] = level & insideBits ? 2 : 0;
      if (level < 0 && depths[i + 1] - depths[i] > CONTACT) isInsideOut = true;
    }
    // A line can slip through a crack that rounding closes.
    const isCounted = closedBy !== undefined && (level & insideBits) === 0;
    this.isUnbalanced ||= level !== 0;
    if (isCounted) this.isInsideOut ||= isInsideOut;
    else voteOnGaps(depths, steps, count, votes);
    return isCounted;
  }

  /** The same for objects with cuts: each is its plain parts less its cuts, and they unite. */
  #voteByObject(line: Line): boolean {
    const { count, codes } = line;
    const bodies = this.#body.faces.bodies as Uint32Array;
    const [votes, plain, cut] = [this.#votes, this.#plainVotes, this.#cutVotes];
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
        if ((body & ~1) === object) this.#isGhost[i] = +(body !== object || cut[i] === 2);
      }
    }
    return isCounted;
  }

  /** On an open mesh, whether a gap is inside at its upper end, or else at its lower. */
  #isInside({ count, depths }: Line, gap: number, atUpperEnd: boolean): boolean {
    const votes = this.#votes;
    const lowest = gap === 0 ? -Infinity : Math.ceil(depths[gap - 1] + CLEAR);
    const highest = gap === count ? Infinity : Math.floor(depths[gap] - CLEAR);
    const nearest = atUpperEnd ? highest : lowest;
    const { window } = this.#body.centres;
    if (nearest < window[this.#axis] || nearest >= window[this.#axis + 3]) return votes[gap] === 2;
    const [u, v] = [this.#place[0], this.#place[1]];
    const isOnCentres = u === (u | 0) && v === (v | 0);
    if (lowest <= highest && isOnCentres) return this.#body.centres.hasOnLine(this.#axis, u, v, nearest);
    // Beside its centres, a line may run within a thin wall, or in the air along a thick one.
    if (lowest <= highest && votes[gap] < 2) {
      const isNearestSet = this.#body.centres.hasOnLine(this.#axis, Math.round(u), Math.round(v), nearest);
      return isNearestSet && (votes[gap] === 1 || this.#shareAround(nearest) > 0.999);
    }
    if (votes[gap] === 2) return true;
    const isBetweenWalls = votes[gap] === 0 && votes[gap - 1] === 2 && votes[gap + 1] === 2;
    return !isBetweenWalls && this.#shareAround(lowest) + this.#shareAround(highest) > 1.5;
  }

  /** How much of the line's place at a whole depth is set, interpolated between the four columns around it. */
  #shareAround(depth: number): number {
    const { centres } = this.#body;
    const axis = this.#axis;
    const u = Math.floor(this.#place[0]);
    const v = Math.floor(this.#place[1]);
    const s = this.#place[0] - u;
    const t = this.#place[1] - v;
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
      if (this.#shareAround(Math.round(middle)) > 0.5 === startsInside) from = middle;
      else to = middle;
    }
    return from / 2 + to / 2;
  }

  #makeRoom(crossings: number): void {
    this.ends = new Float64Array(2 * crossings);
    this.triangles = new Int32Array(2 * crossings);
    this.#steps = new Int8Array(crossings);
    [this.#votes, this.#plainVotes, this.#cutVotes, this.#isGhost] = [0, 1, 2, 3].map(() => new Uint8Array(crossings));
  }
}
