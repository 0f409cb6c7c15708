// The manual's page that quotes a print, as a visitor uses it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { countPieces, measure, voxelize } from 'voxel-view';
import { boxObj } from '../support/command.js';
import { codeOf } from '../support/docs.js';
import { nextOutcome } from '../support/page.js';
import { startSite } from '../support/site.js';

const { root, open, downloaded } = await startSite();

test('the visitor chooses a file, sees its price, cuts it open, and downloads it hollow and drained', async (t) => {
  const html = codeOf('recipes.md', 'A page that quotes a print', 'html');
  writeFileSync(join(root, 'quote.html'), `<!doctype html><meta charset="utf-8">${html}`);
  writeFileSync(join(root, 'block.obj'), boxObj([0, 0, 0, 20, 16, 12]));
  const page = await open(t, 'quote.html');
  const [chooser] = await Promise.all([page.waitForFileChooser(), page.locator('voxel-view >>> .hint button').click()]);
  await chooser.accept([join(root, 'block.obj')]);
  const { count } = await nextOutcome(page);

  // The wall, less two holes through it.
  const expected = 20 * 16 * 12 - 16 * 12 * 8 - 2 * Math.PI * 1.5 ** 2 * 2;
  const isNear = (volume) => Math.abs(volume / expected - 1) < 0.01;
  assert.ok(isNear(count * 0.5 ** 3), `${count} voxels`);
  await page.waitForFunction(() => document.querySelector('output').value);
  assert.equal(await page.$eval('output', ({ value }) => value), '2.3 ml of resin: €5.68');

  await page.select('voxel-view >>> [aria-label="Slice axis"]', 'z');
  assert.equal(await page.$eval('voxel-view', ({ slice }) => slice), 'z 12');

  const path = await downloaded(() => page.click('voxel-view >>> [aria-label="Download"]'));
  assert.equal(basename(path), 'block.3mf');
  const { volume } = await measure(readFileSync(path));
  assert.ok(isNear(volume), `${volume} mm³`);
  const { pieces, cavities } = await countPieces(await voxelize(readFileSync(path), { voxelSize: 0.5 }));
  assert.deepEqual([pieces, cavities], [1, 0]);
});
