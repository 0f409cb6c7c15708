import type { VoxelError } from '../core/error.js';
import type { Progress } from '../core/types.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { LoadDetail } from '../protocol/scene.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

export type { LoadDetail };

/** All are the listener's to keep, change or transfer: the element draws from a copy. */
export interface VolumeDetail {
  volume: Volume;
  /** Where there is one, `volume` is its `toVolume()`. */
  field?: Field;
  /** Where `field` is a list: one for each kind in it. The first is shown. */
  fields?: Field[];
  /** The mesh that `mesh-style` has made. */
  mesh?: IndexedMesh;
  preview: ImageBitmap;
}

export interface VoxelPickDetail {
  x: number;
  y: number;
  z: number;
}

/** Each as its attribute takes it. `slice` is empty where there is none. */
export interface ViewChangeDetail {
  camera: string;
  view: 'voxels' | 'mesh' | 'slice';
  slice: string;
}

/** The events of `<voxel-view>`. */
export interface VoxelViewEventMap {
  load: CustomEvent<LoadDetail>;
  volume: CustomEvent<VolumeDetail>;
  progress: CustomEvent<Progress>;
  error: CustomEvent<VoxelError>;
  voxelpick: CustomEvent<VoxelPickDetail>;
  viewchange: CustomEvent<ViewChangeDetail>;
}

export function emit<Type extends keyof VoxelViewEventMap>(
  target: EventTarget,
  type: Type,
  detail: VoxelViewEventMap[Type]['detail'],
): void {
  // Like an image's, `load`, `progress` and `error` stay on the element. A bubbling `error` would reach `window.onerror`.
  const bubbles = !['load', 'progress', 'error'].includes(type);
  target.dispatchEvent(new CustomEvent(type, { detail, bubbles, composed: bubbles }));
}
