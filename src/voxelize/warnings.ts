// Each message says what happened to the model, and what to do about it.
import type { Warning } from '../core/types.js';
import { say, worded, type Wording } from '../core/wording.js';
import { VOXEL_STEPS } from '../grid/lattice-units.js';
import { snapBox } from '../grid/lattice.js';
import type { Solid } from '../solid/solid.js';
import type { PlacedMesh, PlaceOptions } from './place.js';

/** Fewer voxels than this are the tip of a blade, unless they are over `NOTICEABLE` of the result. */
const FEWEST_THIN = 8;
const NOTICEABLE = 0.01;

const MESSAGES = {
  'no-color': say`The mesh has no colours, so the voxels have none. Use a file with colours or a texture, or leave {color} out.`,
};

export const warning = (code: keyof typeof MESSAGES): Warning => ({ code, ...worded(MESSAGES[code]) });

/** With `like` the grid is another file's, and cannot be moved: the mesh must be. */
export const adviceOnGrid = ({ like }: PlaceOptions): Wording =>
  like
    ? say`Check the mesh's {unit}, {transform} and {space} against those of {like}.`
    : say`Widen {bounds}, or use {bounds: "fit"}.`;

export function clipped({ used, grid }: PlacedMesh, options: PlaceOptions): Warning[] {
  const reach = snapBox(used, grid);
  // The mesh of an organ that a scan cuts off bulges a little past that scan, and takes in no centre by it.
  const slack = options.like ? VOXEL_STEPS / 2 : 0;
  if (grid.dims.every((n, a) => reach[a] >= -slack && reach[a + 3] <= n * VOXEL_STEPS + slack)) return [];
  return [{ code: 'clipped', ...worded(say`Part of the mesh lies outside the grid. ${adviceOnGrid(options)}`) }];
}

/** What was wrong with the mesh. */
export function solidWarnings({ turned, madeUp }: Solid): Warning[] {
  const warnings: Warning[] = [];
  if (turned) {
    const faces = (count: number, fault: string) =>
      count ? [`${count} ${count > 1 ? 'faces were' : 'face was'} ${fault}`] : [];
    const found = [...faces(turned.inward, 'wound inward'), ...faces(turned.twoSided, 'stored on both sides')].join(
      ', and ',
    );
    const said = say`${found}. All now face outward. If the solid looks wrong, recalculate the normals in your modeller, or use {fill: "winding"} to take them as they are.`;
    warnings.push({ code: 'flipped-faces', ...worded(said) });
  }
  if (madeUp !== undefined) {
    const share = madeUp > 0 ? percent(madeUp) : 'None';
    const message = `The mesh has holes or open edges. ${share} of the solid's surface was made up to close them. If it looks wrong, close the mesh in your modeller.`;
    warnings.push({ code: 'open-mesh', message, share: madeUp });
  }
  return warnings;
}

/** `thin` of `all` voxels keep thin parts. */
export function thinParts(thin: number, all: number, areKept: boolean): Warning[] {
  if (thin < FEWEST_THIN && thin <= NOTICEABLE * all) return [];
  const voxels = `${thin} ${thin > 1 ? 'voxels' : 'voxel'} (${percent(thin / all)})`;
  const said = areKept
    ? say`Walls, sheets or rods were too thin for the grid, and were thickened by ${voxels}. Smaller voxels give their true shape, and {keepThin: false} gives the centres alone.`
    : say`Walls, sheets or rods were too thin for the grid, and were lost: ${voxels}. Use smaller voxels, or {keepThin: true}.`;
  return [{ code: 'thin-parts', ...worded(said), share: thin / all }];
}

/** The same for a solid. */
export function thinPartsOf({ centres, withThinParts }: Solid, areKept: boolean): Warning[] {
  return thinParts(withThinParts.count - centres.count, withThinParts.count, areKept);
}

/** To two digits, so that a small share does not read as none. */
const percent = (share: number) => `${Number((100 * share).toPrecision(2))}%`;
