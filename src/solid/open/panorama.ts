// The view from any point of an open mesh, in 64 directions. Slanted bundles of lines are cast once and kept, and a
// point borrows the nearest line of each.
import { doubled } from '../../core/buffers.js';
import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import { LineCaster, stepOf, triangleOf, type Line, type LineBundle } from '../../geometry/lines.js';
import { measureTriangles } from '../../geometry/triangle.js';
import { SHEET, WALL } from '../faces.js';
import type { Mended } from '../mend/mend.js';
import { slantedBundles } from '../slanted.js';
import { voteOnGaps } from '../stretches.js';

const DIRECTIONS = 32;
/** A point from which no ray escapes is inside if this share of its rays says so. In a true cavity none does. */
const SEALED = 1 / 8;
/** Borrowed lines pass beside a point, so up to this many rays may escape from one that is sealed in. */
const STRAY_RAYS = 3;
/** The most that a sealed point's share counts for: enough to carry the vote alone. */
const MOST_WEIGHT = 1.5;
/** A cap is left out if it unbalances this share more of its lines than it balances. */
const HARMFUL = 0.25;
/** A line on which a cap would also hide the front of a wall, as the lid of a pot does, counts this many times. */
const LID = 3;

/** The crossings of all lines of a bundle. Those of line i are from `starts[i]` up to `starts[i + 1]`. */
interface KeptBundle extends LineBundle {
  starts: Uint32Array;
  depths: Float32Array;
  codes: Int32Array;
  /** For the gap before each crossing, how many of its two rays say inside, plus 4 for each that escapes. */
  votes: Uint8Array;
  /** The same for the gap after each line's last crossing. */
  lastVotes: Uint8Array;
}

export class Panorama {
  /** 1 for each triangle that counts: the walls, and the caps that are needed. */
  readonly counts: Uint8Array;
  readonly #bundles: KeptBundle[];

  private constructor(bundles: KeptBundle[], counts: Uint8Array) {
    this.#bundles = bundles;
    this.counts = counts;
  }

  static async of(mended: Mended, box: Box, task: Task): Promise<Panorama> {
    const { faces } = mended;
    const { areas } = await measureTriangles(faces, task);
    const bundles: KeptBundle[] = [];
    const caster = new LineCaster(faces);
    for (const bundle of slantedBundles(
      DIRECTIONS,
      box,
      areas.reduce((sum, area) => sum + area, 0),
    )) {
      bundles.push(await castAndKeep(caster, bundle, task));
    }
    const counts = await chooseCaps(mended, bundles, task);
    for (const bundle of bundles) {
      vote(bundle, counts, faces.roles);
      await task.pause();
    }
    return new Panorama(bundles, counts);
  }

  /** Between two lines, in voxels. Nothing finer can be seen. */
  get spacing(): number {
    const [x, y, z] = this.#bundles[0].frame;
    return 1 / Math.sqrt(x * x + y * y + z * z);
  }

  /** The share of a point's rays that say inside. It counts for more, the fewer rays escape. */
  shareInside(x: number, y: number, z: number): number {
    let inside = 0;
    let escapes = 0;
    for (const { frame, columns, rows, starts, depths, votes, lastVotes } of this.#bundles) {
      const column = Math.floor(frame[0] * x + frame[1] * y + frame[2] * z + frame[3] + 0.5);
      const row = Math.floor(frame[4] * x + frame[5] * y + frame[6] * z + frame[7] + 0.5);
      const depth = frame[8] * x + frame[9] * y + frame[10] * z + frame[11];
      if (column < 0 || row < 0 || column >= columns || row >= rows) {
        escapes += 2;
        continue;
      }
      const line = (row * columns + column) | 0;
      const end = starts[line + 1];
      let at = starts[line];
      while (at < end && depths[at] < depth) at++;
      const rays = at < end ? votes[at] : lastVotes[line];
      inside += rays & 3;
      escapes += rays >> 2;
    }
    const share = inside / (2 * DIRECTIONS);
    return Math.min(MOST_WEIGHT, share * (1 + (1 / SEALED - 1) * Math.max(0, 1 - escapes / STRAY_RAYS)));
  }
}

async function castAndKeep(caster: LineCaster, bundle: LineBundle, task: Task): Promise<KeptBundle> {
  const starts = new Uint32Array(bundle.columns * bundle.rows + 1);
  let [depths, codes] = [new Float32Array(1 << 13), new Int32Array(1 << 13)];
  let length = 0;
  const keep = (line: Line, column: number, row: number) => {
    while (length + line.count > codes.length) [depths, codes] = [doubled(depths), doubled(codes)];
    for (let i = 0; i < line.count; i++, length++) {
      depths[length] = line.depths[i];
      codes[length] = line.codes[i];
    }
    starts[row * bundle.columns + column + 1] = length;
  };
  await caster.cast(bundle, keep, task);
  for (let line = 1; line < starts.length; line++) starts[line] ||= starts[line - 1];
  const { frame, columns, rows } = bundle;
  return {
    frame,
    columns,
    rows,
    starts,
    depths,
    codes,
    votes: new Uint8Array(length),
    lastVotes: new Uint8Array(starts.length),
  };
}

/**
 * A line through a closed surface enters as often as it leaves. A cap is needed where it brings its lines nearer to that,
 * and harmful where loose faces close its rim already, as in a mesh that is cracked or built of panels.
 */
async function chooseCaps(
  { faces: { roles }, caps, patchOfWall }: Mended,
  bundles: KeptBundle[],
  task: Task,
): Promise<Uint8Array> {
  const capOf = new Int32Array(roles.length).fill(-1);
  for (const [i, { from, to }] of caps.entries()) capOf.fill(i, from, to);
  // A cap that no line meets is judged by its size: a hole's is small beside its patch.
  const lines = new Float64Array(caps.length).fill(1);
  const harm = Float64Array.from(caps, ({ area, patchArea }) => (area > patchArea / 2 ? 1 : -1));

  /** Whether the first wall behind a cap turns its front to it. */
  function hidesFront(codes: Int32Array, at: number, from: number, to: number): boolean {
    const inward = stepOf(codes[at]);
    do at += inward;
    while (at >= from && at < to && roles[triangleOf(codes[at])] !== WALL);
    return at >= from && at < to && stepOf(codes[at]) === inward;
  }

  function judge(codes: Int32Array, from: number, to: number): void {
    let surplus = 0;
    for (let at = from; at < to; at++) if (roles[triangleOf(codes[at])] === WALL) surplus += stepOf(codes[at]);
    for (let at = from; at < to; at++) {
      const cap = capOf[triangleOf(codes[at])];
      if (cap < 0) continue;
      const { patch } = caps[cap];
      let [own, meetsOwnWall] = [0, false];
      for (let other = from; other < to; other++) {
        const triangle = triangleOf(codes[other]);
        if (roles[triangle] === WALL) meetsOwnWall ||= patchOfWall[triangle] === patch;
        else if (capOf[triangle] >= 0 && caps[capOf[triangle]].patch === patch) own += stepOf(codes[other]);
      }
      lines[cap]++;
      // In at one cap and out at another is the way through a tube, and tells nothing.
      const change = own === 0 ? +meetsOwnWall : Math.sign(Math.abs(surplus + own) - Math.abs(surplus));
      harm[cap] += change > 0 && hidesFront(codes, at, from, to) ? LID : change;
    }
  }
  for (const { starts, codes } of caps.length > 0 ? bundles : []) {
    await task.inSteps(starts.length - 1, 1 << 12, (from, to) => {
      for (let line = from; line < to; line++)
        if (starts[line] < starts[line + 1]) judge(codes, starts[line], starts[line + 1]);
    });
  }
  return roles.map(
    (role, triangle) =>
      +(capOf[triangle] < 0 ? role !== SHEET : harm[capOf[triangle]] < HARMFUL * lines[capOf[triangle]]),
  );
}

function vote({ starts, depths, codes, votes, lastVotes }: KeptBundle, counts: Uint8Array, roles: Uint8Array): void {
  const steps = new Int8Array(votes.length);
  const [own, ownDepths] = [new Uint8Array(votes.length + 1), new Float64Array(votes.length)];
  for (let line = 0; line < starts.length - 1; line++) {
    const first = starts[line];
    const count = starts[line + 1] - first;
    // A sheet casts no vote but stops a ray, and a cap that was left out does neither.
    let [firstStop, lastStop] = [count, -1];
    for (let i = 0; i < count; i++) {
      steps[i] = counts[triangleOf(codes[first + i])] * stepOf(codes[first + i]);
      ownDepths[i] = depths[first + i];
      if (steps[i] === 0 && roles[triangleOf(codes[first + i])] !== SHEET) continue;
      firstStop = Math.min(firstStop, i);
      lastStop = i;
    }
    voteOnGaps(ownDepths, steps, count, own);
    for (let i = 0; i <= count; i++) own[i] += 4 * (+(i <= firstStop) + +(i > lastStop));
    for (let i = 0; i < count; i++) votes[first + i] = own[i];
    lastVotes[line] = own[count];
  }
}
