import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { cone, voxelize, voxelizeLayers } from 'voxel-view';
import { withCracks } from '../../bench/damage.js';
import { knot } from '../../bench/yardstick.js';
import { helpers, withHelp } from '../support/helpers.js';
import { longJob } from '../support/long-job.js';
import { seeded } from '../support/random.js';

const { mesh, options } = longJob(seeded(1));
const run = (more) => voxelize(mesh, { ...options, ...more });
const bytesOf = ({ data }) => Buffer.from(data.buffer);

function assertSame(volume, expected) {
  assert.equal(volume.count, expected.count);
  assert.ok(bytesOf(volume).equals(bytesOf(expected)), 'the bits differ');
}

test('a small job starts no thread, nor does a long one that may not', async () => {
  await voxelize(cone(), { size: 256, threads: 4 });
  await run({ surface: 'depth', threads: 1 });
  assert.equal(helpers.length, 0);
});

for (const rule of [
  { fill: 'nonzero' },
  { surface: 'thin' },
  { surface: 'conservative', solid: true, fill: 'parity' },
]) {
  test(`three threads give the bits of one, and are used again: ${JSON.stringify(rule)}`, async () => {
    assertSame(await withHelp('strip', () => run({ ...rule, threads: 3 })), await run({ ...rule, threads: 1 }));
    assert.ok(helpers.length === 1 || helpers.length === 2, `${helpers.length} helpers started`);
  });
}

test('strips that cut through small and large triangles give the votes of one thread', async () => {
  const [large, small] = [longJob(seeded(2), 500), longJob(seeded(3), 60_000, 8)];
  const mixed = { positions: Float32Array.from([...large.mesh.positions, ...small.mesh.positions]) };
  const vote = (threads) => voxelize(mixed, { ...options, fill: 'vote', threads });
  assertSame(await withHelp('strip', () => vote(3)), await vote(1));
});

test('threads give the winding number of one, on a mesh with a crack along every edge', async () => {
  const cracked = withCracks(knot(120, 12), 0.05, seeded(1));
  const fill = (threads) => voxelize(cracked, { size: [48, 64, 140], fill: 'winding', threads });
  assertSame(await withHelp('corrections', () => fill(3)), await fill(1));
});

test('helpers that die between two layers lose no voxel', async () => {
  const rule = { fill: 'nonzero' };
  let count = 0;
  for await (const layer of voxelizeLayers(mesh, { ...options, ...rule, threads: 3 })) {
    await Promise.all(helpers.map((helper) => helper.terminate()));
    count += layer.count;
  }
  assert.equal(count, (await run({ ...rule, threads: 1 })).count);
});

test('helpers that die at their start lose no voxel', async (t) => {
  const before = helpers.length;
  const kill = (worker) => worker.terminate();
  process.on('worker', kill);
  t.after(() => process.off('worker', kill));
  assertSame(await run({ surface: 'thin', threads: 3 }), await run({ surface: 'thin', threads: 1 }));
  assert.ok(helpers.length > before);
});

test('an abort rejects while helpers work', async () => {
  const stop = new AbortController();
  process.once('worker', () => stop.abort(new Error('stopped')));
  await assert.rejects(run({ surface: 'thin', threads: 3, signal: stop.signal }), /stopped/);
});

test('helpers neither end Node early nor keep it alive', () => {
  const program = `
    import { voxelize } from 'voxel-view';
    import { longJob } from './test/support/long-job.js';
    import { seeded } from './test/support/random.js';
    const { mesh, options } = longJob(seeded(1));
    let exited = 0;
    process.on('worker', (worker) => worker.on('exit', () => exited++));
    const { count } = await voxelize(mesh, { ...options, surface: 'thin', threads: 2 });
    process.on('beforeExit', () => console.log(count > 0, exited));`;
  const settings = { cwd: new URL('../..', import.meta.url), encoding: 'utf8' };
  const { stdout, status } = spawnSync(process.execPath, ['--input-type=module', '--eval', program], settings);
  assert.deepEqual([stdout, status], ['true 0\n', 0]);
});
