import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fuzz } from '../fuzz/fuzz.js';

test('damaged files give a result or a VoxelError (seeds 0 to 1999)', async () => {
  const { outcomes, faults } = await fuzz(0, 2000);
  assert.deepEqual(faults, []);
  // The damage must be mild enough to get past the first check, and harsh enough to be noticed.
  for (const outcome of ['read', 'bad-file', 'bad-mesh']) assert(outcomes[outcome] > 50, JSON.stringify(outcomes));
});
