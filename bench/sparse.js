// How the command's time, memory and file for a sparse band grow when the surface has four times the voxels.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeMesh } from 'voxel-view';
import { knot } from './yardstick.js';

const CLI = join(import.meta.dirname, '../dist/cli.js');
const REPORT = `data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;

const folder = mkdtempSync(join(tmpdir(), 'voxel-view-'));
const [input, output] = ['knot.stl', 'knot.npz'].map((name) => join(folder, name));
writeFileSync(input, await encodeMesh(knot(700, 50), 'stl'));

const rows = {};
for (const field of ['unsigned', 'distance']) {
  for (const size of ['512', '1024']) {
    const flags = ['--field', field, '--band', '2', '--sparse', '--quiet'];
    const usage = JSON.parse(execFileSync(process.execPath, ['--import', REPORT, CLI, input, output, size, ...flags]));
    rows[`${field}, ${size}³`] = {
      'CPU, s': +((usage.userCPUTime + usage.systemCPUTime) / 1e6).toFixed(1),
      'peak, MiB': Math.round(usage.maxRSS / 1024),
      'file, MB': +(statSync(output).size / 1e6).toFixed(1),
    };
  }
}
console.table(rows);
rmSync(folder, { recursive: true });
