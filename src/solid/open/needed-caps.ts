// A line through a closed surface enters as often as it leaves. A cap is needed where it brings its lines nearer to that,
// and harmful where loose faces close its rim already, as in a mesh that is cracked or built of panels.
import type { Task } from '../../core/task.js';
import { crossingsOf, type Crossings } from '../../geometry/crossings.js';
import { stepOf, triangleOf } from '../../geometry/lines.js';
import type { LineBundle } from '../../geometry/segments.js';
import { CAP, WALL } from '../faces.js';
import type { Cap, Mended } from '../mend/mend.js';

/** A cap is left out if it unbalances this share more of its lines than it balances. */
const HARMFUL = 0.25;
/** A line on which a cap would also hide the front of a wall, as the lid of a pot does, counts this many times. */
const LID = 3;

export class CapJudge {
  /** Those of each bundle so far. */
  readonly crossings: Crossings[] = [];
  /** For each cap, the lines that meet it, and how many more of them it unbalances than it balances. */
  readonly #lines: Float64Array;
  readonly #harm: Float64Array;
  readonly #roles: Uint8Array;
  /** For each triangle of a cap, the cap's number. For those and for the walls, their patch. */
  readonly #capOf: Uint32Array;
  readonly #patchOf: Uint32Array;

  constructor(private readonly mended: Mended) {
    const { faces, caps, patchOfWall } = mended;
    // A cap that no line meets is judged by its size: a hole's is small beside its patch.
    this.#lines = new Float64Array(caps.length).fill(1);
    this.#harm = Float64Array.from(caps, ({ area, patchArea }) => (area > patchArea / 2 ? 1 : -1));
    this.#roles = faces.roles;
    this.#capOf = new Uint32Array(faces.roles.length);
    this.#patchOf = new Uint32Array(faces.roles.length);
    this.#patchOf.set(patchOfWall);
    for (const [cap, { from, to, patch }] of caps.entries()) {
      this.#capOf.fill(cap, from, to);
      this.#patchOf.fill(patch, from, to);
    }
  }

  /** Casts more bundles, and judges by all so far. */
  async findNeeded(bundles: LineBundle[], task: Task): Promise<Cap[]> {
    for await (const own of crossingsOf(this.mended.faces, bundles, task)) {
      this.crossings.push(own);
      if (this.mended.caps.length === 0) continue;
      await task.inSteps(own.starts.length - 1, 1 << 12, (from, to) => this.#followLines(own, from, to));
    }
    return this.mended.caps.filter((_, cap) => this.#harm[cap] < HARMFUL * this.#lines[cap]);
  }

  #followLines({ starts, codes }: Crossings, from: number, to: number): void {
    for (let at = starts[from], line = from; at < starts[to]; at++) {
      if (this.#roles[triangleOf(codes[at])] !== CAP) continue;
      while (starts[line + 1] <= at) line++;
      this.#judge(codes, at, starts[line], starts[line + 1]);
    }
  }

  /** Takes the crossing of a cap, and those of its line. */
  #judge(codes: Int32Array, at: number, from: number, to: number): void {
    const roles = this.#roles;
    const patch = this.#patchOf[triangleOf(codes[at])];
    let surplus = 0;
    let own = 0;
    let meetsOwnWall = false;
    for (let other = from; other < to; other++) {
      const triangle = triangleOf(codes[other]);
      if (roles[triangle] === WALL) surplus += stepOf(codes[other]);
      if (this.#patchOf[triangle] !== patch) continue;
      meetsOwnWall ||= roles[triangle] === WALL;
      if (roles[triangle] === CAP) own += stepOf(codes[other]);
    }
    // In at one cap and out at another is the way through a tube, and tells nothing.
    const change = own === 0 ? +meetsOwnWall : Math.sign(Math.abs(surplus + own) - Math.abs(surplus));
    const inward = stepOf(codes[at]);
    let wall = at + inward;
    while (wall >= from && wall < to && roles[triangleOf(codes[wall])] !== WALL) wall += inward;
    const hidesFront = wall >= from && wall < to && stepOf(codes[wall]) === inward;
    const cap = this.#capOf[triangleOf(codes[at])];
    this.#lines[cap]++;
    this.#harm[cap] += change > 0 && hidesFront ? LID : change;
  }
}
