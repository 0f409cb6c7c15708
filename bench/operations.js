// Operations beside scipy.ndimage, on the knot of 70,000 triangles.
// Each figure comes from a process of its own. Memory is the growth of its peak, with the input.
//
// usage: PYTHON=python node bench/operations.js [SIZE] [JOB...]
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { components, fillCavities, hollow, offset, toMesh, Volume, voxelize } from 'voxel-view';
import { CUBE, MESHES } from './meshes.js';
import { inOwnProcess, peakGrowth } from './process.js';

const knot = MESHES['knot, 70,000 triangles'];
const trianglesOf = ({ indices }) => indices.length / 3;

/** `peer` is the job of operation_peers.py, which must give the same `count`. Distances are in voxels. */
const JOBS = {
  'offset 2': { run: (volume) => offset(volume, 2) },
  'offset 10': { run: (volume) => offset(volume, 10), peer: ['offset', 10] },
  'offset 100': { run: (volume) => offset(volume, 100) },
  'offset -10': { run: (volume) => offset(volume, -10) },
  fillCavities: { run: fillCavities, peer: ['fillCavities'] },
  components: {
    run: components,
    count: ({ data }) => data.reduce((sum, label) => sum + (label > 0), 0),
    peer: ['components'],
  },
  blocks: { run: toMesh, count: trianglesOf },
};

async function measure(folder, size, name) {
  const { run, count = (volume) => volume.count } = JOBS[name];
  // Python's imports are not counted either.
  await run(await voxelize(knot(), { size: 16 }));
  globalThis.gc();
  const growth = peakGrowth();
  const volume = new Volume({
    dims: [size, size, size],
    data: new Uint32Array(readFileSync(join(folder, 'bits')).buffer),
  });
  const started = performance.now();
  const result = await run(volume);
  return { seconds: (performance.now() - started) / 1000, bytes: growth(), count: count(result) };
}

/** Undefined: there is no Python with that library. */
function measurePeer(folder, size, job) {
  const command = [process.env.PYTHON ?? '/usr/bin/python3', join(import.meta.dirname, 'operation_peers.py')];
  const run = spawnSync('sh', ['-c', '"$@"; exit $?', 'sh', ...command, folder, size, ...job], { encoding: 'utf8' });
  if (run.status === 127 || run.stderr.includes('ModuleNotFoundError')) return undefined;
  if (run.status !== 0) throw new Error(run.stderr);
  return JSON.parse(run.stdout);
}

async function compare(size, names) {
  const folder = mkdtempSync(join(tmpdir(), 'voxel-view-bench-'));
  const mesh = knot();
  // Hollow, so that there is a cavity to fill.
  const volume = await hollow(await voxelize(mesh, { size, bounds: CUBE }), 0.05);
  const rows = {};
  try {
    for (const [name, data] of Object.entries({ bits: volume.data, voxels: volume.toDense() })) {
      writeFileSync(join(folder, name), data);
    }
    for (const name of names) {
      const { peer } = JOBS[name];
      const ours = inOwnProcess(import.meta.filename, folder, size, name);
      const theirs = peer && measurePeer(folder, size, peer);
      if (theirs && theirs.count !== ours.count) {
        throw new Error(`${name} sets ${ours.count} voxels, and scipy ${theirs.count}`);
      }
      rows[name] = { seconds: +ours.seconds.toFixed(2), MB: Math.round(ours.bytes / 1e6), count: ours.count };
      if (!theirs) continue;
      rows[name]['times as fast'] = +(theirs.seconds / ours.seconds).toFixed(1);
      rows[name]['share of memory'] = +(ours.bytes / theirs.bytes).toFixed(2);
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  console.table(rows);
}

const args = process.argv.slice(2);
if (args[0] === '--measure') console.log(JSON.stringify(await measure(args[1], Number(args[2]), args[3])));
else await compare(Number(args[0] ?? 512), args.length > 1 ? args.slice(1) : Object.keys(JOBS));
