// The command on a folder of small meshes: as one batch, and as a shell loop that starts it for each file.
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { obj } from '../test/support/mesh-files.js';
import { knot } from './yardstick.js';

const MESHES = 200;
const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));
const env = { ...process.env, NODE: process.execPath, CLI };

const folder = mkdtempSync(join(tmpdir(), 'voxel-view-bench-'));

/** The seconds that a line of the shell takes: by the clock, and of the processor, which other programs hardly change. */
function seconds(line) {
  const started = performance.now();
  const printed = execFileSync('sh', ['-ec', `${line}; times`], { cwd: folder, env, encoding: 'utf8' });
  const processor = [...printed.matchAll(/(\d+)m([\d.]+)s/g)].reduce((sum, [, m, s]) => sum + 60 * m + Number(s), 0);
  return { clock: (performance.now() - started) / 1000, processor };
}

try {
  mkdirSync(join(folder, 'loop'));
  for (let i = 0; i < MESHES; i++) writeFileSync(join(folder, `${i}.obj`), obj(knot(50 + i, 12)));
  const loop = seconds('for f in *.obj; do "$NODE" "$CLI" $f loop/${f%.obj}.npy 64 -q; done');
  console.log(`${MESHES} meshes of 1,200 to 6,000 triangles, at size 64`);
  const rows = { 'shell loop': loop };
  const batches = {
    'batch, the same files': '--out-dir batch --to npy',
    'batch, on one thread': '--out-dir one --to npy --threads 1',
    'batch, distances to .npz': '--out-dir fields --to npz --normalize --field distance',
  };
  for (const [name, flags] of Object.entries(batches)) {
    rows[name] = seconds(`"$NODE" "$CLI" *.obj --size 64 -q ${flags}`);
  }
  for (const [name, time] of Object.entries(rows)) {
    const figures = Object.keys(time).map(
      (kind) => `${kind} ${time[kind].toFixed(1)} s (${(loop[kind] / time[kind]).toFixed(1)} ×)`,
    );
    console.log(`${name}: ${figures.join(', ')}`);
  }
  for (let i = 0; i < MESHES; i++) {
    const [looped, batched] = ['loop', 'batch'].map((way) => readFileSync(join(folder, way, `${i}.npy`)));
    if (!looped.equals(batched)) throw new Error(`the loop and the batch differ for ${i}.obj`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
