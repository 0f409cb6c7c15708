// What the stages of a run pass on.
import type { Block } from '../formats/minecraft/block.js';
import type { Engine } from '../grid/engine.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Field, FieldKind, MadeField } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import type { ConvertOptions } from './options/index.js';

export type Content = IndexedMesh | Volume | Field;

/** The user's checked options, and what the caller knows beside them. */
export interface RunOptions extends ConvertOptions {
  /** The result will be held whole, so one that is too large for that is refused before any loading. */
  holdsWhole?: boolean;
  /** The kinds of field that the caller can use. A file with another gives bits. Default: all. */
  kinds?: readonly FieldKind[];
  /** A source that holds voxels is a mistake. */
  meshesOnly?: boolean;
  /** Each part or label will be taken by itself, so whole numbers are labels, and are not joined for an operation. */
  eachPart?: boolean;
  /** Options that do not bear on this kind of input are passed over, and not refused. */
  ignoresUnused?: boolean;
}

/** The options with their files read: `like` is a grid. `field` is the one of `fields` that is being made. */
export interface ResolvedOptions extends Omit<RunOptions, 'field' | 'like' | 'palette' | 'blockTable' | 'subtract'> {
  subtract?: IndexedMesh[];
  like?: GridHeader;
  field?: MadeField;
  fields?: MadeField[];
  /** A count, or 0xRRGGBB of each colour. */
  palette?: number | number[];
  /** Those of `blockTable`. Absent: the default ones. */
  blocks?: Block[];
}

/** One input, in its place, and what to make of it. */
export interface Job {
  input: Content;
  options: ResolvedOptions & { placing?: number[] };
  engine: Engine;
}

export const isMesh = (content: Content): content is IndexedMesh => 'positions' in content;
