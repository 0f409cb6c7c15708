// The package in browsers: all that Node has, and the tag.
export * from './node.js';
export type {
  LoadDetail,
  ViewChangeDetail,
  VolumeDetail,
  VoxelPickDetail,
  VoxelViewEventMap,
} from './element/events.js';
export type { VoxelViewElement, VoxelViewProps } from './element/typings.js';

// Lit needs a DOM as soon as it is loaded, and a server or a worker has none. The build inlines this `require`.
// eslint-disable-next-line @typescript-eslint/no-require-imports
if (typeof document !== 'undefined' && typeof customElements !== 'undefined') require('./element/register.js');
