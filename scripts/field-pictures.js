// Draws the pictures of docs/fields.md, with the command's --preview.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeMesh } from 'voxel-view';
import { knot } from '../bench/yardstick.js';
import { withPalette } from './pictures/palette.js';

/** A closed outline of [radius, height] points, turned about the z axis. */
function turned(outline, sides = 64) {
  const positions = [];
  const indices = [];
  const vertex = (side, point) => (side % sides) * outline.length + (point % outline.length);
  for (let side = 0; side < sides; side++) {
    const angle = (2 * Math.PI * side) / sides;
    for (const [point, [radius, height]] of outline.entries()) {
      positions.push(radius * Math.cos(angle), radius * Math.sin(angle), height);
      const [a, b, c, d] = [
        vertex(side, point),
        vertex(side + 1, point),
        vertex(side + 1, point + 1),
        vertex(side, point + 1),
      ];
      indices.push(a, b, c, a, c, d);
    }
  }
  return { positions, indices };
}

const ring = (inner, outer, bottom, top, sides) =>
  turned(
    [
      [inner, bottom],
      [outer, bottom],
      [outer, top],
      [inner, top],
    ],
    sides,
  );

const MESHES = {
  knot: knot(400, 40),
  base: ring(0, 20, 0, 5),
  washer: ring(5, 14, 5, 8),
  nut: ring(5, 10.5, 8, 16, 6),
  bolt: ring(0, 5, 2, 27),
};

const PICTURES = {
  distance: 'knot.stl --size 160 --padding 8',
  fraction: 'knot.stl --size 36 --padding 1',
  label: 'base.stl washer.stl nut.stl bolt.stl --size 72 --tight',
};

const cli = join(import.meta.dirname, '../dist/cli.js');
const folder = mkdtempSync(join(tmpdir(), 'voxel-view-pictures-'));
try {
  for (const [name, mesh] of Object.entries(MESHES))
    writeFileSync(join(folder, `${name}.stl`), await encodeMesh(mesh, 'stl'));
  for (const [field, flags] of Object.entries(PICTURES)) {
    const output = ['-o', `${field}.vti`, '--field', field, '--preview', `${field}.png`];
    execFileSync(process.execPath, [cli, ...flags.split(' '), ...output], { cwd: folder });
    writeFileSync(`docs/images/field-${field}.png`, await withPalette(readFileSync(join(folder, `${field}.png`))));
  }
} finally {
  rmSync(folder, { recursive: true });
}
