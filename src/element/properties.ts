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
  /** Several URLs, apart by spaces, as the parts of one grid. It wins over `src`. */
  parts?: string | (string | URL)[] | null;
  /** Anything that `convert` takes: a mesh, a file, a list of parts, or a `Volume` or `Field`. It is compared by identity, and wins over `src` and `parts`. */
  mesh?: SceneSource | SceneSource[] | null;
  /** A built-in mesh: `uv-sphere`, `ring-sphere`, `cone` or `cylinder`. */
  shape?: ShapeName | null;
  /** What is shown: `voxels`, `mesh` or `slice`. Default: `voxels`, which also stands in where there is no mesh, and `slice` for a scan. */
  view?: 'voxels' | 'mesh' | 'slice' | null;
  /** An axis and an index, such as `z 40`: the slice shown, or where the voxels are cut open. */
  slice?: string | null;
  /** Azimuth and elevation in degrees, and a zoom, such as `30 20 1.5`. `0 0` faces the front, and at zoom 1 the model just fits. Three more numbers are the point that is looked at, in mesh units. */
  camera?: string | ArrayLike<number> | null;
  /** Turns the model slowly until it is touched, unless the visitor has asked for reduced motion. */
  autoRotate?: boolean | string | null;
  /** With `lazy`, nothing is fetched or voxelized until the element nears the screen. */
  loading?: 'eager' | 'lazy' | null;
  /** Shows a toolbar for the view, the slice and downloads, marks and names a picked voxel, and takes dropped or chosen files. */
  controls?: boolean | string | null;
  /** The picture's text alternative. Default: a summary of the volume. */
  alt?: string | null;
  /** The values that a scan shows as black and as white, such as `-1350 150` for lungs. Default: soft tissue for a CT, and else all but outliers. */
  window?: string | ArrayLike<number> | null;
  /** The option `style`: `smooth` or `blocks`. The mesh view then shows the mesh that is made, and not the source. */
  meshStyle?: SceneOptions['style'] | null;
  /** The option `normalize`, which centres the mesh and fits it into [-1, 1]³. */
  normalized?: boolean | string | null;
}
