// The speed-up from a second thread, for jobs that are long enough to start one. Helpers are warm after the first round.
import { voxelize } from 'voxel-view';
import { longJob } from '../test/support/long-job.js';
import { seeded } from '../test/support/random.js';
import { withCracks } from './damage.js';
import { CUBE, MESHES, rod } from './meshes.js';
import { knot as knotOf, race } from './yardstick.js';

const ROUNDS = 5;
const knot = MESHES['knot, 1,000,000 triangles']();
const heap = longJob(seeded(1));
const bits = (mesh, options) => (threads) => voxelize(mesh, { bounds: CUBE, threads, ...options });

const JOBS = {
  'solid, knot, 2048³': bits(knot, { size: 2048 }),
  'conservative, knot, 2048³': bits(knot, { size: 2048, surface: 'conservative' }),
  'thin, knot, 2048³': bits(knot, { size: 2048, surface: 'thin' }),
  'vote, knot, 1024³': bits(knot, { size: 1024, fill: 'vote' }),
  'conservative, rod of 5,000 facets, 512³': bits(rod(5000), { size: 512, surface: 'conservative' }),
  'thin, heap of 20,000 large triangles': bits(heap.mesh, { ...heap.options, surface: 'thin' }),
  'winding, cracked knot of 9,000 triangles, 128³': bits(withCracks(knotOf(250, 18), 0.05, seeded(1)), {
    size: 128,
    fill: 'winding',
  }),
};

const rows = {};
for (const [name, job] of Object.entries(JOBS)) {
  if (!name.includes(process.argv[2] ?? '')) continue;
  const [one, two] = await race([() => job(1), () => job(2)], ROUNDS);
  rows[name] = { 'one thread, ms': Math.round(one), 'speed-up on two': +(one / two).toFixed(2) };
}
console.table(rows);
