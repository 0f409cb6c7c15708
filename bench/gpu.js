// The GPU engine on Chromium's software WebGL2: node bench/gpu.js [MODE] [--size 512]
//   host   skips the draws and clears, so that a call takes as long as on an endlessly fast GPU. It is the default.
//   count  counts vertices and fragments.
//   real   draws, and gives the processor time of all the browser's processes. That says nothing of a graphics card.
// The knot has a million triangles at 512³, and as many to a voxel at other sizes.
import { cp, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { cpus, tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import puppeteer from 'puppeteer-core';
import { chromiumOptions } from '../test/support/browser.js';
import { serve } from '../test/support/serve.js';

const options = { size: { type: 'string', default: '512' } };
const { values: flags, positionals } = parseArgs({ options, allowPositionals: true });
const [mode = 'host'] = positionals;
const RULES = { nonzero: { fill: 'nonzero' }, conservative: { surface: 'conservative' }, vote: { fill: 'vote' } };

/** Runs in the page, and returns the function that measures one row. */
async function prepare(mode, size, rules) {
  const { inWorker } = await import('./workers.js');
  const { prepareFragmentCount, spy } = await import('./gpu-spy.js');
  // So that `auto` chooses as it would on a graphics card.
  (await import('./hardware.js')).useHardware(spy);
  const { voxelize } = await import('./dist/voxel-view.js');
  const { knot, plainLoop, race } = await import('./yardstick.js');

  const ordered = knot(Math.round((2500 * size) / 512), Math.round((200 * size) / 512));
  const triangles = ordered.indices.length / 3;
  // A prime stride visits every triangle, each far from the last.
  const place = (i) => ((Math.floor(i / 3) * 618_041) % triangles) * 3 + (i % 3);
  const shuffled = { ...ordered, indices: ordered.indices.map((_, i, indices) => indices[place(i)]) };
  // This runs the self-test, and has the driver compile all that it will need.
  for (const rule of rules) await voxelize(knot(200, 20), { size: 64, ...rule, engine: 'gpu' });
  await inWorker(`() => void (self.mode = '${mode}')`);
  if (mode === 'count') await inWorker(prepareFragmentCount);

  return async (inOrder, rule) => {
    const mesh = inOrder ? ordered : shuffled;
    const run = (engine) => voxelize(mesh, { size, bounds: [-1, -1, -1, 1, 1, 1], ...rule, engine });
    await inWorker(() => void Object.assign(self.counts, { bytes: 0, vertices: 0 }));
    await run('gpu');
    const { bytes, vertices } = await inWorker(() => self.counts);
    const row = { 'uploaded, MB': bytes / 1e6, 'vertices, millions': vertices / 1e6 };
    if (mode === 'count') row['fragments, millions'] = (await inWorker(() => self.takeFragments())) / 1e6;
    if (mode !== 'host') return row;
    const [loop, gpu, cpu] = await race([() => plainLoop(mesh, size), () => run('gpu'), () => run('cpu')]);
    const auto = (await run('auto')).stats.engine;
    return { ...row, 'loop, ms': loop, 'host / loop': gpu / loop, 'CPU engine / loop': cpu / loop, auto };
  };
}

const folder = await mkdtemp(join(tmpdir(), 'voxel-view-'));
await cp(new URL('../dist', import.meta.url), join(folder, 'dist'), { recursive: true });
for (const path of ['yardstick.js', 'gpu-spy.js', '../test/support/workers.js', '../test/support/hardware.js']) {
  await cp(new URL(path, import.meta.url), join(folder, basename(path)));
}
await writeFile(join(folder, 'index.html'), '<!doctype html><meta charset="utf-8"><title>GPU engine</title>');
const server = await serve(folder);
const browser = await puppeteer.launch({ ...(await chromiumOptions()), protocolTimeout: 900_000 });
try {
  const session = await browser.target().createCDPSession();
  const processorTime = async () =>
    (await session.send('SystemInfo.getProcessInfo')).processInfo.reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  const page = await browser.newPage();
  await page.goto(server.url);
  const measure = await page.evaluateHandle(prepare, mode, Number(flags.size), Object.values(RULES));

  const rows = {};
  for (const inOrder of [true, false]) {
    for (const [name, rule] of Object.entries(RULES)) {
      const before = await processorTime();
      const row = await measure.evaluate((measure, ...args) => measure(...args), inOrder, rule);
      if (mode === 'real') row['processor time, s'] = (await processorTime()) - before;
      const rounded = Object.entries(row).map(([key, value]) => [key, key === 'auto' ? value : +value.toPrecision(3)]);
      rows[`${name}, ${inOrder ? 'in order' : 'shuffled'}`] = Object.fromEntries(rounded);
    }
  }
  console.log(`${cpus()[0].model.trim()}, ${cpus().length} cores, ${await browser.version()}, ${flags.size}³`);
  console.table(rows);
} finally {
  await browser.close();
  server.close();
  await rm(folder, { recursive: true });
}
