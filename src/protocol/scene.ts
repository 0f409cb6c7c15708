// What a tag and the worker say to each other about a scene.
import type { Box, Vec3, Warning } from '../core/types.js';
import type { MeshOutputFormat, VolumeFormat } from '../formats/registry.js';
import type { MeshSource } from '../io/source.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { ConvertOptions, EncodeOptions, ToMeshOptions } from '../pipeline/options/index.js';
import type { Stage } from '../preview/camera.js';
import type { Legend } from '../preview/color-scale.js';
import type { GreyWindow } from '../preview/scan.js';
import type { Field, FieldKind } from '../volume/field.js';
import type { Volume } from '../volume/volume.js';

export type SceneSource = MeshSource | Volume | Field;

export type SceneOptions = ConvertOptions;

export type OutputFormat = VolumeFormat | MeshOutputFormat;

/** Those of `encodeVolume` for a volume file, and of `toMesh` for a mesh file. */
export type SaveOptions = EncodeOptions & ToMeshOptions;

/** A model as its source has it, before any option moves it. */
export interface LoadDetail {
  /** Its file's name, or its shape's. It is empty for arrays. */
  name: string;
  /** minX, minY, minZ, maxX, maxY, maxZ. */
  bounds: Box;
  unit?: string;
  /** 0 for voxels. */
  triangles: number;
  /** What the numbers mean, where it holds a field. */
  kind?: FieldKind;
}

/** What to make a scene of. Sources and scenes are named by their sessions. */
export interface SceneOrder {
  source: number;
  /** What `like` names, since a scan is shown behind its mask. */
  like?: number;
  /** The scene that the element shows meanwhile. */
  predecessor?: number;
  options: SceneOptions;
  window?: GreyWindow;
}

/** The page's copy of what a scene shows. */
export interface SceneContent {
  volume: Volume;
  field?: Field;
  /** Those of a list as `field`. */
  fields?: Field[];
  /** The mesh that `style` has made. */
  mesh?: IndexedMesh;
  /** What the colours of the field mean. */
  legend?: Legend;
  /** Whether they show on the voxels, and not only in slices. */
  colorsVoxels: boolean;
  stage: Stage;
  /** Whether the mesh view has anything to show. */
  hasMesh: boolean;
}

export interface FoundVoxel {
  voxel: Vec3;
  /** The three parts of a sentence. */
  words: [indices: string, place: string, value: string];
}

export interface SavedFile {
  file: File;
  /** What the file's format could not keep. */
  losses: Warning[];
}
