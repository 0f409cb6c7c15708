// The operations `largest` and `pieceAt`.
import { VoxelError } from '../core/error.js';
import type { Vec3 } from '../core/types.js';
import { perAxis } from '../core/vector.js';
import { say } from '../core/wording.js';
import { indicesOf, pointAt } from '../volume/orientation.js';
import type { Volume } from '../volume/volume.js';
import type { Operation } from './operations.js';
import { bitsOfPiece, findLargest } from './pieces.js';
import { changeRegions } from './regions.js';
import { countSet, piecesDropped, rounded, withBits } from './result.js';
import { findRegions, regionAt, type Regions } from './runs.js';

export const onBits: Operation['onBits'] = async (volume, { options: { pieceAt, surface }, task }) => {
  const pieces = await findRegions(volume, surface ? 'surface' : 'set', task);
  const kept = pieceAt ? findPieceAt(pieceAt, pieces, volume) : await findLargest(pieces, task);
  if (pieces.count <= 1) return volume;
  const data = await bitsOfPiece(pieces, kept, task);
  const dropped = volume.count - (await countSet(data, task));
  const share = `: ${rounded((100 * dropped) / volume.count)}% of the solid`;
  return withBits(volume, data, task, { warnings: [piecesDropped(pieces.count - 1, dropped, volume, share)] });
};

export const onDistances: Operation['onDistances'] = (distances, work) =>
  changeRegions(distances, (solid) => onBits(solid, work), work.task);

/** A point just under the surface may lie in an empty voxel, so the nearest set centre within a voxel counts. */
function findPieceAt(point: Vec3, pieces: Regions, volume: Volume): number {
  const at = indicesOf(volume, point);
  let [found, nearest] = [-1, 1];
  for (let corner = 0; corner < 8; corner++) {
    const centre = perAxis((a) => Math.floor(at[a]) + ((corner >> a) & 1));
    const piece = regionAt(pieces, ...centre);
    const squared = centre.reduce((sum, index, a) => sum + (index - at[a]) ** 2, 0);
    if (piece >= 0 && squared < nearest) [found, nearest] = [piece, squared];
  }
  if (found >= 0) return found;

  const spell = (place: Vec3) => place.map((value) => +value.toPrecision(6)).join(', ');
  const { dims } = volume;
  const [first, last] = [perAxis(() => -0.5), perAxis((a) => dims[a] - 0.5)].map((end) => spell(pointAt(volume, end)));
  const where = at.every((index, a) => index >= -0.5 && index <= dims[a] - 0.5)
    ? say`in empty space; give a point within the piece, or use {largest}`
    : `beyond the grid, which goes from ${first} to ${last}`;
  throw new VoxelError('bad-option', say`{pieceAt} ${spell(point)} is in no piece: it lies ${where}`);
}
