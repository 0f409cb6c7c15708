// Marching cubes cuts the corners off a mask, and smoothing shrinks it further: a rib would lose a third. So each cube
// notes what it lacks of its voxels' volume as a debt of its vertices. Debts spread over the surface, which cancels those of
// terraces, and are repaid by moving the vertices along their edges. They spread only a few voxels, since a thin vessel
// would else stay thin while its organ swelled.
import type { Kernels } from './kernels.js';
import type { Heights } from './smooth.js';

/** How often debts are spread to the neighbours before each round of repaying. Later rounds pay for the curvature of the first. */
const SPREADS = [6, 2, 1, 1];

/** Moves the vertices below `top`, which have all their triangles. */
export async function keepVolume(kernels: Kernels, [done, top]: Heights): Promise<void> {
  const { wasm } = kernels;
  wasm.startRepaying();
  await kernels.overVertices(wasm.noteSmoothing);
  await kernels.overTriangles((from, to) => wasm.bookMoves(from, to, done));
  for (const spreads of SPREADS) {
    await kernels.overTriangles(wasm.addGradients);
    await kernels.overVertices((from, to) => wasm.findRates(from, to, top));
    await kernels.overTriangles(wasm.sumAreas);
    for (let i = 0; i < spreads; i++) {
      await kernels.overVertices(wasm.offerDebts);
      await kernels.overTriangles(wasm.takeDebts);
    }
    await kernels.overVertices(wasm.moveByDebts);
    await kernels.overTriangles((from, to) => wasm.bookMoves(from, to, -Infinity));
  }
}
