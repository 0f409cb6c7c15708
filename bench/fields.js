// Fields against OpenVDB and libigl, all on every core, and the command's memory while it streams one.
// PYTHON names a Python that has both libraries. Arguments choose among the sections:
// band, whole, shapes, labels, threads, stream. Any other argument is a folder of models, which are timed instead.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeMesh, loadMesh, offset, toMesh, voxelize, voxelizeField } from 'voxel-view';
import { lattice } from './awkward.js';
import { CUBE, MESHES, rod, withIndices } from './meshes.js';
import { knot, race } from './yardstick.js';

const ROUNDS = 3;
const KNOTS = ['knot, 70,000 triangles', 'knot, 1,000,000 triangles'];
const BAND = { field: 'distance', band: 3, size: 512, bounds: CUBE };
const FRACTION = { field: 'fraction', size: 512, bounds: CUBE };

const folder = mkdtempSync(join(tmpdir(), 'voxel-view-bench-'));
const rounded = (value) => +value.toPrecision(value < 10 ? 2 : 3);

/** A peer's time over `ours`. It times itself, so that starting Python does not count. */
function peerOver(ours, mesh, size, job) {
  const theirs = peerTime(mesh, size, job);
  return theirs ? rounded(theirs / ours) : 'needs igl and openvdb';
}

/** In ms. */
function peerTime(mesh, size, job) {
  const { positions, indices } = withIndices(mesh);
  const files = [join(folder, 'positions'), join(folder, 'indices')];
  writeFileSync(files[0], Float32Array.from(positions));
  writeFileSync(files[1], Uint32Array.from(indices));
  const script = join(import.meta.dirname, 'field_peers.py');
  const run = spawnSync(process.env.PYTHON ?? 'python3', [script, ...files, size, job], { encoding: 'utf8' });
  if (run.error || run.stderr.includes('ModuleNotFoundError')) return undefined;
  if (run.status !== 0) throw new Error(run.stderr);
  return JSON.parse(run.stdout)[job] * 1000;
}

async function bandRow(mesh) {
  const calls = [BAND, { ...BAND, threads: 1 }, FRACTION].map((options) => () => voxelizeField(mesh, options));
  const [band, alone, fraction] = await race(calls, ROUNDS);
  return {
    'band, ms': rounded(band),
    'OpenVDB / band': peerOver(band, mesh, BAND.size, 'band'),
    'one thread / band': rounded(alone / band),
    'fraction / band': rounded(fraction / band),
  };
}

async function wholeRow(mesh) {
  const options = { field: 'distance', size: 128, bounds: CUBE };
  const calls = [options, { ...options, threads: 1 }].map((each) => () => voxelizeField(mesh, each));
  const [whole, alone] = await race(calls, ROUNDS);
  return {
    'whole, ms': rounded(whole),
    'libigl / whole': peerOver(whole, mesh, options.size, 'distance'),
    'one thread / whole': rounded(alone / whole),
  };
}

/** 10 × 10 × 10 small knots. Their boxes overlap if `radius` is over 0.1. */
function assembly(radius) {
  const { positions, indices } = knot(50, 10);
  const parts = Array.from({ length: 1000 }, (_, i) => ({ name: `knot ${i}`, triangles: indices.length / 3 }));
  const centreOf = (part, axis) => (Math.floor(part / 10 ** axis) % 10) * 0.18 - 0.81;
  return {
    parts,
    positions: Float32Array.from(
      { length: positions.length * 1000 },
      (_, i) => positions[i % positions.length] * radius + centreOf(Math.floor(i / positions.length), i % 3),
    ),
    indices: Uint32Array.from(
      { length: indices.length * 1000 },
      (_, i) => indices[i % indices.length] + (Math.floor(i / indices.length) * positions.length) / 3,
    ),
  };
}

async function labelRow(mesh) {
  const grid = { size: 512, bounds: CUBE };
  const [labels, solid, filling] = await race(
    [
      () => voxelizeField(mesh, { ...grid, field: 'label' }),
      () => voxelize(mesh, grid),
      () => new Uint16Array(512 ** 3).fill(1),
    ],
    ROUNDS,
  );
  return {
    'labels, ms': rounded(labels),
    'solid, ms': rounded(solid),
    'filling the array, ms': rounded(filling),
    '(labels − filling) / solid': rounded((labels - filling) / solid),
  };
}

const smallKnot = MESHES[KNOTS[0]]();
const knotOn = (size, options) => voxelizeField(smallKnot, { ...options, size });

/** Each makes its input, and gives the job for a number of threads. */
const THREADED = {
  'band of 3, 512³': () => (threads) => knotOn(512, { ...BAND, threads }),
  'whole grid, 192³': () => (threads) => knotOn(192, { ...BAND, band: undefined, threads }),
  'fraction, 512³': () => (threads) => knotOn(512, { ...FRACTION, threads }),
  'interlocked labels, 512³'() {
    const mesh = assembly(0.13);
    return (threads) => voxelizeField(mesh, { field: 'label', size: 512, bounds: CUBE, threads });
  },
  async 'offset by 10, 384³'() {
    const volume = await voxelize(smallKnot, { size: 384, bounds: CUBE });
    return (threads) => offset(volume, 10 * volume.voxelSize[0], { threads });
  },
  async 'smooth mesh of a volume, 512³'() {
    const volume = await voxelize(smallKnot, { size: 512, bounds: CUBE });
    return (threads) => toMesh(volume, { style: 'smooth', threads });
  },
  async 'smooth mesh of a field, 512³'() {
    const field = await knotOn(512, BAND);
    return (threads) => toMesh(field, { threads });
  },
};

async function threadRow(job) {
  const [one, two] = await race([() => job(1), () => job(2)], ROUNDS);
  return { 'one thread, ms': rounded(one), 'speed-up on two': +(one / two).toFixed(2) };
}

/** Runs the command through a shell that forks, since Linux counts a parent's peak memory as that of a direct child. */
async function streamRow(flags) {
  const input = join(folder, 'knot.ply');
  writeFileSync(input, await encodeMesh(MESHES[KNOTS[0]](), 'ply'));
  const report = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const cli = join(import.meta.dirname, '../dist/cli.js');
  const command = [process.execPath, '--import', report, cli, input, '-o', join(folder, 'out.h5'), ...flags.split(' ')];
  const started = performance.now();
  const run = spawnSync('sh', ['-c', '"$@"; exit $?', 'sh', ...command], { encoding: 'utf8' });
  if (run.status !== 0) throw new Error(run.stderr);
  const peak = Number(run.stderr.trim().split('\n').at(-1));
  return { seconds: rounded((performance.now() - started) / 1000), 'peak, MiB': Math.round(peak / 1024) };
}

/** OpenVDB's time for a band of 3, over ours for that and for fractions, on a mesh that is brought into the cube. */
async function modelRow(given, size) {
  const { origin, voxelSize } = await voxelize(given, { size: 1, surface: 'depth' });
  const positions = Float32Array.from(given.positions, (value, i) => (2 * (value - origin[i % 3])) / voxelSize[0] - 1);
  const mesh = { positions, indices: given.indices };
  const calls = [BAND, FRACTION].map((options) => () => voxelizeField(mesh, { ...options, size }));
  const [first, later] = [await race(calls, 1), await race(calls, ROUNDS - 1)];
  const [band, fraction] = first.map((time, i) => Math.min(time, later[i]));
  const theirs = peerTime(mesh, size, 'band') ?? NaN;
  return {
    'band, ms': rounded(band),
    'OpenVDB / band': rounded(theirs / band),
    'OpenVDB / fraction': rounded(theirs / fraction),
    'OpenVDB / first band': rounded(theirs / first[0]),
  };
}

async function timeFolder(models) {
  const rows = {};
  for (const name of readdirSync(models).filter((name) => !name.endsWith('.json'))) {
    rows[name] = await modelRow(await loadMesh(join(models, name)), 256);
  }
  const summary = {};
  for (const column of ['OpenVDB / band', 'OpenVDB / fraction', 'OpenVDB / first band']) {
    const ratios = Object.values(rows)
      .map((row) => row[column])
      .sort((a, b) => a - b);
    summary[column] = {
      median: ratios[ratios.length >> 1],
      worst: ratios[0],
      'under 1': ratios.filter((ratio) => ratio < 1).length,
    };
  }
  console.log('\nA band of 3 and fractions, at 256³:');
  console.table({ ...rows, 'a lattice of 1,000 struts, at 128³': await modelRow(lattice(5), 128) });
  console.table(summary);
}

const named = (names) => Object.fromEntries(names.map((name) => [name, MESHES[name]]));
const STREAMED = ['--field distance --band 3 --size 1024', '--field fraction --size 1024'];

const SECTIONS = {
  band: ['A band of 3 and fractions, at 512³', named(KNOTS), bandRow],
  whole: [
    "Distances on the whole grid, at 128³. libigl's time is scaled up from 1/16 of the centres",
    named(KNOTS),
    wholeRow,
  ],
  shapes: [
    'A band of 3 and fractions on other shapes, at 512³',
    { ...named(['8 large triangles']), 'rod of 5,000 facets': () => rod(5000) },
    bandRow,
  ],
  labels: [
    'Labels of 1,000 parts with 1,000 triangles each, at 512³',
    { apart: () => assembly(0.08), interlocked: () => assembly(0.13) },
    labelRow,
  ],
  threads: ['A second thread, on the knot of 70,000 triangles', THREADED, threadRow],
  stream: ['The command, to HDF5', Object.fromEntries(STREAMED.map((flags) => [flags, () => flags])), streamRow],
};

console.log(`${cpus()[0].model.trim()}, ${cpus().length} cores, Node ${process.versions.node}`);
try {
  for (const section of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)) {
    if (!(section in SECTIONS)) {
      await timeFolder(section);
      continue;
    }
    const [title, inputs, measure] = SECTIONS[section];
    const rows = {};
    for (const [name, make] of Object.entries(inputs)) rows[name] = await measure(await make());
    console.log(`\n${title}:`);
    console.table(rows);
  }
} finally {
  rmSync(folder, { recursive: true });
}
