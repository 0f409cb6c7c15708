// Memory, growth with the mesh, and the wait for an abort, on the CPU engine.
import { voxelize, voxelizeLayers } from 'voxel-view';
import { CUBE, MESHES } from './meshes.js';
import { inOwnProcess, peakGrowth } from './process.js';
import { knot, race } from './yardstick.js';

const RULES = {
  solid: {},
  vote: { fill: 'vote' },
  conservative: { surface: 'conservative' },
  thin: { surface: 'thin' },
  shell: { surface: 'shell' },
};
const [KNOT, TENFOLD, LARGE] = ['knot, 1,000,000 triangles', 'knot, 10,000,000 triangles', '8 large triangles'];
const meshOf = (name) => (name === TENFOLD ? knot(7813, 640) : MESHES[name]());
const rounded = (value) => +value.toFixed(2);

async function measureHere(name, rule, size) {
  const options = { size: Number(size), bounds: CUBE, ...RULES[rule] };
  await voxelize(knot(100, 25), { ...options, size: 128 });
  const mesh = meshOf(name);
  globalThis.gc();
  const growth = peakGrowth();
  const { data } = await voxelize(mesh, options);
  // Empty pages of the volume are not resident until they are written.
  data.fill(1);
  const bytes = growth();
  const [milliseconds] = await race([() => voxelize(mesh, options)], 3);
  return { bytes, bits: data.byteLength, milliseconds };
}

/** The longest that a timer waits during a run, which is how late an abort can be seen. */
async function longestWait(mesh, options) {
  const controller = new AbortController();
  const { signal } = controller;
  let [longest, last] = [0, performance.now()];
  const tick = () => ([longest, last] = [Math.max(longest, performance.now() - last), performance.now()]);
  const ticking = setInterval(tick, 1);
  const stopping = setTimeout(() => controller.abort(), 8000);
  try {
    for await (const layer of voxelizeLayers(mesh, { ...options, signal })) void layer;
  } catch (error) {
    if (error !== signal.reason) throw error;
  }
  tick();
  clearInterval(ticking);
  clearTimeout(stopping);
  return Math.round(longest);
}

async function compare() {
  const measure = (...args) => inOwnProcess(import.meta.filename, ...args);
  const rows = {};
  for (const rule of Object.keys(RULES)) {
    const [usual, tenfold, large] = [KNOT, TENFOLD, LARGE].map((name) => measure(name, rule, 1024));
    const fine = measure(KNOT, rule, 2048);
    rows[rule] = {
      'memory / bits, 1024³': rounded(usual.bytes / usual.bits),
      '2048³': rounded(fine.bytes / fine.bits),
      '8 triangles': rounded(large.bytes / large.bits),
      '10 × triangles: time ×': rounded(tenfold.milliseconds / usual.milliseconds),
      'memory ×': rounded(tenfold.bytes / usual.bytes),
      '8 × voxels: time ×': rounded(fine.milliseconds / usual.milliseconds),
    };
  }
  console.log(`Peak memory beside the mesh, and growth from the ${KNOT} at 1024³:`);
  console.table(rows);

  const waits = Object.fromEntries(Object.keys(RULES).map((rule) => [rule, {}]));
  for (const [name, size] of [
    [TENFOLD, 1024],
    [KNOT, 8192],
    [LARGE, 8192],
  ]) {
    const mesh = meshOf(name);
    for (const rule in RULES) {
      waits[rule][`${name}, ${size}³`] = await longestWait(mesh, { size, bounds: CUBE, ...RULES[rule] });
    }
  }
  console.log('\nThe longest wait for an abort in ms, over the first 8 s of a run by layers:');
  console.table(waits);
}

const [first, ...rest] = process.argv.slice(2);
if (first === '--measure') console.log(JSON.stringify(await measureHere(...rest)));
else await compare();
