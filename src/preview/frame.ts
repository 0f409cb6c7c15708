import type { Vec3 } from '../core/types.js';
import type { Volume } from '../volume/volume.js';
import { cellIndex, type Cells } from './cells.js';
import { clamp, perAxis } from '../core/vector.js';
import type { Stance } from './stance.js';
import { HOME_CAMERA } from './view.js';

/** What the picture must hold at zoom 1, in mesh units from the grid's origin. */
export interface Frame {
  centre: Vec3;
  halfWidth: number;
  halfHeight: number;
}

/** The least frame in which the voxels make a whole turn, seen from the home camera's height. */
export function frameCells({ voxelSize, count }: Volume, cells: Cells, stance: Stance): Frame {
  const { low, high, shift, entries } = cells;
  const side = 1 << shift;
  const [across, upright, level] = stance.axes;
  const sin = Math.sin(HOME_CAMERA.pitch);
  const cos = Math.cos(HOME_CAMERA.pitch);
  const centre = perAxis((a) => ((low[a] + high[a]) / 2) * voxelSize[a]);
  const offset = (a: number, voxel: number) => clamp(voxel, low[a], high[a]) * voxelSize[a] - centre[a];
  const reach = (a: number, voxel: number) => Math.max(-offset(a, voxel), offset(a, voxel + side));

  let halfWidth = 0;
  let top = 0;
  let bottom = 0;
  const at = [0, 0, 0];
  for (at[level] = low[level] & -side; at[level] < high[level]; at[level] += side) {
    for (at[across] = low[across] & -side; at[across] < high[across]; at[across] += side) {
      const radius = Math.hypot(reach(across, at[across]), reach(level, at[level]));
      for (at[upright] = low[upright] & -side; at[upright] < high[upright]; at[upright] += side) {
        if (count && entries[cellIndex(cells, at[0], at[1], at[2])] < 0) continue;
        halfWidth = Math.max(halfWidth, radius);
        top = Math.max(top, radius * sin + offset(upright, at[upright] + side) * cos);
        bottom = Math.max(bottom, radius * sin - offset(upright, at[upright]) * cos);
      }
    }
  }
  centre[upright] += (top - bottom) / 2 / cos;
  return { centre, halfWidth, halfHeight: (top + bottom) / 2 };
}

/** Keeps the frame of a model that has only moved a little, so that an animation does not shake the camera. */
export function steadyFrame(last: Frame, next: Frame, { axes }: Stance): Frame {
  const [right, upward, front] = axes.map((a) => Math.abs(next.centre[a] - last.centre[a]));
  const aside = Math.hypot(right, front);
  const holds = (was: number, now: number, moved: number) => now + moved < was * 1.1 && now > was * 0.8;
  return holds(last.halfWidth, next.halfWidth, aside) && holds(last.halfHeight, next.halfHeight, upward) ? last : next;
}
