import type { Axis } from '../core/types.js';
import { clamp, perAxis } from '../core/vector.js';
import { inPicture, project, type Projection, type Stage } from './camera.js';
import type { Slice, View } from './view.js';

export interface SlicePlan extends Projection, Slice {
  /** The grid's axes that run across and down the picture. */
  across: Axis;
  down: Axis;
}

/** A letter beside a slice: of the axis that grows that way, or of the patient's side that lies there. */
export interface SideLetter {
  letter: string;
  side: 'left' | 'right' | 'top' | 'bottom';
  /** The middle of that side of the slice, in pixels. */
  x: number;
  y: number;
}

/** The two ends of a patient's axes, as `Stance` orders them: right and left, feet and head, back and front. */
const PATIENT_ENDS = ['RL', 'IS', 'PA'];

/** The slice that is shown until another is chosen: one in z, or a patient's axial one. */
export function firstSlice({ stance, middle }: Pick<Stage, 'stance' | 'middle'>): Slice {
  const axis = stance.isPatient ? stance.axes[1] : 2;
  return { axis, index: middle[axis] };
}

/** Faces the slice from the side that the cut-away shows. A patient is seen from the feet, as radiologists do. */
export function planSlice(stage: Stage, view: View): SlicePlan {
  const { dims, voxelSize } = stage.volume;
  const { axis, index } = view.slice ?? firstSlice(stage);
  const [right, up, front] = stage.stance.axes;
  const [across, down] = [axis === right ? front : right, axis === up ? front : up];
  const centre = perAxis((a) => (dims[a] * voxelSize[a]) / 2);
  const pitch = axis === up ? (stage.stance.isPatient ? -Math.PI : Math.PI) / 2 : 0;
  const camera = { ...view.camera, yaw: axis === right ? Math.PI / 2 : 0, pitch };
  const frame = { centre, halfWidth: centre[across], halfHeight: centre[down] };
  const projection = project({ ...stage, frame }, { ...view, camera });
  return { ...projection, index: clamp(index, 0, dims[axis] - 1), axis, across, down };
}

/** How a view maps voxels to the picture's pixels. */
export function projectionOf(stage: Stage, view: View): Projection {
  return view.mode === 'slice' ? planSlice(stage, view) : project(stage, view);
}

export function sideLetters(stage: Stage, view: View): SideLetter[] {
  const { volume, stance } = stage;
  const plan = planSlice(stage, view);
  const sides = [
    ['left', 'right'],
    ['top', 'bottom'],
  ] as const;
  return [plan.across, plan.down].flatMap((axis, k) =>
    (stance.isPatient ? [-1, 1] : [1]).map((end) => {
      const [x, y] = inPicture(
        plan,
        perAxis((a) => (volume.dims[a] * (a === axis ? 1 + end : 1)) / 2),
      );
      const ends = PATIENT_ENDS[stance.axes.indexOf(axis)];
      const letter = stance.isPatient ? ends[+(end === stance.signs[axis])] : 'XYZ'[axis];
      return { letter, side: sides[k][+(end * plan.axes[k][axis] > 0)], x, y };
    }),
  );
}
