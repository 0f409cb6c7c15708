// Smooth meshes beside OpenVDB's and meshoptimizer's `remesh`, at size 256 and turned off the grid's axes.
// The arguments are closed models; without any it takes a knot and a rod. PYTHON names a Python that has OpenVDB.
// If PrusaSlicer is installed, it is asked whether our results need repair. RELEASE names the folder of another build,
// to time the whole command beside its own.
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MeshoptSimplifier } from 'meshoptimizer';
import { convert, encodeMesh, loadMesh, toMesh, voxelizeField } from 'voxel-view';
import { countCrossings, distancesTo, pointsOn, pointsOnSharpEdges, turned } from '../test/support/mesh-quality.js';
import { rod, withIndices } from './meshes.js';
import { ratio, scratchFolder } from './tools.js';
import { knot } from './yardstick.js';

const SIZE = 256;
const POINTS = 10_000;
const ON_ONE_THREAD = { size: SIZE, threads: 1 };
const COMMAND_RUNS = 3;
const PRINT_CPU = 'data:text/javascript,process.on("exit", () => console.log(JSON.stringify(process.cpuUsage())))';

const folder = scratchFolder();
const cpuSeconds = () => (process.cpuUsage().user + process.cpuUsage().system) / 1e6;

async function timed(work) {
  const start = cpuSeconds();
  return { mesh: await work(), seconds: cpuSeconds() - start };
}

function byOpenVdb({ positions, indices }, voxelSize, adaptivity) {
  writeFileSync(join(folder, 'positions'), positions);
  writeFileSync(join(folder, 'indices'), indices);
  const args = [join(import.meta.dirname, 'meshing_peer.py'), folder, voxelSize, adaptivity];
  const run = spawnSync(process.env.PYTHON ?? 'python3', args, { encoding: 'utf8' });
  if (run.error || run.stderr.includes('ModuleNotFoundError')) return undefined;
  if (run.status !== 0) throw new Error(run.stderr);
  const read = (name) => new Uint8Array(readFileSync(join(folder, `new-${name}`))).buffer;
  const mesh = { positions: new Float32Array(read('positions')), indices: new Uint32Array(read('indices')) };
  return { mesh, seconds: Number(run.stdout) };
}

function byMeshoptimizer({ positions, indices }) {
  const corners = MeshoptSimplifier.remesh(indices, positions, 3, SIZE, ['Solve']);
  return withIndices({ positions: corners });
}

async function slicerSays(mesh) {
  const path = join(folder, 'mesh.stl');
  writeFileSync(path, await encodeMesh(mesh, 'stl'));
  const { error, stdout } = spawnSync('prusa-slicer', ['--info', path], { encoding: 'utf8' });
  if (error) return 'not installed';
  return /manifold = yes/.test(stdout) &&
    !/_(fixed|removed|reversed|added|facets|edges) =/.test(stdout.replace('number_of_facets', ''))
    ? 'no repair'
    : 'repaired';
}

/** The least CPU seconds in which the command of the build in `root` remeshes a file. */
function commandSeconds(root, path, ...flags) {
  const output = ['-o', join(folder, 'out.stl'), '--size', SIZE, '--threads', 1, '--quiet', ...flags];
  const run = () => execFileSync(process.execPath, ['--import', PRINT_CPU, join(root, 'dist/cli.js'), path, ...output]);
  const usages = Array.from({ length: COMMAND_RUNS }, () => JSON.parse(run()));
  return Math.min(...usages.map(({ user, system }) => (user + system) / 1e6));
}

async function compareCommands(model, release) {
  const path = join(folder, 'model.stl');
  writeFileSync(path, await encodeMesh(model, 'stl'));
  const theirs = commandSeconds(release, path);
  const ours = (...flags) => ratio(commandSeconds(join(import.meta.dirname, '..'), path, ...flags), theirs);
  console.log(`The command takes ${ours()} × the release's time, and ${ours('--tolerance', 0)} × with --tolerance 0`);
}

async function compare(name, given) {
  const model = turned({ positions: Float32Array.from(given.positions), indices: given.indices });
  const smooth = (tolerance) => convert(model, { ...ON_ONE_THREAD, style: 'smooth', tolerance });
  const { mesh: unsimplified, volume } = await smooth(0);
  const [voxel] = volume.voxelSize;
  const fieldOf = () => voxelizeField(model, { ...ON_ONE_THREAD, field: 'distance', band: 1.5 });
  const methods = {
    default: () => timed(async () => (await smooth()).mesh),
    'tolerance 0': () => timed(async () => (await smooth(0)).mesh),
    'of distances alone, tolerance 0': () => timed(async () => toMesh(await fieldOf(), { tolerance: 0, threads: 1 })),
    OpenVDB: () => byOpenVdb(model, voxel, 0),
    'OpenVDB, adaptivity 0.1': () => byOpenVdb(model, voxel, 0.1),
    meshoptimizer: () => timed(() => byMeshoptimizer(model)),
  };
  const [onModel, onEdges] = [pointsOn(model, POINTS), pointsOnSharpEdges(model, voxel)];
  const inVoxels = (mesh, points) => +(distancesTo(mesh, points).p99 / voxel).toFixed(3);
  const farthest = (to, from) => distancesTo(to, pointsOn(from, 5 * POINTS)).max / voxel;
  const checksOf = async (mesh) => ({
    'moved at most': +Math.max(farthest(mesh, unsimplified), farthest(unsimplified, mesh)).toFixed(3),
    crossings: countCrossings(mesh),
    slicer: await slicerSays(mesh),
  });
  const rows = {};
  for (const [method, run] of Object.entries(methods)) {
    const { mesh, seconds } = (await run()) ?? {};
    if (!mesh) continue;
    rows[method] = {
      triangles: mesh.indices.length / 3,
      surface: Math.max(inVoxels(mesh, onModel), inVoxels(model, pointsOn(mesh, POINTS))),
      edges: inVoxels(mesh, onEdges),
      'CPU s': +seconds.toFixed(1),
      ...(method === 'default' && (await checksOf(mesh))),
    };
  }
  console.log(`${name}: distances in voxels, at the 99th percentile`);
  console.table(rows);
  if (process.env.RELEASE) await compareCommands(model, process.env.RELEASE);
}

await MeshoptSimplifier.ready;
const files = process.argv.slice(2);
for (const file of files) await compare(basename(file), await loadMesh(file));
if (files.length === 0) {
  await compare('knot', knot(700, 50));
  await compare('rod', rod(48));
}
