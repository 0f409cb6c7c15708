import assert from 'node:assert/strict';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { countAt, writeModels } from './models.js';
import { CHECKOUT, install, run, writeProject } from './project.js';

test('an install from a git URL, which takes the last commit, gives a working command', async () => {
  const folder = await writeProject('git', { 'package.json': '{}' });
  await install(folder, `git+${pathToFileURL(CHECKOUT)}`);
  await writeModels(folder);
  const report = await run(folder, 'npx', '--no', 'voxel-view', 'part.h5', 'out.h5', '32', '--json');
  assert.equal(JSON.parse(report).count, countAt(32));
});
