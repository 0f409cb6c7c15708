// The longest task on the page's thread while a million-triangle STL is loaded, voxelized at 512 and shown.
// Chromium's trace gives each task's wall time and CPU time; the CPU time holds on a busy machine too.
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import puppeteer from 'puppeteer-core';
import { uvSphere } from 'voxel-view';
import { chromiumOptions } from '../test/support/browser.js';
import { stlBinary } from '../test/support/mesh-files.js';
import { serve } from '../test/support/serve.js';

const LIMIT = 50;

/** Each runs in the page before the trace starts, and gives the element's properties. */
const SOURCES = {
  src: async () => ({ src: 'mesh.stl' }),
  'src, engine="gpu"': async () => ({ src: 'mesh.stl', engine: 'gpu' }),
  Blob: async () => ({ mesh: await (await fetch('mesh.stl')).blob() }),
  ArrayBuffer: async () => ({ mesh: await (await fetch('mesh.stl')).arrayBuffer() }),
  arrays: async () => ({ mesh: await (await import('./dist/voxel-view.js')).loadMesh('mesh.stl') }),
};

async function show(properties) {
  await import('./dist/voxel-view.js');
  const element = Object.assign(document.createElement('voxel-view'), { size: 512, solid: true }, properties);
  await new Promise((resolve, reject) => {
    document.body.appendChild(element).addEventListener('volume', resolve);
    element.addEventListener('error', ({ detail }) => reject(detail));
  });
  await new Promise((resolve) => setTimeout(resolve, 300));
}

async function longestTask(page, source) {
  const properties = await page.evaluateHandle(source);
  await page.tracing.start({ categories: ['disabled-by-default-devtools.timeline', 'blink.user_timing'] });
  await page.evaluate(() => void performance.mark('page-thread'));
  await page.evaluate(show, properties);
  const { traceEvents } = JSON.parse(new TextDecoder().decode(await page.tracing.stop()));
  const { pid, tid } = traceEvents.find(({ name }) => name === 'page-thread');
  const tasks = traceEvents.filter((event) => event.name === 'RunTask' && event.pid === pid && event.tid === tid);
  const longest = (key) => tasks.reduce((most, task) => Math.max(most, task[key] ?? 0), 0) / 1000;
  return { 'wall, ms': +longest('dur').toFixed(1), 'CPU, ms': +longest('tdur').toFixed(1) };
}

const folder = await mkdtemp(join(tmpdir(), 'voxel-view-'));
await cp(new URL('../dist', import.meta.url), join(folder, 'dist'), { recursive: true });
await writeFile(join(folder, 'index.html'), '<!doctype html><title>Responsiveness</title>');
await writeFile(join(folder, 'mesh.stl'), stlBinary(uvSphere({ rings: 501, segments: 1000 })));
const server = await serve(folder);
const browser = await puppeteer.launch({ ...(await chromiumOptions()), protocolTimeout: 600_000 });
try {
  const results = {};
  for (const [name, source] of Object.entries(SOURCES)) {
    const page = await browser.newPage();
    await page.goto(server.url);
    // A browser that is still starting stalls the page by itself.
    await page.screenshot();
    await sleep(1000);
    results[name] = await longestTask(page, source);
    await page.close();
  }
  console.log(`The longest task on the page's thread, by source. The limit is ${LIMIT} ms.`);
  console.table(results);
} finally {
  await browser.close();
  server.close();
  await rm(folder, { recursive: true });
}
