// Puts an input where the options say. Most stay where they are, so the code that moves one loads on first use.
import { isMesh, type Content, type ResolvedOptions } from './job.js';
import { checkPadding } from './options/grid-checks.js';

/** `placing` is all the moves of a mesh as one matrix, if there were any. Voxels keep their place in the world. */
export async function place(input: Content, options: ResolvedOptions): Promise<{ input: Content; placing?: number[] }> {
  const { transform, scale, rotate, normalize, like, padding, space } = options;
  if (!isMesh(input)) {
    return {
      input: like || padding || space ? await (await import('./place-voxels.js')).placeVoxels(input, options) : input,
    };
  }
  checkPadding(options);
  const mayMove = transform || scale || rotate || normalize || like;
  return mayMove ? (await import('./place-mesh.js')).moveMesh(input, options) : { input };
}
