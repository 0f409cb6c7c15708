// The tag on a plain static host: what it fetches, and what a Content Security Policy must allow.
import assert from 'node:assert/strict';
import { cp, mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import puppeteer from 'puppeteer-core';
import { voxelize } from 'voxel-view';
import { knot } from '../../bench/yardstick.js';
import { countAt, writeModels } from '../install/models.js';
import { chromiumOptions } from '../support/browser.js';
import { codeOf } from '../support/docs.js';
import { nextOutcome, openPage } from '../support/page.js';
import { serve } from '../support/serve.js';

const folder = await mkdtemp(join(tmpdir(), 'voxel-view-'));
let browser;

before(async () => {
  for (const name of ['voxel-view.js', 'chunks']) {
    await cp(new URL(`../../dist/${name}`, import.meta.url), join(folder, 'dist', name), { recursive: true });
  }
  await writeModels(folder);
  browser = await puppeteer.launch(await chromiumOptions());
});

after(async () => {
  await browser?.close();
  await rm(folder, { recursive: true });
});

/** Opens the manual's page, with more attributes on its tag. */
async function open(t, attributes, headers, prepare) {
  const html = codeOf('install.md', 'Script tag', 'html').replace('<voxel-view', `<voxel-view ${attributes}`);
  await writeFile(join(folder, 'index.html'), `<!doctype html><meta charset="utf-8">${html}`);
  const site = await serve(folder, headers);
  t.after(site.close);
  return openPage(t, browser, site.url, prepare);
}

for (const engine of ['cpu', 'gpu']) {
  test(`a tag that shows an STL with the ${engine} engine fetches at most 100 kB, gzipped`, async (t) => {
    const paths = [];
    const watch = (page) => page.on('request', (request) => paths.push(new URL(request.url()).pathname));
    assert.equal((await nextOutcome(await open(t, `engine="${engine}"`, {}, watch))).drawn, true);
    const scripts = await Promise.all(
      paths.filter((path) => path.startsWith('/dist/')).map((path) => readFile(join(folder, path))),
    );
    const bytes = scripts.reduce((sum, script) => sum + gzipSync(script).length, 0);
    t.diagnostic(`${bytes} bytes in ${scripts.length} files`);
    assert.ok(scripts.length > 0 && bytes <= 100_000, `it is ${bytes} bytes`);
  });
}

test("the manual's policy for blob: workers is enough", async (t) => {
  const headers = Object.fromEntries([
    codeOf('install.md', 'Content Security Policy', 'http')
      .trim()
      .split(/: (.*)/),
  ]);
  assert.equal((await nextOutcome(await open(t, 'engine="gpu"', headers))).drawn, true);
});

test('a policy without WebAssembly is named in the error for a distance field', async (t) => {
  const headers = { 'Content-Security-Policy': "script-src 'self' blob:; worker-src blob:" };
  const page = await open(t, 'field="distance"', headers, (page) => page.removeAllListeners('console'));
  const { code, message } = await nextOutcome(page);
  assert.equal(code, 'worker-failed');
  assert.match(message, /need WebAssembly.*allow 'wasm-unsafe-eval'/);
});

test('a policy without blob: scripts is named in the error', async (t) => {
  const headers = { 'Content-Security-Policy': "script-src 'self' 'wasm-unsafe-eval'; worker-src blob:" };
  // The browser logs the refusal too.
  const page = await open(t, 'engine="gpu"', headers, (page) => page.removeAllListeners('console'));
  const { code, message } = await nextOutcome(page);
  assert.equal(code, 'worker-failed');
  assert.match(message, /Content Security Policy.*add blob: to script-src/);
});

test('under a policy without WebAssembly, a fine mesh gives the same voxels', async (t) => {
  const headers = { 'Content-Security-Policy': "script-src 'self' blob:; worker-src blob:" };
  const page = await open(t, 'engine="cpu"', headers, (page) => page.removeAllListeners('console'));
  await nextOutcome(page);
  const { positions, indices } = knot(200, 20);
  const mesh = { positions: [...positions], indices: [...indices] };
  await page.$eval('voxel-view', (view, mesh) => void Object.assign(view, { mesh, size: 64, solid: true }), mesh);
  assert.equal((await nextOutcome(page)).count, (await voxelize(mesh, { size: 64 })).count);
});

test('STEP is fetched on first use, and a policy that forbids it is named in the error', async (t) => {
  const policy = (source) => ({ 'Content-Security-Policy': `script-src 'self' blob: ${source}; worker-src blob:` });
  async function outcomeUnder(source) {
    const page = await open(t, '', policy(source), (page) => page.removeAllListeners('console'));
    await nextOutcome(page);
    await page.$eval('voxel-view', (view) => void (view.src = 'part.step'));
    return nextOutcome(page);
  }
  assert.equal((await outcomeUnder("'unsafe-eval'")).count, countAt(64));
  for (const source of ["'wasm-unsafe-eval'", '']) {
    const { code, message } = await outcomeUnder(source);
    assert.equal(code, 'worker-failed');
    assert.match(message, /STEP.*Content Security Policy must allow 'unsafe-eval'/);
  }
});
