import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { decode } from 'fast-png';
import { encodeVolume, loadVolume, voxelize } from 'voxel-view';
import { FORMATS } from '../support/volumes.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));
const RED_CORNERS = 'v 0 0 0 1 0 0\nv 4 0 0 1 0 0\nv 0 2 0 1 0 0\nv 0 0 3 1 0 0\n';
const OPEN = `${RED_CORNERS}f 1 3 2\nf 1 2 4\nf 1 4 3\n`;
const posixOnly = { skip: process.platform === 'win32' };

let folder;
const at = (name) => join(folder, name);
const names = () => fs.readdirSync(folder).sort();
const run = (line, ...more) =>
  spawnSync(process.execPath, [CLI, ...line.split(' ').filter(Boolean), ...more], { cwd: folder, encoding: 'utf8' });

beforeEach(() => {
  folder = fs.mkdtempSync(join(tmpdir(), 'voxel-view-'));
  fs.writeFileSync(at('in.obj'), `${OPEN}f 2 3 4\n`);
  fs.writeFileSync(at('old.npy'), 'older');
});
afterEach(() => fs.rmSync(folder, { recursive: true }));

function assertFailed({ status, stdout, stderr }, wanted, message) {
  assert.match(stderr, /^voxel-view: .*\n$/);
  assert.match(stderr, message);
  assert.deepEqual([status, stdout], [wanted, '']);
}

function assertUntouched() {
  assert.deepEqual(names(), ['in.obj', 'old.npy']);
  assert.equal(fs.readFileSync(at('old.npy'), 'utf8'), 'older');
}

describe('the command writes', () => {
  for (const format of FORMATS) {
    test(`the ${format} of the library, across layers`, async () => {
      const { status, stdout, stderr } = run(
        `in.obj OUT.${format.toUpperCase()} 20 12 300 --bounds 0,0,0,4,2,3 --color -q`,
      );
      assert.deepEqual([status, stdout, stderr], [0, '', '']);
      const volume = await voxelize(at('in.obj'), { size: [20, 12, 300], bounds: [0, 0, 0, 4, 2, 3], color: true });
      assert.deepEqual(
        await loadVolume(at(`OUT.${format.toUpperCase()}`)),
        await loadVolume(await encodeVolume(volume, format)),
      );
    });
  }

  const lines = {
    '': {},
    '9,8,7 --bounds -1,-1,-1,1,1,1 --fill=parity': { size: [9, 8, 7], bounds: [-1, -1, -1, 1, 1, 1], fill: 'parity' },
    '--surface thin 9x8x7 --solid --up z': { size: [9, 8, 7], surface: 'thin', solid: true, up: 'z' },
    '--voxel-size .5,1,1e-1 --padding 2 --surface shell': { voxelSize: [0.5, 1, 0.1], padding: 2, surface: 'shell' },
    '1 --tight --bounds fit --format obj': { size: 1, tight: true },
  };
  for (const [line, options] of Object.entries(lines)) {
    test(`the volume of "${line}", and its JSON`, async () => {
      const { stats, ...printed } = JSON.parse(run(`in.obj out.h5 --json ${line}`).stdout);
      const { dims, origin, voxelSize, up, count, warnings, data } = await voxelize(at('in.obj'), options);
      assert.deepEqual(printed, { dims, origin, voxelSize, up, count, warnings });
      assert.deepEqual([stats.engine, stats.triangles], ['cpu', 4]);
      assert.deepEqual((await loadVolume(at('out.h5'))).data, data);
    });
  }

  test('a summary, and warnings apart from it', () => {
    fs.writeFileSync(at('in.obj'), OPEN);
    const { stdout, stderr } = run('in.obj out.binvox 8 --color --bounds 0,0,0,4,2,3');
    assert.match(stdout, /^out.binvox: \d+ voxels set of 8 × 8 × 8\n$/);
    assert.deepEqual(stderr.match(/(?<=^warning \()[\w-]+/gm), ['open-mesh', 'colors-dropped', 'stretched']);
  });

  test('the same picture of a grid that it holds and of one that it shrinks', () => {
    // Thin grids keep the test quick.
    const [small, large] = ['1024,16,160', '2048,32,320'].map((size) => {
      run(`in.obj out.h5 ${size} --bounds 0,0,0,4,2,3 --color --preview out.png`);
      const { width, height, data } = decode(fs.readFileSync(at('out.png')));
      assert.deepEqual([width, height], [768, 768]);
      return data.filter((red, i) => i % 4 === 0 && data[i + 3] === 255 && red > 2 * data[i + 2]).length;
    });
    assert.ok(small > 20_000 && Math.abs(large / small - 1) < 0.05, `${small} and ${large} red pixels`);
  });

  test("through a link, with the older file's mode", posixOnly, async () => {
    fs.symlinkSync('old.npy', at('link.npy'));
    fs.chmodSync(at('old.npy'), 0o600);
    run('in.obj link.npy 4');
    assert.deepEqual((await loadVolume(at('old.npy'))).dims, [4, 4, 4]);
    assert.deepEqual([fs.statSync(at('old.npy')).mode & 0o777, names()], [0o600, ['in.obj', 'link.npy', 'old.npy']]);
  });
});

describe('wrong usage is found before the input is read:', () => {
  const mistakes = {
    '': /IN and OUT are missing/,
    'none.obj out.stl': /OUT must end in .*"out.stl"/,
    'none.obj old.npy --sloid': /"--sloid" is not an option/,
    'none.obj old.npy 12.5': /size must be a whole number/,
    'none.obj old.npy 8 8': /size must be/,
    'none.obj old.npy 9000': /8192/,
    'none.obj old.npy 8 --voxel-size 1': /size and --voxel-size/,
    'none.obj old.npy --fill some': /--fill must be one of/,
    'none.obj old.npy --fill --json': /--fill needs a value/,
    'none.obj old.npy --solid=no': /--solid takes no value/,
    'none.obj old.npy --bounds -1 -1 -1 1 1 1': /commas/,
    'none.obj old.npy --preview in.obj': /\.png/,
    'none.obj no/out.npy': /cannot write no\/out.npy: no such file or directory/,
    'none.obj old.npy --preview no/out.png': /cannot write no\/out.png/,
    'old.npy ./old.npy': /is the input too/,
  };
  for (const [line, message] of Object.entries(mistakes)) {
    test(`"${line}"`, () => {
      assertFailed(run(line), 2, message);
      assertUntouched();
    });
  }
});

describe('an older file stays, and nothing else is left, after', () => {
  test('a missing input, whose name cannot drive the terminal', () => {
    assertFailed(run('', 'a\x1b[2J\n\u202e.obj', 'old.npy'), 1, /a\\u001b\[2J\\u000a\\u202e.obj.*no such file/);
    assertUntouched();
  });

  test('a damaged input', () => {
    fs.writeFileSync(at('in.obj'), `${OPEN}f 1 2 9\n`);
    assertFailed(run('in.obj old.npy --preview out.png'), 1, /in.obj.*9/);
    assertUntouched();
  });

  for (const output of ['old.npy', 'new.h5']) {
    test(`a write to ${output} that fails`, posixOnly, () => {
      const args = ['-c', 'ulimit -f 16; exec "$@"', 'sh', process.execPath, CLI, 'in.obj', output, '256'];
      assertFailed(spawnSync('sh', args, { cwd: folder, encoding: 'utf8' }), 1, /cannot write .*: file too large/);
      assertUntouched();
    });
  }

  for (const signal of ['SIGINT', 'SIGTERM']) {
    test(signal, posixOnly, async () => {
      const child = spawn(process.execPath, [CLI, 'in.obj', 'new.h5', '4096'], { cwd: folder });
      const ended = once(child, 'exit');
      const writing = () => names().some((name) => name.endsWith('.tmp') && fs.statSync(at(name)).size > 0);
      while (child.exitCode === null && !writing()) await setTimeout(10);
      child.kill(signal);
      assert.deepEqual(await ended, [null, signal]);
      assertUntouched();
    });
  }
});

test('--help names the options of the docs, and --version the version', () => {
  const flagsIn = (text) => [...new Set(text.match(/--[a-z][a-z-]+/g))].sort();
  const read = (path) => fs.readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
  const help = run('--help');
  assert.deepEqual([help.status, flagsIn(help.stdout)], [0, flagsIn(read('docs/cli.md'))]);
  assert.equal(run('--version').stdout, `${JSON.parse(read('package.json')).version}\n`);
});
