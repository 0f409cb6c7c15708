// Cuts a triangle along its seams, and keeps the pieces that bound the solid. No seam crosses a piece, so one line through
// it tells for all of it. Two halves that are both kept are joined again.
import type { Span } from '../../core/threads/in-pieces.js';
import type { Kernel } from '../../core/threads/kernel.js';
import { buildTree } from '../../geometry/bvh.js';
import { Polygon, Soup } from '../../geometry/polygon.js';
import { cornersOf } from '../../geometry/triangle.js';
import type { Doubts } from '../doubts.js';
import { CONTACT } from '../faces.js';
import { NearDoubts } from '../near-doubts.js';
import type { Spans } from '../spans.js';
import { copiedBody, copiedSpans, type Body } from '../stretches.js';
import { DoubtFinder } from './doubt-finder.js';
import { Exposure } from './exposure.js';
import { Plane } from './plane.js';
import { SEAM, Seams } from './seams.js';

/** A piece with more seams than this is halved, which parts them faster than cutting along one. */
const CROWDED = 4;
/** A piece of this size, in voxels, that has twice as many is judged whole. */
const SMALL = 1;
/** A piece of this mean width may lie within a gap between faces in contact, also if that runs aslant. */
const SLIVER = 1.5 * CONTACT;
/** A longer one is halved first, since its box has far more grid lines than it does. */
const LONGEST_SLIVER = 32;
/** In rough work, a piece up to this size is judged by the centres if they all agree. */
const FEW_CENTRES = 6;
/** In rough work, a triangle that is no wider than this, in voxels, has fewer small pieces than it may have seams. */
const NARROW = 3;
/** On an open mesh the solid may end with no seam, so no piece is larger than this, in voxels. */
const LARGEST_OPEN = 16;
/** Seams and triangles between two pauses. */
const CHUNK = 1 << 15;

class Piece extends Polygon {
  /** The places of the seams that cross it. */
  seamsFrom = 0;
  seamsTo = 0;
  /** Once it is cut: how many triangles had been kept by then, and how many pieces dropped. Else −1. */
  keptBefore = -1;
  droppedBefore = 0;
}

export interface TrimPlan extends Body {
  doubts: Doubts;
  /** The triangles that are near them. */
  doubtful: Uint32Array;
  slits: Spans;
  isClipped: boolean;
  /** Whether every small piece is judged by the centres. */
  isRough: boolean;
}

/** It gives the triangles that it keeps, and whether some piece was judged by the centres. */
export const trimKernel: Kernel<TrimPlan, Span, { kept: Float64Array; hasGuessed: boolean }> = async (plan, task) => {
  const { faces, doubtful, slits } = plan;
  const finder = new DoubtFinder(new NearDoubts(plan.doubts), plan.centres.window, plan.isClipped);
  const plane = new Plane();
  // A face that crosses or touches another is in doubt too.
  const others = { positions: faces.positions, indices: cornersOf(faces.indices, doubtful) };
  const seams = new Seams(others, await buildTree(others, task), plane);
  const exposure = await Exposure.of(copiedBody(plan), copiedSpans(slits), finder, plane, task);
  return async ([from, to]) => {
    const trimmer = new Trimmer(plan, finder, plane, seams, exposure);
    while (trimmer.trimSome(doubtful.subarray(from, to))) await task.pause();
    return { kept: trimmer.kept.positions, hasGuessed: trimmer.hasGuessed };
  };
};

class Trimmer {
  readonly kept = new Soup();
  hasGuessed = false;
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  readonly #largest: number;
  readonly #isRough: boolean;
  /** The first `#waiting` pieces are still to be done, and the others are spare. */
  readonly #stack = [new Piece()];
  #waiting = 0;
  #dropped = 0;
  #next = 0;
  /** Of the piece in hand. */
  readonly #box: Float64Array;
  /** Whether the triangle is halved into small pieces with no regard to seams. */
  #isDiced = false;
  /** Whether it is no sliver itself. */
  #isWide = false;

  constructor(
    { faces, closedBy, isRough }: TrimPlan,
    private readonly finder: DoubtFinder,
    private readonly plane: Plane,
    private readonly seams: Seams,
    private readonly exposure: Exposure,
  ) {
    [this.#positions, this.#indices, this.#isRough, this.#box] = [faces.positions, faces.indices, isRough, finder.box];
    this.#largest = closedBy ? Infinity : LARGEST_OPEN;
  }

  #start(triangle: number): void {
    const twiceArea = this.plane.setTo(this.#positions, this.#indices, triangle);
    if (twiceArea === 0) return;
    const whole = this.#stack[0];
    whole.setToTriangle(this.#positions, this.#indices, triangle);
    whole.findBox(this.#box);
    this.#isDiced = this.#isRough && twiceArea <= NARROW * this.#size();
    this.#isWide = twiceArea > 3 * SLIVER * this.#size();
    whole.seamsTo = this.#isDiced ? 0 : this.seams.find(whole, this.#box);
    whole.keptBefore = -1;
    this.exposure.work += this.#isDiced ? 1 : this.seams.tried;
    this.#waiting = 1;
  }

  /** Works through a list, and tells whether it stopped for a pause. */
  trimSome(triangles: Uint32Array): boolean {
    for (const exposure = this.exposure; exposure.work < CHUNK; exposure.work++) {
      while (this.#waiting === 0 && this.#next < triangles.length) this.#start(triangles[this.#next++]);
      if (this.#waiting === 0) return false;
      const piece = this.#stack[this.#waiting - 1];
      if (piece.keptBefore >= 0 && piece.droppedBefore === this.#dropped) {
        this.kept.count = piece.keptBefore;
        this.kept.add(piece);
      } else if (piece.keptBefore < 0 && piece.length >= 9) {
        const isExposed = this.#judge(piece);
        if (isExposed === undefined) {
          this.#cut(piece);
          continue;
        }
        if (isExposed) this.kept.add(piece);
        else this.#dropped++;
      }
      this.#waiting--;
    }
    this.exposure.work = 0;
    return true;
  }

  /** Whether a piece is exposed, or nothing if it must be cut. */
  #judge(piece: Piece): boolean | undefined {
    const exposure = this.exposure;
    if (!this.finder.isInDoubt(piece)) return true;
    const size = this.#size();
    const seams = (piece.seamsTo - piece.seamsFrom) / SEAM;
    exposure.work += seams;
    if (seams === 0 && !this.#isDiced && size <= this.#largest) return this.#judgeSeamless(piece, size);
    if (this.#isRough ? size > FEW_CENTRES : size > SMALL || seams <= 2 * CROWDED) return undefined;
    this.hasGuessed = true;
    if (this.#distanceFromGrid() > 0) return size <= SMALL ? exposure.byLine(piece) : undefined;
    return size <= SMALL ? exposure.asWhole(piece, this.#box, size > SMALL / 2) : exposure.byAllCentres(this.#box);
  }

  #judgeSeamless(piece: Piece, size: number): boolean | undefined {
    const { exposure, plane } = this;
    const box = this.#box;
    const isOnGrid = this.#distanceFromGrid() === 0;
    // A sliver may be the floor of a gap between faces in contact, in which a line would run and find air.
    if (this.#isWide && isOnGrid && piece.shadowAlong(plane.w) < SLIVER * size) {
      if (size > LONGEST_SLIVER) return undefined;
      const verdict = size > SMALL ? exposure.byAllCentres(box) : exposure.byNearestCentres(piece) === true;
      if (verdict !== true) return verdict;
    }
    if (!exposure.byLine(piece)) return false;
    const mayEndUnseamed = this.#largest < Infinity && size > SMALL && isOnGrid;
    return mayEndUnseamed && exposure.isAmidCentres(piece, box) ? undefined : true;
  }

  /** Puts its two halves on the stack: those on either side of its last seam, or of the middle of its longer side. */
  #cut(piece: Piece): void {
    const { u, v } = this.plane;
    const seams = this.seams;
    const box = this.#box;
    const { seamsFrom } = piece;
    let { seamsTo } = piece;
    // The cut is the line a u + b v = level.
    let a = +(box[3 + u] - box[u] > box[3 + v] - box[v]);
    let b = 1 - a;
    let level = a * (box[u] / 2 + box[3 + u] / 2) + b * (box[v] / 2 + box[3 + v] / 2);
    if (seamsTo > seamsFrom && seamsTo - seamsFrom <= SEAM * (this.#size() > SMALL ? CROWDED : 2 * CROWDED)) {
      seamsTo -= SEAM;
      a = seams.ends[seamsTo + 3] - seams.ends[seamsTo + 1];
      b = seams.ends[seamsTo] - seams.ends[seamsTo + 2];
      level = a * seams.ends[seamsTo] + b * seams.ends[seamsTo + 1];
    }
    const above = (this.#stack[this.#waiting++] ??= new Piece());
    const below = (this.#stack[this.#waiting++] ??= new Piece());
    piece.split(
      u === 0 ? a : v === 0 ? b : 0,
      u === 1 ? a : v === 1 ? b : 0,
      u === 2 ? a : v === 2 ? b : 0,
      level,
      below,
      above,
    );
    above.seamsFrom = piece.seamsTo;
    below.seamsFrom = above.seamsTo = seams.clip(seamsFrom, seamsTo, above.seamsFrom, a, b, level);
    below.seamsTo = seams.clip(seamsFrom, seamsTo, below.seamsFrom, -a, -b, -level);
    above.keptBefore = below.keptBefore = -1;
    piece.keptBefore = this.kept.count;
    piece.droppedBefore = this.#dropped;
  }

  /** The longer side of the piece in hand, as it is seen squarely. Away from the grid it counts as smaller by as much. */
  #size(): number {
    const { u, v } = this.plane;
    const box = this.#box;
    return Math.max(box[3 + u] - box[u], box[3 + v] - box[v]) - this.#distanceFromGrid();
  }

  #distanceFromGrid(): number {
    const box = this.#box;
    const window = this.finder.window;
    let distance = 0;
    for (let a = 0; a < 3; a++) distance = Math.max(distance, box[a] - window[3 + a], window[a] - box[3 + a]);
    return distance;
  }
}
