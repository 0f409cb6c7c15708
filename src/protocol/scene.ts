// What a tag and the worker say to each other about a scene.
import type { ConvertOptions } from '../pipeline/options/index.js';
import type { Vec3, Warning } from '../core/types.js';
import type { MeshSource } from '../io/source.js';
import type { Legend } from '../preview/legend.js';
import type { Field } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

export type SceneSource = MeshSource | Volume | Field;

export type SceneOptions = ConvertOptions;

/** The scene that an element shows while its next one is made. */
export interface Predecessor {
  session: number;
  /** Whether the new scene is of the same file, read the same way, so that it need not be read again. */
  sameFile: boolean;
}

/** The page's copy of what a scene shows. */
export interface SceneContent {
  volume: Volume;
  field?: Field;
  /** What the colours of the field mean. */
  legend?: Legend;
  hasMesh: boolean;
}

export interface FoundVoxel {
  voxel: Vec3;
  /** Its indices, its place and its value, in words. */
  description: string;
}

export interface SavedFile {
  file: File;
  /** What the file's format could not keep. */
  losses: Warning[];
}
