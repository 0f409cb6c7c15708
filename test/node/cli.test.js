import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import { beforeEach, describe, test } from 'node:test';
import { decode } from 'fast-png';
import { encodeVolume, loadVolume, voxelize } from 'voxel-view';
import { assertFailed, at, interruptWriting, names, posixOnly, put, run, shell, start } from '../support/command.js';

const FORMATS = ['hdf5', 'binvox', 'vox', 'nrrd', 'npy', 'vti'];
const RED_CORNERS = 'v 0 0 0 1 0 0\nv 4 0 0 1 0 0\nv 0 2 0 1 0 0\nv 0 0 3 1 0 0\n';
const OPEN = `${RED_CORNERS}f 1 3 2\nf 1 2 4\nf 1 4 3\n`;

beforeEach(() => put({ 'in.obj': `${OPEN}f 2 3 4\n`, 'old.npy': 'older' }));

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
      // The command spells the options in its messages as flags.
      const codesOf = (list) => list.map(({ code }) => code);
      assert.deepEqual(
        { ...printed, warnings: codesOf(printed.warnings) },
        { dims, origin, voxelSize, up, count, warnings: codesOf(warnings) },
      );
      assert.deepEqual([stats.engine, stats.triangles], ['cpu', 4]);
      assert.deepEqual((await loadVolume(at('out.h5'))).data, data);
    });
  }

  test('a summary, and warnings apart from it', () => {
    fs.writeFileSync(at('in.obj'), OPEN);
    const { stdout, stderr } = run('in.obj out.binvox 8 --color --bounds 0,0,0,4,2,3');
    assert.match(stdout, /^out.binvox: \d+ voxels set of 8 × 8 × 8 \(4 × 2 × 3 units, in voxels of .+\)\n$/);
    assert.deepEqual(stderr.match(/(?<=^warning \()[\w-]+/gm), ['open-mesh', 'colors-dropped', 'stretched']);
  });

  test('a warning where a mesh file cannot say that it is in RAS', () => {
    fs.writeFileSync(at('in.obj'), OPEN);
    run('in.obj scan.nii 8');
    assert.match(run('scan.nii -o out.3mf').stderr, /^warning \(space-dropped\).*\.stl, \.obj, \.ply/);
    assert.equal(run('scan.nii -o out.stl').stderr, '');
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
    'none.obj old.npy --like old.npy': /is the file of --like/,
    'a.obj b.obj old.npy': /several inputs need -o or --out-dir/,
    'none.obj -o old.npy 64': /--size 64/,
    'none.obj old.npy 8 --size 8': /size and --size/,
    'none.obj old.npy --rotate 90': /--rotate must be three angles/,
    'none.obj old.npy --band 3': /add --field distance/,
    'none.obj old.npy --root in.obj': /--root must be a folder/,
    'none.obj --out-dir out': /--out-dir needs --to/,
    'none.obj --out-dir out --to txt': /--to must be one of .*npy/,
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
      assertFailed(shell(`ulimit -f 16; exec voxel-view in.obj ${output} 256`), 1, /cannot write .*: file too large/);
      assertUntouched();
    });
  }

  for (const signal of ['SIGINT', 'SIGTERM']) {
    test(signal, posixOnly, async () => {
      assert.deepEqual(await interruptWriting(start('in.obj new.h5 4096'), signal), [null, signal]);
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
