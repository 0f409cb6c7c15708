// The package in Node, which has all but the tag.
export type {
  ConvertOptions,
  EncodeOptions,
  FieldOptions,
  LoadFieldOptions,
  LoadVolumeOptions,
  OperationOptions,
  ToMeshOptions,
  VoxelizeOptions,
} from './pipeline/options/index.js';
export type { BlockTable } from './pipeline/options/color.js';
export type { Converted } from './api/voxelize.js';
export { configure, type Configuration } from './client/configure.js';
export { VoxelError, type VoxelErrorCode } from './core/error.js';
export type { TaskOptions } from './core/task.js';
export type { Box, Progress, Space, Up, Vec3, Warning } from './core/types.js';
export { reword, type Audience, type OptionMention, type Wording } from './core/wording.js';
export type { LoadOptions } from './formats/mesh/load.js';
export type { MeshFormat, MeshOutputFormat, VolumeFormat } from './formats/registry.js';
export * from './functions/convert.js';
export * from './functions/fields.js';
export * from './functions/losses.js';
export * from './functions/measure.js';
export * from './functions/meshes.js';
export * from './functions/meshing.js';
export * from './functions/operations.js';
export * from './functions/volume-files.js';
export * from './functions/voxelize.js';
export type { Fill, Surface } from './grid/engine.js';
export type { FileSource, MeshSource } from './io/source.js';
export type { Measures, PartMeasures } from './measure/measures.js';
export type * from './mesh/mesh.js';
export { cone, cylinder, interleave, ringSphere, uvSphere } from './shapes/index.js';
export type { CylinderOptions, Interleaved, RingSphereOptions, ShapeName, UvSphereOptions } from './shapes/index.js';
export type { VoxelColors } from './volume/colors.js';
export { Field, type FieldInit, type FieldKind } from './volume/field.js';
export type { Label } from './volume/labels.js';
export type { NumberType } from './volume/number-types.js';
export { Volume, type VolumeFields } from './volume/volume.js';
export type { VolumeStats } from './volume/voxel-grid.js';
