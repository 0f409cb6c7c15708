// Runs the manual's recipes for simulation, imaging and training, and has other programs read what they write.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import validator from 'gltf-validator';
import { loadField, loadMesh } from 'voxel-view';
import { codeOf } from '../support/docs.js';
import { measure } from '../support/measure.js';
import { assertNear } from '../support/reading.js';
import { PUMP, PUMP_VOLUMES, stepFile } from '../support/step-files.js';
import { itkPython, pathOf, python } from './python.js';

const CLI = fileURLToPath(new URL('../../dist/cli.js', import.meta.url));

/** Runs lines of the shell, in which `voxel-view` is the command, and returns what they print. */
const shell = (lines) =>
  execFileSync('sh', ['-ec', lines.replaceAll(/^\s*voxel-view /gm, '"$0" "$1" '), process.execPath, CLI], {
    cwd: pathOf(''),
    encoding: 'utf8',
  });

const check = (name, program = python) => program('-m', 'recipes', name);
const assertShares = (found, expected, tolerance) =>
  assertNear(
    found.map((volume, i) => volume / expected[i]),
    expected.map(() => 1),
    tolerance,
  );

/** Four walls around a channel of 2 × 2 along x, which a fifth closes. The grid has other empty space too. */
const MANIFOLD = [
  [0, -2, 3, 20, 2, 4],
  [0, -2, 6, 20, 2, 7],
  [0, -2, 4, 20, -1, 6],
  [0, 1, 4, 20, 2, 6],
  [0, 2, 3, 1, 5, 7],
].map((box) => ({ box: [box.slice(0, 3), box.slice(3)] }));

test('an assembly for a solver, and the fluid in a channel', () => {
  writeFileSync(pathOf('pump.step'), stepFile(PUMP));
  writeFileSync(pathOf('manifold.step'), stepFile({ name: 'manifold', bodies: MANIFOLD }));
  assert.match(shell(codeOf('recipes.md', 'An assembly for a solver', 'sh')), /knob/);
  const fields = '--voxel-size 0.5 --field label,fraction,distance --labels 1,2,2,3';
  shell(`voxel-view pump.step -o packed.vti --compress ${fields}
    voxel-view pump.step -o pump.npz ${fields}
    voxel-view pump.step -o pump.h5 ${fields}
    voxel-view pump.h5 pump.mha --compress`);
  const { labels, fractions, fluid } = JSON.parse(check('check_assembly'));
  const { base, shaft, seal, knob } = PUMP_VOLUMES;
  assertShares(labels, [base, shaft + seal, knob], 0.05);
  assertShares([fractions, fluid], [base + shaft + seal + knob, 80], 0.003);
});

test('a segmentation to named meshes, and organs back onto a scan', async () => {
  const volumes = JSON.parse(check('write_scans'));
  assert.match(shell(codeOf('recipes.md', 'A segmentation', 'sh')), /liver/);
  const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(pathOf('organs.glb'))));
  assert.deepEqual([issues.numErrors, issues.numWarnings], [0, 0]);
  const { parts } = await loadMesh(pathOf('organs.glb'));
  assert.deepEqual(
    parts.map(({ name }) => name),
    ['spleen', 'kidney', 'liver'],
  );
  assert.deepEqual(readdirSync(pathOf('organs')).sort(), ['liver.stl', 'spleen.stl']);
  assertShares([measure(await loadMesh(pathOf('organs/liver.stl'))).volume], [volumes.liver], 0.01);
  check('check_distances');

  shell(`voxel-view seg.nii.gz nearest.mha --like other.nii.gz --compress --quiet
    voxel-view ct.nii.gz linear.mhd --like other.nii.gz
    voxel-view seg.nii.gz turned.mha`);
  check('check_with_itk', itkPython);
  const scan = await loadField(pathOf('ct.nii.gz'));
  for (const name of ['itk.mha', 'itk.mhd']) {
    const { data, affine, space } = await loadField(pathOf(name));
    assert.deepEqual([data, space], [scan.data, 'lps']);
    assertNear(
      affine,
      scan.affine.map((value, i) => (i % 4 < 2 ? -value : value)),
      1e-5,
    );
  }
});

test('sparse voxels for training', () => {
  mkdirSync(pathOf('models'));
  writeFileSync(pathOf('models/ball.step'), stepFile({ name: 'ball', bodies: [{ ball: 7 }] }));
  // The dense reference is too large at the recipe's size.
  shell(codeOf('recipes.md', 'A training set', 'sh').replace('--size 512', '--size 96'));
  check('check_training_set');
  const radii = python(
    '-c',
    `${codeOf('recipes.md', 'A training set', 'python')}print(*np.linalg.norm(points[::999], axis=1))`,
  );
  for (const radius of radii.split(' ')) assertNear([Number(radius)], [7], (2.1 * 14) / 96);
});
