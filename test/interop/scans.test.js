// Masks on the grids of scans, held to where other programs put each voxel.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { itkPython, pathOf, python } from './python.js';

const command = (...args) => execFileSync(process.execPath, [resolve('dist/cli.js'), ...args], { cwd: pathOf('.') });

/** A box from (20, 30, 40) to (41, 47, 53) in LPS, as 3D Slicer would save it in either space. */
function writeOrgan(space) {
  const sign = space === 'RAS' ? -1 : 1;
  const corner = (i) => [sign * (i & 1 ? 41 : 20), sign * (i & 2 ? 47 : 30), i & 4 ? 53 : 40];
  const quads = ['0231', '4576', '0154', '2673', '0462', '1375'];
  const facets = quads.flatMap(([a, b, c, d]) => [
    [a, b, c],
    [a, c, d],
  ]);
  const text = facets.map((facet) => facet.map((i) => `vertex ${corner(i).join(' ')}\n`).join(''));
  const body = text.map((corners) => `facet normal 0 0 0\nouter loop\n${corners}endloop\nendfacet\n`).join('');
  writeFileSync(pathOf('organ.stl'), `solid 3D Slicer output. SPACE=${space}\n${body}endsolid\n`);
}

/** Python for the directions and spacings of some scans around the box, and for the truth at points in LPS. */
const GEOMETRY = `import numpy as np
def turn(axis, degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.roll(np.array([[1, 0, 0], [0, c, -s], [0, s, c]]), (axis, axis), (0, 1))
SIZE, SPACING = (52, 44, 20), np.array([0.7, 0.9, 2.1])
DIRECTIONS = [np.eye(3), np.diag([-1, -1, 1]), np.diag([1, -1, 1]), turn(0, 17) @ turn(2, 31), turn(1, 200) @ np.diag([1, 1, -1])]
origin_for = lambda direction: [30.13, 38.21, 46.37] - direction @ (SPACING * SIZE / 2)
def wrong_voxels(mask, points):
    depth = np.minimum(points - [20, 30, 40], [41, 47, 53] - points).min(axis=-1)
    assert mask.sum() > 3000
    # The engines round vertices to 1/256 of a voxel.
    return ((mask != (depth > 0)) & (abs(depth) > 0.02)).sum()
`;

test("the recipe of the docs gives a mask that nibabel finds on the scan's own grid", () => {
  const [, recipe] = /```sh\n(?:npx )?voxel-view (.*--like.*)\n/.exec(readFileSync('docs/volume-formats.md', 'utf8'));
  const prelude = `${GEOMETRY}import nibabel\nflip = np.diag([-1, -1, 1])\n`;
  // The last one is sheared, as by a tilted gantry.
  const scans = [0, 1, 2, 3, 4].map((i) => `DIRECTIONS[${i}]`).concat('np.array([[1, 0, 0], [0, 1, 0.3], [0, 0, 1]])');
  for (const [i, direction] of scans.entries()) {
    writeOrgan(i % 2 ? 'RAS' : 'LPS');
    const save = `affine = nibabel.affines.from_matvec(flip @ ${direction} * SPACING, flip @ origin_for(${direction}))
nibabel.save(nibabel.Nifti1Image(np.zeros(SIZE, "i2"), affine), "ct.nii.gz")`;
    python('-c', prelude + save);
    command(...recipe.split(' '));
    const check = `scan, mask = nibabel.load("ct.nii.gz"), nibabel.load("mask.nii.gz")
points = nibabel.affines.apply_affine(mask.affine, np.moveaxis(np.indices(SIZE), 0, -1)) @ flip
print(np.array_equal(scan.affine, mask.affine), wrong_voxels(np.asarray(mask.dataobj), points))`;
    assert.equal(python('-c', prelude + check).trim(), 'True 0', direction);
  }
});

test("a mask agrees with SimpleITK's geometry, in NIfTI and NRRD", () => {
  const prelude = `${GEOMETRY}import SimpleITK as sitk\n`;
  const save = `for i, direction in enumerate(DIRECTIONS):
    scan = sitk.Image(SIZE, sitk.sitkInt16)
    scan.SetSpacing(SPACING), scan.SetDirection(direction.astype(float).ravel()), scan.SetOrigin(origin_for(direction))
    for extension in ("nii.gz", "nrrd"): sitk.WriteImage(scan, f"ct{i}.{extension}")`;
  itkPython('-c', prelude + save);
  for (let i = 0; i < 5; i++) {
    writeOrgan(i % 2 ? 'RAS' : 'LPS');
    for (const from of ['nii.gz', 'nrrd']) {
      for (const to of ['nii.gz', 'nrrd'])
        command('organ.stl', `ct${i}.${from}.mask.${to}`, '--like', `ct${i}.${from}`);
    }
  }
  const check = `import glob
paths = glob.glob("ct*.mask.*")
for path in paths:
    scan, mask = sitk.ReadImage(path.split(".mask")[0]), sitk.ReadImage(path)
    for part in ("GetSize", "GetOrigin", "GetSpacing", "GetDirection"):
        assert np.allclose(getattr(scan, part)(), getattr(mask, part)(), rtol=1e-7, atol=1e-7), (path, part)
    # ITK refuses to combine images whose geometry differs, even by the rounding of a NRRD's to NIfTI's float32.
    if "nrrd.mask.nii" not in path: sitk.Mask(scan, mask)
    points = np.array([mask.TransformIndexToPhysicalPoint(index) for index in np.ndindex(SIZE)]).reshape(*SIZE, 3)
    assert wrong_voxels(sitk.GetArrayFromImage(mask).T, points) == 0, path
print(len(paths))`;
  assert.equal(itkPython('-c', prelude + check).trim(), '20');
});

test('a mask lies on a scan whose forms differ, or whose sform is a little sheared, in nibabel and in ITK', () => {
  writeOrgan('LPS');
  const prelude = `${GEOMETRY}import nibabel\nflip = np.diag([-1, -1, 1])\nNAMES = ("apart", "sheared", "neither")\n`;
  const save = `qform = nibabel.affines.from_matvec(flip @ DIRECTIONS[3] * SPACING, flip @ origin_for(DIRECTIONS[3]))
apart, sheared = qform.copy(), qform.copy()
apart[:3, 3] += [2, -1, 1]
sheared[:3, 2] += 5e-4 * qform[:3, 0]
for name, sform, codes in zip(NAMES, (apart, sheared, qform), ((1, 2), (1, 1), (0, 0))):
    scan = nibabel.Nifti1Image(np.zeros(SIZE, "i2"), None)
    scan.set_qform(qform, codes[0]), scan.set_sform(sform, codes[1])
    nibabel.save(scan, name + ".nii.gz")`;
  python('-c', prelude + save);
  const warningsOn = (name) =>
    JSON.parse(command('organ.stl', `${name}-mask.nii.gz`, '--like', `${name}.nii.gz`, '--json', '--quiet')).warnings;
  const differs = (name) => warningsOn(name).some(({ code }) => code === 'forms-differ');
  assert.deepEqual(['apart', 'sheared', 'neither'].map(differs), [true, false, false]);
  const byNibabel = `for name in NAMES:
    scan, mask = nibabel.load(name + ".nii.gz"), nibabel.load(name + "-mask.nii.gz")
    assert np.array_equal(scan.affine, mask.affine), name
    points = nibabel.affines.apply_affine(mask.affine, np.moveaxis(np.indices(SIZE), 0, -1)) @ flip
    if name != "neither": print(wrong_voxels(np.asarray(mask.dataobj), points), end=" ")`;
  assert.equal(python('-c', prelude + byNibabel).trim(), '0 0');
  const byItk = `import SimpleITK as sitk
for name in ("apart", "sheared", "neither"):
    scan, mask = sitk.ReadImage(name + ".nii.gz"), sitk.ReadImage(name + "-mask.nii.gz")
    print(all(getattr(scan, part)() == getattr(mask, part)() for part in ("GetOrigin", "GetSpacing", "GetDirection")), end=" ")`;
  assert.equal(itkPython('-c', byItk).trim(), 'True True True');
});
