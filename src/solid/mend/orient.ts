// Finds the outside of each patch, by lines from all directions (after Takayama, Jacobson, Kavan and Sorkine-Hornung
// 2014). A patch keeps the direction that its file gives it, unless it is seen almost only from behind.
import type { Task } from '../../core/task.js';
import type { Box } from '../../core/types.js';
import { crossingsOf, type Crossings } from '../../geometry/crossings.js';
import { stepOf, triangleOf } from '../../geometry/lines.js';
import { slantedBundles } from '../slanted.js';
import { isPanel, type Patch, type Patches } from './patches.js';
import type { Welded } from './weld.js';

/**
 * 1 keeps a patch as it runs, and −1 turns it over. A sheet has the same on both sides, be that air or solid. A back is
 * the reverse of a two-sided face, cut into other triangles than its front.
 */
export type Verdict = 1 | -1 | 'sheet' | 'back';

const DIRECTIONS = 16;
/** A side is well seen if it gets this share of the other's looks. The inside of a box with no lid gets a fifth. */
const WELL_SEEN = 0.22;
/** A side that is open on fewer than this share of the lines through it is seen only by leaks. */
const LEAKS = 0.02;
/** So many looks at a small patch can come through a hole by chance. */
const FEW = 2;

/** What the lines through a patch found. Its front is the side that it faces as it runs. */
class Sight {
  lines = 0;
  /** The lines that reach open air from its front, and from its back. */
  front = 0;
  back = 0;
  /** The same among the lines that pass no hole, as far as an even number of crossings shows. */
  wholeLines = 0;
  wholeFront = 0;
  wholeBack = 0;
  /** Those of them that have crossed an even number of faces when they reach its front, less the others. */
  parity = 0;
  /** The lines on which a face of the opposite direction lies on it. */
  covered = 0;
  /** The outermost patch on its last line. */
  around = -1;
}

/** For each patch. One that no line meets has none. */
type Sights = (Sight | undefined)[];

/** Faces that are nearer than `coincident` voxels lie on each other. */
export async function orientPatches(mesh: Welded, patches: Patches, box: Box, coincident: number, task: Task) {
  const { list } = patches;
  const areaOf = (some: Patch[]) => some.reduce((sum, { area }) => sum + area, 0);
  const sights: Sights = list.map(() => undefined);
  for await (const crossings of crossingsOf(mesh, slantedBundles(DIRECTIONS, box, areaOf(list)), task))
    look(crossings, mesh.senses, patches, coincident, sights);
  const isOneSided = areaOf(list.filter(senseOf)) > areaOf(list) / 2;
  // In a one-sided file, a face that is stored both ways between junctions is the wall of two parts, unless it is well seen.
  const leaksOf = (patch: Patch) => (isOneSided && senseOf(patch) === 0 && isJoint(patch) ? WELL_SEEN : LEAKS);
  const seen = list.map((patch, i) => sights[i] && verdictBySight(patch, sights[i], leaksOf(patch)));
  await task.pause();

  /** 1 if the file winds a patch outward, −1 if inward, and 0 if it gives no direction. */
  const fileIsRight = (i: number) =>
    typeof seen[i] === 'number' ? seen[i] * senseOf(list[i]) : Math.abs(senseOf(list[i]));
  const isAsWound =
    areaOf(list.filter((patch, i) => typeof seen[i] === 'number' && seen[i] !== senseOf(patch))) < LEAKS * areaOf(list);
  return list.map((patch, i): Verdict => {
    const { around = i, parity = 0, wholeLines = 0 } = sights[i] ?? {};
    if (seen[i]) return seen[i];
    // A hidden patch is as right or wrong as the one around it, so a mirrored part's cavity is mirrored too.
    const inherited = senseOf(patch) * fileIsRight(around);
    const isClosed = patch.freeEdges + patch.junctionEdges === 0;
    if (isJoint(patch) && !(isAsWound && inherited)) return 'sheet';
    if (inherited) return inherited as Verdict;
    // With no word from the file, a shell within another is a cavity, unless it passes through other faces.
    if (Math.abs(parity) > (isClosed ? 0.95 : 0.5) * wholeLines) return Math.sign(parity) as Verdict;
    return isClosed || (wholeLines === 0 && patch.freeEdges === 0) ? (patch.volume < 0 ? -1 : 1) : 'sheet';
  });
}

/** The way that the file winds a patch, or 0 if it stores both sides or does not agree with itself. */
const senseOf = ({ wound, area }: Patch) => (Math.abs(wound) > area / 2 ? Math.sign(wound) : 0);

const isJoint = ({ junctionEdges, freeEdges }: Patch) => junctionEdges > freeEdges;

/** Gives nothing for a patch that is hidden but for the share `leaks` of its lines. */
function verdictBySight(patch: Patch, sight: Sight, leaks: number): Verdict | undefined {
  const sense = senseOf(patch);
  const isWellSeen = (side: number, other: number) => side > WELL_SEEN * other;
  const { front, back, wholeFront, wholeBack } = sight;
  const isOpenBothWays = isWellSeen(front, back) && isWellSeen(back, front) && isWellSeen(front + back, sight.lines);
  // One side of a curved patch may be the inside of a tube or a cup, but only if the file says which.
  const couldEnclose =
    patch.freeEdges + patch.junctionEdges === 0 || (sense !== 0 && !(isPanel(patch) && patch.freeEdges > 0));
  if (isOpenBothWays && !couldEnclose && Math.min(front, back) > FEW) return 'sheet';
  if (Math.max(wholeFront, wholeBack) <= leaks * sight.lines + 1) return undefined;
  if (sense === 0) return wholeFront > wholeBack ? 1 : -1;
  if (sense > 0 ? isWellSeen(front, back) : isWellSeen(back, front)) return sense as Verdict;
  // The back of a two-sided face, cut into other triangles than its front.
  return sight.covered > sight.lines / 2 ? 'back' : (-sense as Verdict);
}

/** Adds what a bundle's lines find to `sights`. */
function look(crossings: Crossings, senses: Int32Array, patches: Patches, coincident: number, sights: Sights): void {
  const { starts, depths, codes } = crossings;
  const { patchOf, turns } = patches;
  for (let line = 0; line < starts.length - 1; line++) {
    const from = starts[line];
    const to = starts[line + 1];
    // Faces that lie on each other are one layer.
    let layers = 1;
    for (let i = from + 1; i < to; i++) if (depths[i] - depths[i - 1] > coincident) layers++;
    for (let first = from, layer = 0; first < to; layer++) {
      let end = first;
      let wound = 0;
      do wound += stepOf(codes[end]) * Math.sign(senses[triangleOf(codes[end])]);
      while (++end < to && depths[end] - depths[end - 1] <= coincident);
      const isCovered = end - first > 1 && wound === 0;
      for (; first < end; first++) {
        const face = triangleOf(codes[first]);
        const sight = (sights[patchOf[face]] ??= new Sight());
        const meetsFront = stepOf(codes[first]) === turns[face];
        const front = +(layer === (meetsFront ? 0 : layers - 1));
        const back = +(layer === (meetsFront ? layers - 1 : 0));
        sight.lines++;
        sight.front += front;
        sight.back += back;
        sight.covered += +isCovered;
        sight.around = patchOf[triangleOf(codes[from])];
        if (layers % 2 === 1) continue;
        sight.wholeLines++;
        sight.wholeFront += front;
        sight.wholeBack += back;
        sight.parity += meetsFront === (layer % 2 === 0) ? 1 : -1;
      }
    }
  }
}
