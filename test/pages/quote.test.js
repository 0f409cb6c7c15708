// The manual's page that quotes a print, as a visitor uses it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { countPieces, encodeMesh, measure, voxelize } from 'voxel-view';
import { boxObj } from '../support/command.js';
import { codeOf } from '../support/docs.js';
import { BOX } from '../support/mesh-files.js';
import { nextOutcome } from '../support/page.js';
import { startSite } from '../support/site.js';

const { root, open, downloaded } = await startSite();

const HTML = codeOf('recipes.md', 'A page that quotes a print', 'html');

function openPage(t, html) {
  writeFileSync(join(root, 'quote.html'), `<!doctype html><meta charset="utf-8">${html}`);
  return open(t, 'quote.html');
}

async function choose(page, name, content) {
  writeFileSync(join(root, name), content);
  const button = page.locator('voxel-view >>> :is(.hint, .open) button');
  const [chooser] = await Promise.all([page.waitForFileChooser(), button.click()]);
  await chooser.accept([join(root, name)]);
}

const priceOf = async (page) => (await page.waitForFunction(() => document.querySelector('output').value)).jsonValue();

test('the visitor chooses a file, sees it cut open with its price, and downloads it hollow and drained', async (t) => {
  const page = await openPage(t, HTML);
  await choose(page, 'block.obj', boxObj([0, 0, 0, 20, 16, 12]));
  const { count } = await nextOutcome(page);

  // The wall, less two holes through it.
  const expected = 20 * 16 * 12 - 16 * 12 * 8 - 2 * Math.PI * 1.5 ** 2 * 2;
  const isNear = (volume) => Math.abs(volume / expected - 1) < 0.01;
  assert.ok(isNear(count * 0.5 ** 3), `${count} voxels`);
  assert.equal(await priceOf(page), '2.3 ml of resin: €5.68');

  assert.equal(await page.$eval('voxel-view', ({ slice }) => slice), 'z 12');
  await page.select('voxel-view >>> [aria-label="Slice axis"]', 'x');
  assert.equal(await page.$eval('voxel-view', ({ slice }) => slice), 'x 20');

  const path = await downloaded(() => page.click('voxel-view >>> [aria-label="Download"]'));
  assert.equal(basename(path), 'block.3mf');
  const { volume } = await measure(readFileSync(path));
  assert.ok(isNear(volume), `${volume} mm³`);
  const { pieces, cavities } = await countPieces(await voxelize(readFileSync(path), { voxelSize: 0.5 }));
  assert.deepEqual([pieces, cavities], [1, 0]);

  await choose(page, 'letter.stl', 'Dear printer');
  await page.waitForSelector('voxel-view >>> [part=error]');
  assert.equal(await page.$eval('output', ({ value }) => value), '');
});

test('with the script for units, a model in inches has the same wall and price, and is saved at its size', async (t) => {
  const script = codeOf('recipes.md', 'A page that quotes a print', 'js');
  const page = await openPage(t, `${HTML.split('</output>')[0]}</output><script type="module">${script}</script>`);
  // From 1 × 2 × 3 to 20 × 16 × 12 mm.
  const positions = BOX.positions.map((value, i) => (value * [20, 8, 4][i % 3]) / 25.4);
  await choose(page, 'block.3mf', await encodeMesh({ ...BOX, positions, unit: 'inch' }, '3mf'));
  assert.equal(await priceOf(page), '2.3 ml of resin: €5.68');
  const path = await downloaded(() => page.click('voxel-view >>> [aria-label="Download"]'));
  const { bounds, unit } = await measure(readFileSync(path));
  const length = (bounds[3] - bounds[0]) * { inch: 25.4, millimeter: 1 }[unit];
  assert.ok(Math.abs(length - 20) < 0.1, `${length} mm`);
});
