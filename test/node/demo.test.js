// The built site, from a plain static host, used as a visitor uses it.
import assert from 'node:assert/strict';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import puppeteer from 'puppeteer-core';
import { loadVolume } from 'voxel-view';
import { buildSite } from '../../scripts/site/build.js';
import { chromiumOptions } from '../support/browser.js';
import { BOX, obj, threeMf } from '../support/mesh-files.js';
import { nextOutcome, openPage } from '../support/page.js';
import { folderOf } from '../support/reading.js';
import { serve } from '../support/serve.js';

const folder = mkdtempSync(join(tmpdir(), 'voxel-view-'));
await buildSite(join(folder, 'site'));
const host = await serve(folder);
const downloadBehavior = { policy: 'allow', downloadPath: folder };
const browser = await puppeteer.launch({ ...(await chromiumOptions()), downloadBehavior });
after(async () => {
  await browser.close();
  host.close();
  rmSync(folder, { recursive: true });
});

const open = (t, path, prepare) => openPage(t, browser, `${host.url}site/${path}`, prepare);
const textOf = (page, selector) => page.$eval(selector, ({ textContent }) => textContent.replace(/\s+/g, ' '));

/** Opens the voxelizer, and picks one file once the sample is shown. */
async function pick(t, query, name, content) {
  const page = await open(t, query);
  assert((await nextOutcome(page)).drawn);
  await (await page.$('#files')).uploadFile(join(folderOf(t, { [name]: content }), name));
  return page;
}

test('a picked file is measured, follows the options, and is downloaded', { timeout: 120_000 }, async (t) => {
  const page = await pick(t, '?size=12', 'a <b> part.3mf', threeMf(BOX));
  assert.deepEqual(await nextOutcome(page), { count: 4 * 8 * 12, dims: [12, 12, 12], drawn: true });
  assert.match(await textOf(page, '#result'), /Voxels 384.*Voxel size 0.25 mm.*Volume 6 mm³.*Triangles 12/);

  await page.click('[name=tight]');
  assert.deepEqual((await nextOutcome(page)).dims, [4, 8, 12]);
  const copied = await page.$eval('#snippet', ({ textContent }) => {
    const tag = new DOMParser().parseFromString(textContent, 'text/html').querySelector('voxel-view');
    return Object.fromEntries([...tag.attributes].map(({ name, value }) => [name, value]));
  });
  assert.deepEqual(copied, { src: 'a <b> part.3mf', size: '12', solid: '', tight: '', controls: '' });

  await page.select('#file-format', 'nrrd');
  await page.click('#download');
  const saved = join(folder, 'a _b_ part-12.nrrd');
  while (!existsSync(saved)) await sleep(50, undefined, t);
  const { dims, count, voxelSize } = await loadVolume(saved);
  assert.deepEqual([dims, count, voxelSize], [[4, 8, 12], 384, [0.25, 0.25, 0.25]]);
});

test('a warning is shown, and an error leaves nothing to download', async (t) => {
  const page = await pick(t, '?size=12', 'open.obj', obj({ ...BOX, indices: BOX.indices.slice(3) }));
  await nextOutcome(page);
  assert.match(await textOf(page, '#result'), /open-mesh: The mesh has holes/);
  await page.type('[name=voxel-size]', 'fine\n');
  assert.equal((await nextOutcome(page)).code, 'bad-option');
  assert(await page.$('#download:disabled'));
  assert.doesNotMatch(await textOf(page, '#result'), /open-mesh/);
});

test('every shape is shown, and the moving one keeps changing', async (t) => {
  const page = await open(t, 'shapes.html');
  await page.waitForFunction(() => [...document.querySelectorAll('voxel-view')].every(({ volume }) => volume?.count));
  const counts = await page.$eval('.card:has(button) voxel-view', async (view) => {
    view.scrollIntoView();
    const next = () => new Promise((resolve) => view.addEventListener('volume', resolve, { once: true }));
    return [await next(), await next(), await next()].map(({ detail }) => detail.volume.count);
  });
  assert(new Set(counts).size > 1, `${counts}`);
});

test('the benchmark names the renderer, and finds that the engines agree', async (t) => {
  const page = await open(t, 'benchmark.html');
  await page.waitForSelector('#run:enabled');
  assert.match(await textOf(page, '#renderer'), /SwiftShader.*software/);
  await page.click('[value=conservative]');
  await page.click('[value=vote]');
  await page.click('#run');
  await page.waitForSelector('#choices:enabled');
  assert.equal(await textOf(page, '#status'), 'Done. The engines agree on every bit.');
});

const READY = {
  'index.html': '#download:enabled',
  'shapes.html': 'small::-p-text(voxels)',
  'benchmark.html': '#run:enabled',
};
for (const [path, ready] of Object.entries(READY)) {
  test(`${path} fits a phone, and axe finds no violation, light or dark`, async (t) => {
    const page = await open(t, path, (page) => page.setViewport({ width: 360, height: 640, isMobile: true }));
    await page.waitForSelector(ready);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    await page.evaluate(axe.source);
    for (const value of ['light', 'dark']) {
      await page.emulateMediaFeatures([{ name: 'prefers-color-scheme', value }]);
      const { violations } = await page.evaluate(() => window.axe.run());
      assert.deepEqual(
        violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        [],
      );
    }
  });
}
