// How the time and the memory of `loadMesh` grow from 100,000 to a million triangles, and how its time compares with the
// loader of three.js. `file to file` is the whole command, to HDF5 at 256³.
// It takes the commonest formats. `node bench/reading.js 'ply|off'` takes the files whose name matches that instead.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { commandOf, ratio, scratchFolder, watch } from './tools.js';
import { inOwnProcess, peakGrowth } from './process.js';
import { knot, race } from './yardstick.js';

const COMMONEST = 'stl|text.obj|binary.ply|plain.glb|many-meshes|3mf';
/** A reader runs this often, unless it has taken this many ms by then. */
const [RUNS, LONG_ENOUGH] = [3, 3000];
const THREE_LOADERS = { '.stl': 'STLLoader', '.obj': 'OBJLoader', '.ply': 'PLYLoader' };

/** From a file's name to what writes it. Text has six decimals, as most exporters write it. */
async function writers() {
  const { encodeDraco } = await import('../test/support/draco.js');
  const { GltfWriter, withDraco, withMeshopt } = await import('../test/support/gltf-files.js');
  const { hdf5 } = await import('../test/support/hdf5-files.js');
  const { obj, off, ply, stlBinary, stlText, threeMf } = await import('../test/support/mesh-files.js');
  const short = (write) => (mesh) => write({ ...mesh, positions: Array.from(mesh.positions, (x) => x.toFixed(6)) });
  return {
    'binary.stl': stlBinary,
    'text.stl': short(stlText),
    'text.obj': short(obj),
    '17-digits.obj': obj,
    'binary.ply': (mesh) => ply(mesh, 'binary_little_endian'),
    'text.ply': short(ply),
    'text.off': short(off),
    'plain.glb': (mesh) => new GltfWriter(mesh).glb(),
    'many-meshes.glb': (mesh) => inSmallMeshes(new GltfWriter(), mesh).glb(),
    'base64.gltf': (mesh) => new GltfWriter(mesh).text(),
    'draco.glb': async (mesh) => withDraco(mesh, await encodeDraco(mesh)).glb(),
    'meshopt.glb': async (mesh) => (await withMeshopt(mesh)).glb(),
    'zipped.3mf': short(threeMf),
    'plain.h5': hdf5,
  };
}

/** Makes a mesh and a node of each 20 triangles, as CAD assemblies have them. */
function inSmallMeshes(writer, { positions, indices }) {
  const corners = Float32Array.from(
    { length: 3 * indices.length },
    (_, i) => positions[3 * indices[Math.floor(i / 3)] + (i % 3)],
  );
  const order = Uint16Array.from(indices, (_, i) => i % 60);
  const { json } = writer;
  json.nodes = Array.from({ length: indices.length / 60 }, (_, mesh) => ({ mesh, name: `part ${mesh}` }));
  json.scenes[0].nodes = [...json.nodes.keys()];
  const add = (start, byteLength, componentType, type) => {
    const bufferView = json.bufferViews.push({ buffer: 0, byteOffset: start, byteLength }) - 1;
    return json.accessors.push({ bufferView, componentType, type, count: 60 }) - 1;
  };
  json.meshes = json.nodes.map((_, i) => {
    const attributes = { POSITION: add(720 * i, 720, 5126, 'VEC3') };
    return { primitives: [{ attributes, indices: add(corners.byteLength + 120 * i, 120, 5123, 'SCALAR') }] };
  });
  writer.buffer = Buffer.concat([corners, order].map(({ buffer }) => new Uint8Array(buffer)));
  return writer;
}

async function threeReader(path) {
  const name = THREE_LOADERS[extname(path)];
  const loader = new (await import(`three/addons/loaders/${name}.js`))[name]();
  return (file) => loader.parse(name === 'OBJLoader' ? readFileSync(file, 'utf8') : readFileSync(file).buffer);
}

/** Runs in a process of its own. Processor time, unlike the clock's, hardly changes with the machine's load. */
async function measureHere(reader, warmUp, path) {
  const read = reader === 'three' ? await threeReader(path) : (await import('voxel-view')).loadMesh;
  await read(warmUp);
  const growth = peakGrowth();
  const [times, waits] = [[], []];
  let bytes;
  while (times.length < RUNS && times.reduce((sum, time) => sum + time, 0) < LONG_ENOUGH) {
    globalThis.gc();
    const start = process.cpuUsage();
    waits.push((await watch(() => read(path))).wait);
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
    bytes ??= growth();
  }
  return { milliseconds: Math.min(...times), bytes, wait: Math.max(...waits) };
}

const measure = (...args) => inOwnProcess(import.meta.filename, ...args);

function compareWithThree(ours, warmUp, path) {
  if (!(extname(path) in THREE_LOADERS)) return {};
  return { 'three.js takes ×': ratio(measure('three', warmUp, path).milliseconds, ours.milliseconds) };
}

async function compare(filter = COMMONEST) {
  const meshes = [knot(100, 25), knot(1000, 50), knot(2500, 200)];
  const folder = scratchFolder();
  const rows = {};
  for (const [name, write] of Object.entries(await writers())) {
    if (!name.match(filter)) continue;
    const paths = meshes.map((_, i) => join(folder, `${i}-${name}`));
    for (const [i, mesh] of meshes.entries()) writeFileSync(paths[i], await write(mesh));
    const [warmUp, ...files] = paths;
    const [small, large] = files.map((path) => ({ size: statSync(path).size, ...measure('ours', warmUp, path) }));
    const growth = (key) => +(large[key] / small[key]).toFixed(1);
    const others = compareWithThree(large, warmUp, files[1]);
    const [command] = await race([commandOf(files[1], join(folder, 'out.h5'), '256')], 2);
    rows[name] = {
      'file, MB': Math.round(large.size / 1e6),
      'time, ms': Math.round(large.milliseconds),
      'memory, MB': Math.round(large.bytes / 1e6),
      'longest wait, ms': Math.round(large.wait),
      'file to file, ms': Math.round(command),
      'time ×': growth('milliseconds'),
      'memory ×': growth('bytes'),
      ...others,
    };
  }
  console.log('A million triangles, and the growth from 100,000:');
  console.table(rows);
}

const [first, ...rest] = process.argv.slice(2);
if (first === '--measure') console.log(JSON.stringify(await measureHere(...rest)));
else await compare(first);
