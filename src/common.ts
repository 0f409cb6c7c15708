// What the browser entry and the Node entry export alike.
export { configure, type Configuration } from './client/configure.js';
export { VoxelError, type VoxelErrorCode } from './error.js';
export type { VolumeFormat } from './formats/volume/formats.js';
export type { IndexedMesh, Material, Materials, Mesh, Texture } from './mesh/mesh.js';
export type { Fill, LoadOptions, MeshFormat, Surface, VoxelizeOptions } from './options.js';
export { cone, cylinder, interleave, ringSphere, uvSphere } from './shapes/index.js';
export type { CylinderOptions, Interleaved, RingSphereOptions, ShapeName, UvSphereOptions } from './shapes/index.js';
export type { MeshSource } from './source/source.js';
export type { Box, Progress, Up, Vec3, Warning } from './types.js';
export type { VoxelColors } from './volume/colors.js';
export { Volume, type VolumeFields, type VolumeStats } from './volume/volume.js';
