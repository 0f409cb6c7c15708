// What colour and a preview cost: on a CAD-like rod against a ball, on two threads against one, and in the whole command.
// `node bench/color.js MODEL` times the command on that textured model, and else on a knot with a generated texture.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'fast-png';
import { CylinderGeometry, Quaternion, SphereGeometry, Vector3 } from 'three';
import { voxelize } from 'voxel-view';
import { obj } from '../test/support/mesh-files.js';
import { commandOf, ratio, scratchFolder } from './tools.js';
import { knot, race } from './yardstick.js';

const FACETS = 5000;

const painted = ({ attributes: { position }, index }) => ({
  positions: position.array,
  indices: index.array,
  colors: position.array.map((value) => Math.abs(value) % 1),
});
const leaning = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), new Vector3(1, 1, 1).normalize());
const rod = painted(new CylinderGeometry(0.25, 0.25, 3, FACETS).applyQuaternion(leaning));
const ball = painted(new SphereGeometry(1, 100, FACETS / 50 + 1));

function texturedKnot(folder) {
  const data = Uint8Array.from({ length: 4 << 20 }, (_, i) => (i % 4 === 3 ? 255 : (i >> (2 + 5 * (i % 4))) & 255));
  const text = obj(knot(200, 20)).replace(/^v (\S+ \S+).*/gm, '$&\nvt $1');
  writeFileSync(join(folder, 'a.png'), encode({ width: 1024, height: 1024, data }));
  writeFileSync(join(folder, 'a.mtl'), 'newmtl a\nmap_Kd a.png\n');
  writeFileSync(join(folder, 'a.obj'), `mtllib a.mtl\n${text.replace(/(?<=^f.*) (\d+)/gm, ' $1/$1')}`);
  return join(folder, 'a.obj');
}

const folder = scratchFolder();
const model = process.argv[2] ?? texturedKnot(folder);
const toVox = (...flags) => commandOf(model, join(folder, 'a.vox'), '256', '--surface', 'thin', ...flags);
const paint = (mesh, size, threads, palette) => () => voxelize(mesh, { size, threads, palette, color: true });

const PAIRS = {
  'the rod over a ball, 256³': [paint(rod, 256, 1), paint(ball, 256, 1)],
  'one thread over two, ball, 512³': [paint(ball, 512, 1), paint(ball, 512, 2)],
  'a palette of 16 over plain colour, ball, 256³': [paint(ball, 256, 1, 16), paint(ball, 256, 1)],
  'the command with --color over without, thin, 256³, to .vox': [toVox('--color'), toVox()],
};
const rows = {};
for (const [name, pair] of Object.entries(PAIRS)) {
  const [first, second] = await race(pair, 4);
  rows[name] = { 'first, ms': Math.round(first), 'second, ms': Math.round(second), '×': ratio(first, second) };
}
console.table(rows);

const toNpy = (...flags) => commandOf(model, join(folder, 'a.npy'), '256', ...flags);
const [plain, withPreview] = await race([toNpy(), toNpy('--preview', join(folder, 'b.png'))]);
console.table({
  'the command, 256³, to .npy': {
    'file to file, ms': Math.round(plain),
    '--preview adds, ms': Math.round(withPreview - plain),
  },
});
