// The tag's properties: its own, and one for each option of the table.
import type { OPTIONS, OptionName } from '../pipeline/options/index.js';
import type { SceneOptions, SceneSource } from '../protocol/scene.js';
import type { ShapeName } from '../shapes/index.js';

type Rows = typeof OPTIONS;

/** The options that are properties of the tag. */
export type TagOption = {
  [Name in OptionName]: Rows[Name] extends { text: string; only?: 'tag' } ? Name : never;
}[OptionName];

/** What a property takes beside its option's value. */
interface AsText {
  flag: string;
  numbers: string | ArrayLike<number>;
  word: never;
  words: string;
}

type OptionProperties = { [Name in TagOption]?: SceneOptions[Name] | AsText[Rows[Name]['text']] | null };

/** The tag's reference is written from these comments, and from the summaries in the table of options. */
export interface TagProperties extends OptionProperties {
  /** The URL of a mesh, or of a volume file to show as it is. It wins over `shape`. */
  src?: string | URL | null;
  /** Anything that `voxelize` takes, or a `Volume` or `Field` to show as it is. It is compared by identity, and wins over `src`. */
  mesh?: SceneSource | null;
  /** A built-in mesh: `uv-sphere`, `ring-sphere`, `cone` or `cylinder`. */
  shape?: ShapeName | null;
  /** What is shown: `voxels`, `mesh` or `slice`. Default: `voxels`, which also stands in where there is no mesh. */
  view?: 'voxels' | 'mesh' | 'slice' | null;
  /** An axis and an index, such as `z 40`: the slice shown, or where the voxels are cut open. */
  slice?: string | null;
  /** Azimuth and elevation in degrees, and a zoom, such as `30 20 1.5`. `0 0` faces the front, and at zoom 1 the model just fits. A reset returns here. */
  camera?: string | ArrayLike<number> | null;
  /** Turns the model slowly until it is touched, unless the visitor has asked for reduced motion. */
  autoRotate?: boolean | string | null;
  /** With `lazy`, nothing is fetched or voxelized until the element nears the screen. */
  loading?: 'eager' | 'lazy' | null;
  /** Shows a toolbar for the view, the slice and downloads, marks and names a picked voxel, and takes dropped files. */
  controls?: boolean | string | null;
  /** The picture's text alternative. Default: a summary of the volume. */
  alt?: string | null;
}
