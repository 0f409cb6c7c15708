// How well and how fast `auto` fills damaged meshes, beside libigl's winding number.
// Usage: node bench/fills.js [quality] [speed] [MESH FILES]. PYTHON names a Python that has libigl.
import { cpus } from 'node:os';
import { basename } from 'node:path';
import { loadMesh, voxelize } from 'voxel-view';
import { seeded } from '../test/support/random.js';
import { DAMAGES, withBacks, withoutFaces } from './damage.js';
import { CUBE, withIndices } from './meshes.js';
import { libiglWinding } from './peers.js';
import { knot, race } from './yardstick.js';

const QUALITY_SIZE = 128;
const WINDING_SIZE = 256;
const AUTO_SIZE = 512;

const TABLES = { quality, speed };
const words = process.argv.slice(2);
const files = words.filter((word) => !(word in TABLES));
const chosen = words.filter((word) => word in TABLES);
const meshes = files.length > 0 ? {} : { knot: knot(700, 50) };
for (const file of files) meshes[basename(file)] = withIndices(await loadMesh(file));

console.log(`${cpus()[0].model.trim()}, ${cpus().length} cores, Node ${process.versions.node}`);
for (const name of chosen.length > 0 ? chosen : Object.keys(TABLES)) await TABLES[name]();

function intersectionOverUnion(one, other) {
  let [both, either] = [0, 0];
  for (let i = 0; i < one.length; i++) {
    both += one[i] & other[i];
    either += one[i] | other[i];
  }
  return (both / either).toFixed(4);
}

async function quality() {
  const rows = {};
  for (const [name, mesh] of Object.entries(meshes)) {
    const whole = await voxelize(mesh, { size: QUALITY_SIZE, keepThin: false });
    const truth = whole.toDense();
    for (const [damage, apply] of Object.entries(DAMAGES)) {
      const damaged = apply(mesh, seeded(1));
      const ours = (await voxelize(damaged, { like: whole, keepThin: false })).toDense();
      const numbers = libiglWinding(damaged, whole)?.numbers;
      const theirs = numbers && Uint8Array.from(numbers, (w) => Math.abs(w) > 0.5);
      (rows[damage] ??= {})[name] =
        `${intersectionOverUnion(ours, truth)} (${theirs ? intersectionOverUnion(theirs, truth) : 'no libigl'})`;
    }
  }
  console.log(`\nIntersection over union with the undamaged solid at ${QUALITY_SIZE}³, ours (and libigl's):`);
  console.table(rows);
}

async function speed() {
  const peerRows = {};
  for (const [name, given] of Object.entries(meshes)) {
    const isOpen = (await voxelize(given, { size: WINDING_SIZE })).stats.fill === 'winding';
    const mesh = isOpen ? given : withoutFaces(given, 0.01, seeded(1));
    let volume;
    const [ours] = await race(
      [async () => (volume = await voxelize(mesh, { size: WINDING_SIZE, fill: 'winding' }))],
      3,
    );
    const theirs = libiglWinding(mesh, volume)?.milliseconds;
    peerRows[isOpen ? name : `${name}, 1% gone`] = {
      'ours, ms': Math.round(ours),
      'libigl over ours': theirs ? +(theirs / ours).toFixed(1) : 'no libigl',
    };
  }
  console.log(`\nThe winding number at ${WINDING_SIZE}³:`);
  console.table(peerRows);

  const rows = {};
  for (const whole of [knot(1250, 100), knot(2500, 200)]) {
    const damaged = { '1% gone': withoutFaces(whole, 0.01, seeded(1)), 'two-sided': withBacks(whole, 1, seeded(1)) };
    for (const [damage, mesh] of Object.entries(damaged)) {
      const run = (fill) => () => voxelize(mesh, { size: AUTO_SIZE, bounds: CUBE, fill, threads: 1 });
      const [vote, auto] = await race([run('vote'), run('auto')], 3);
      rows[`${whole.indices.length / 3} triangles, ${damage}`] = {
        'auto, ms': Math.round(auto),
        'over vote': +(auto / vote).toFixed(1),
      };
    }
  }
  console.log(`\nThe knot at ${AUTO_SIZE}³, on one thread:`);
  console.table(rows);
}
