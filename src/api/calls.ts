// The work of every public function, as `(runtime, options, ...inputs)`. The options have been checked, and the inputs
// have not. Any call loads all these modules, so each imports its heavy code on first use.
export * from './measure.js';
export * from './meshes.js';
export * from './meshing.js';
export * from './operations.js';
export * from './volume-files.js';
export * from './voxelize.js';
