// Extended marching cubes (Kobbelt and others, 2001). Where the source's normals around a patch differ, an edge or a
// corner runs through it. The patch becomes a fan around the point where those planes meet, and the side between two such
// fans is flipped to join their points. Whatever of that would make triangles cross is undone, and tried again more gently.
import type { Frame } from './frame.js';
import { STEP, type Kernels } from './kernels.js';
import type { Heights } from './smooth.js';
import type { Sources } from './sources.js';
import { uncross } from './uncross.js';

/** The patches this many slices below the top of the workpiece have all the neighbours that they could touch. */
const WAITING_SLICES = 4;
/** For the passes that look for the nearest points of the sources, which may be far away. */
const SLOW_STEP = 256;

/** Sharpens the patches that lie well below `top`. */
export async function sharpen(kernels: Kernels, [done, top]: Heights, sources: Sources, frame: Frame): Promise<void> {
  const { wasm } = kernels;
  if (sources.hasLevels) {
    await sources.prepare();
    wasm.startBends();
    await kernels.overTriangles(wasm.sumNormals);
    await kernels.overTriangles(wasm.findBends);
    await kernels.overVertices((from, to) => wasm.moveOntoLevels(from, to, done, top), SLOW_STEP);
  }
  wasm.startSharpening();
  await kernels.overTriangles((from, to) => wasm.findFeatures(from, to, top - WAITING_SLICES * frame.spacing[2]));
  if (kernels.lengthOf(wasm.features) > 0) await sources.prepare();
  await kernels.over(wasm.features, SLOW_STEP, wasm.findFanPoints);

  while (wasm.startAttempt() > 0) {
    await kernels.over(wasm.features, STEP, wasm.markFeatures);
    await kernels.over(wasm.nearby, STEP, wasm.keepNearFeatures);
    await kernels.over(wasm.features, STEP, wasm.addFans);
    wasm.startJoining();
    await kernels.over(wasm.nearby, 8 * SLOW_STEP, wasm.joinFans);
    await uncross(kernels);
  }
}
