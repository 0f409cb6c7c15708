// What the default solid costs on meshes that are far from clean, over their `conservative` surface: on one thread,
// and with the default number.
// Usage: node bench/solid.js [MESH FILES]. Those are timed at 384³.
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { loadMesh, voxelize } from 'voxel-view';
import { cracked, foliage } from './awkward.js';
import { knot, race } from './yardstick.js';

const jobs = [
  ['cracked knot, 7,000 triangles', () => cracked(knot(220, 16)), 256],
  ['cracked knot, 70,000 triangles', () => cracked(knot(700, 50)), 256],
  ['foliage, 2,000 leaves', () => foliage(2000), 128],
  ['foliage, 20,000 leaves', () => foliage(20_000), 128],
  ...process.argv.slice(2).map((file) => [basename(file), () => loadMesh(file), 384]),
];

const rows = {};
for (const [name, make, size] of jobs) {
  const mesh = await make();
  const calls = [1, undefined].flatMap((threads) =>
    [undefined, 'conservative'].map((surface) => () => voxelize(mesh, { size, surface, threads })),
  );
  const [solid, surface, shared, sharedSurface] = await race(calls, 7);
  rows[name] = {
    size,
    'solid, ms': Math.round(solid),
    'over conservative': Math.round(solid / surface),
    'with threads': Math.round(shared / sharedSurface),
  };
}
console.log(`${cpus()[0].model.trim()}, ${cpus().length} cores, Node ${process.versions.node}`);
console.table(rows);
