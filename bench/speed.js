// The CPU engine against other voxelizers, all on one thread and taking turns. The other scripts here measure the rest.
import { cpus } from 'node:os';
import { voxelize } from 'voxel-view';
import { CUBE, MESHES, rod, withIndices } from './meshes.js';
import { raycastColumns, vtkStencil } from './peers.js';
import { plainLoop, race } from './yardstick.js';

const RULES = {
  solid: {},
  nonzero: { fill: 'nonzero' },
  conservative: { surface: 'conservative' },
  vote: { fill: 'vote' },
};
const ROUNDS = 7;
const PEER_ROUNDS = 2;
const PEER_SIZE = 512;

const rounded = (value) => +value.toPrecision(value < 10 ? 2 : 3);

async function againstLoop(mesh, size) {
  const ours = Object.values(RULES).map((rule) => () => voxelize(mesh, { size, bounds: CUBE, threads: 1, ...rule }));
  const indexed = withIndices(mesh);
  const solid = await ours[1]();
  if (Buffer.compare(Buffer.from(solid.data.buffer), Buffer.from(plainLoop(indexed, size).buffer)) !== 0) {
    throw new Error('The plain loop gives other bits.');
  }
  const [loop, ...times] = await race([() => plainLoop(indexed, size), ...ours], ROUNDS);
  return {
    'loop, ms': rounded(loop),
    ...Object.fromEntries(Object.keys(RULES).map((rule, i) => [rule, rounded(times[i] / loop)])),
  };
}

async function againstPeers(mesh) {
  const counts = {};
  let vtk = Infinity;
  const [ours, bvh] = await race(
    [
      async () => (counts.ours = (await voxelize(mesh, { size: PEER_SIZE, bounds: CUBE })).count),
      () => (counts.bvh = raycastColumns(mesh, PEER_SIZE)),
      () => {
        const result = vtkStencil(mesh, PEER_SIZE);
        counts.vtk = result?.count;
        vtk = Math.min(vtk, result?.milliseconds);
      },
    ],
    PEER_ROUNDS,
  );
  const off = Math.max(...[counts.bvh, counts.vtk ?? counts.ours].map((count) => Math.abs(count / counts.ours - 1)));
  return {
    'ours, ms': rounded(ours),
    'three-mesh-bvh': rounded(bvh / ours),
    VTK: counts.vtk ? rounded(vtk / ours) : 'needs python3-vtk9',
    'counts differ by, %': rounded(100 * off),
  };
}

/** The shapes that CAD programs make, each over the solid of the same whole rod. */
async function onRod(facets) {
  const mesh = rod(facets);
  const run = (options) => () => voxelize(mesh, { size: PEER_SIZE, bounds: CUBE, threads: 1, ...options });
  const tiny = CUBE.map((value) => value / 1000);
  const [solid, vote, within] = await race([run({}), run({ fill: 'vote' }), run({ bounds: tiny })], PEER_ROUNDS);
  return { 'solid, ms': rounded(solid), vote: rounded(vote / solid), 'bounds 1/1000': rounded(within / solid) };
}

console.log(`${cpus()[0].model.trim()}, ${cpus().length} cores, Node ${process.versions.node}`);
const [loopRows, peerRows] = [{}, {}];
for (const [name, make] of Object.entries(MESHES)) {
  const mesh = make();
  for (const size of [512, 1024]) loopRows[`${name}, ${size}³`] = await againstLoop(mesh, size);
}
console.log("\nOur time over the plain loop's (less is better):");
console.table(loopRows);
console.log(`\nA leaning rod of full-length facets at ${PEER_SIZE}³, over its solid's time:`);
console.table({ '50,000 facets': await onRod(50_000), '500,000 facets': await onRod(500_000) });
for (const [name, make] of Object.entries(MESHES)) {
  const mesh = make();
  // VTK takes minutes over triangles that share no vertices.
  if (mesh.indices) peerRows[name] = await againstPeers(mesh);
}
console.log(`\nTheir time over ours, solid at ${PEER_SIZE}³ (more is better):`);
console.table(peerRows);
