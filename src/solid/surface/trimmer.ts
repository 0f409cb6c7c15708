// Cuts triangles into pieces that are each exposed or buried, and keeps the exposed ones. Two halves that are both kept are
// joined again.
//
// A triangle is cut along its seams, and a probe judges each piece, which is exact. Where that would take too long or cannot
// tell, a piece is diced instead: it is cut wherever the verdicts of its cells change.
import type { Span } from '../../core/threads/in-pieces.js';
import type { Kernel } from '../../core/threads/kernel.js';
import { buildTree } from '../../geometry/bvh.js';
import { Polygon, Soup } from '../../geometry/polygon.js';
import { cornersOf } from '../../geometry/triangle.js';
import type { VoxelWindow } from '../../grid/window.js';
import type { Doubts } from '../doubts.js';
import { CONTACT } from '../faces.js';
import type { LineEnds } from '../line-ends.js';
import { NearDoubts } from '../near-doubts.js';
import type { Spans } from '../spans.js';
import { copiedBody, copiedSpans, type Body } from '../stretches.js';
import { Cells } from './cells.js';
import { Plane } from './plane.js';
import { Probe } from './probe.js';
import { SEAM, Seams } from './seams.js';

/** A piece with more seams than this is halved, which parts them faster than cutting along one. */
const CROWDED = 4;
/** A piece of this size, in voxels, that has twice as many is diced. */
const SMALL = 1;
/** Beyond the window, a small piece may be larger by this share of its distance. */
const FAR = 1 / 16;
/** A piece of this mean width may be the floor of a gap between faces in contact, in which a probe would find air. */
const SLIVER = 1.5 * CONTACT;
/** A diced piece that is wider than this is halved, or a slanted border would cut it into long strips. */
const WIDEST_DICED = 6;
/** A piece's cells are asked without a pause, so a larger one is halved first. */
const LARGEST = 512;
/** Seams, cells and triangles between two pauses. */
const CHUNK = 1 << 15;

class Piece extends Polygon {
  /** The places of the seams that cross it. */
  seamsFrom = 0;
  seamsTo = 0;
  /** Whether cells judge it, and whether a probe had found it exposed before. */
  isDiced = false;
  isProbed = false;
  /** Once it is cut: how many triangles had been kept by then, and how many pieces dropped. Else −1. */
  keptBefore = -1;
  droppedBefore = 0;
}

export interface TrimPlan extends Body {
  cuts?: Spans;
  doubts: Doubts;
  /** The window, if faces reach past it. No grid line has met those. */
  trusted?: VoxelWindow;
  ends: LineEnds[];
  /** The triangles that are in doubt, if their seams are to be looked for. Else every triangle is diced. */
  seamed?: Uint32Array;
}

/** It gives the triangles that it keeps, and whether dicing may have left holes between them. */
export const trimKernel: Kernel<TrimPlan, Span, { kept: Float64Array; hasHoles: boolean }> = async (plan, task) => {
  const { faces, seamed, trusted } = plan;
  const [body, doubts, plane] = [copiedBody(plan), new NearDoubts(plan.doubts, trusted), new Plane()];
  // A face that crosses or touches another is in doubt too.
  const others = { positions: faces.positions, indices: cornersOf(faces.indices, seamed ?? []) };
  const seams = new Seams(others, await buildTree(others, task), plane);
  const cells = new Cells(faces, body.centres, plan.cuts && copiedSpans(plan.cuts), plan.ends, plane);
  const probe = seamed || trusted ? await Probe.of(body, doubts, plane, task) : undefined;
  return async ([from, to]) => {
    const trimmer = new Trimmer(plan, from, doubts, plane, seams, cells, probe);
    while (trimmer.trimSome(to)) await task.pause();
    return { kept: trimmer.kept.positions, hasHoles: trimmer.hasHoles };
  };
};

class Trimmer {
  readonly kept = new Soup();
  hasHoles = false;
  readonly #positions: Float64Array;
  readonly #indices: Uint32Array;
  readonly #window: Float64Array;
  readonly #isExact: boolean;
  readonly #isOpen: boolean;
  /** The first `#waiting` pieces are still to be done, and the others are spare. */
  readonly #stack = [new Piece()];
  private waiting = 0;
  private dropped = 0;
  /** Of the piece in hand. */
  private readonly box = new Float64Array(6);

  constructor(
    { faces, centres, closedBy, seamed }: TrimPlan,
    private next: number,
    private readonly doubts: NearDoubts,
    private readonly plane: Plane,
    private readonly seams: Seams,
    private readonly cells: Cells,
    private readonly probe?: Probe,
  ) {
    [this.#positions, this.#indices] = [faces.positions, faces.indices];
    this.#window = Float64Array.from(centres.window);
    [this.#isExact, this.#isOpen] = [seamed !== undefined, !closedBy && !faces.isCapped];
  }

  /** Works through the triangles up to `end`, and tells whether it stopped for a pause. */
  trimSome(end: number): boolean {
    for (const plane = this.plane; plane.work < CHUNK; plane.work++) {
      if (this.waiting === 0 && this.next === end) return false;
      if (this.waiting === 0) this.#start(this.next++);
      const piece = this.#stack[this.waiting - 1];
      if (piece.keptBefore >= 0 && piece.droppedBefore === this.dropped) {
        this.kept.count = piece.keptBefore;
        this.kept.add(piece);
      } else if (piece.keptBefore < 0 && piece.length >= 9) {
        const isExposed = this.#judge(piece);
        if (isExposed === undefined) continue;
        if (isExposed) this.kept.add(piece);
        else this.dropped++;
      }
      this.waiting--;
    }
    this.plane.work = 0;
    return true;
  }

  #start(triangle: number): void {
    const whole = this.#stack[this.waiting++];
    whole.setToTriangle(this.#positions, this.#indices, triangle);
    if (this.plane.setTo(this.#positions, this.#indices, triangle) === 0) whole.length = 0;
    whole.findBox(this.box);
    whole.seamsTo = this.#isExact && whole.length > 0 && this.doubts.areNear(this.box) ? this.seams.find(whole) : 0;
    whole.isDiced = !this.#isExact;
    whole.isProbed = false;
    whole.keptBefore = -1;
  }

  /** Tells whether a piece is exposed, or else cuts it. */
  #judge(piece: Piece): boolean | undefined {
    const { plane, cells, probe } = this;
    const box = this.box;
    piece.findBox(box);
    if (!this.doubts.areNear(box)) return true;
    const seams = (piece.seamsTo - piece.seamsFrom) / SEAM;
    const size = Math.max(box[3 + plane.u] - box[plane.u], box[3 + plane.v] - box[plane.v]);
    // Beyond the window there are no cells.
    let overhang = 0;
    let distance = 0;
    for (let a = 0; a < 3; a++) {
      overhang = Math.max(overhang, box[3 + a] - this.#window[3 + a], this.#window[a] - box[a]);
      distance = Math.max(distance, box[a] - this.#window[3 + a], this.#window[a] - box[3 + a]);
    }
    const hasCells = !probe || (overhang < 0.5 && this.#window[3] > 0);
    const isSmall = size <= SMALL + distance * FAR;
    plane.work += seams;

    if (isSmall && seams > 2 * CROWDED) piece.isDiced = this.hasHoles = true;
    if (!piece.isDiced && seams > 0) return this.#cutAlongSeam(piece, seams > (isSmall ? 2 * CROWDED : CROWDED));
    if (hasCells && size > LARGEST) return this.#halve(piece);
    if (probe && (!piece.isDiced || (!hasCells && isSmall))) {
      const isExposed = probe.isExposed(piece);
      if (!hasCells) return isExposed;
      // On an open mesh the solid may also end where there is no seam.
      if (piece.shadowAlong(plane.w) < SLIVER * size) piece.isDiced = piece.isProbed = isExposed;
      else piece.isDiced = this.#isOpen && !cells.confirm(piece, box, isExposed);
      if (!piece.isDiced) return isExposed;
    }
    if (!hasCells) return this.#halve(piece);
    const verdict = cells.judge(piece, box, piece.isProbed);
    if (verdict !== undefined) return verdict;
    if (piece.shadowAlong(plane.w) > WIDEST_DICED * size) return this.#halve(piece);
    return this.#cut(piece, cells.border[0], cells.border[1], cells.border[2]);
  }

  #cutAlongSeam(piece: Piece, isCrowded: boolean): undefined {
    if (isCrowded) return this.#halve(piece);
    const { ends } = this.seams;
    const last = piece.seamsTo - SEAM;
    const a = ends[last + 3] - ends[last + 1];
    const b = ends[last] - ends[last + 2];
    return this.#cut(piece, a, b, a * ends[last] + b * ends[last + 1], last);
  }

  /** Across its longer side, and between two cells if it is long enough. */
  #halve(piece: Piece): undefined {
    const { u, v } = this.plane;
    const box = this.box;
    const axis = box[3 + u] - box[u] > box[3 + v] - box[v] ? u : v;
    const middle = box[axis] / 2 + box[3 + axis] / 2;
    return this.#cut(piece, +(axis === u), +(axis === v), box[3 + axis] - box[axis] > 4 ? Math.round(middle) : middle);
  }

  /** Puts on the stack its halves on both sides of the line a u + b v = `level`. They share its seams up to `seamsTo`. */
  #cut(piece: Piece, a: number, b: number, level: number, seamsTo = piece.seamsTo): undefined {
    const { u, v } = this.plane;
    const { seams } = this;
    const { seamsFrom } = piece;
    const above = (this.#stack[this.waiting++] ??= new Piece());
    const below = (this.#stack[this.waiting++] ??= new Piece());
    const x = u === 0 ? a : v === 0 ? b : 0;
    const y = u === 1 ? a : v === 1 ? b : 0;
    piece.split(x, y, u === 2 ? a : v === 2 ? b : 0, level, below, above);
    above.seamsFrom = piece.seamsTo;
    below.seamsFrom = above.seamsTo = seams.clip(seamsFrom, seamsTo, above.seamsFrom, a, b, level);
    below.seamsTo = seams.clip(seamsFrom, seamsTo, below.seamsFrom, -a, -b, -level);
    above.isDiced = below.isDiced = piece.isDiced;
    above.isProbed = below.isProbed = piece.isProbed;
    above.keptBefore = below.keptBefore = -1;
    piece.keptBefore = this.kept.count;
    piece.droppedBefore = this.dropped;
  }
}
