// Other programs find the same numbers, in the same type, after a file has been through the command.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { test } from 'node:test';
import { encodeVolume, Field, loadField } from 'voxel-view';
import { BOX, stlBinary } from '../support/mesh-files.js';
import { numbersOf, PLACED } from '../support/volumes.js';
import { itkPython, pathOf, python } from './python.js';

const TYPES = ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64', 'float32', 'float64'];
const PRELUDE = `import numpy as np
TYPES = ${JSON.stringify(TYPES)}
def check(name, found):
    wanted = np.load(name + ".npy")
    assert found.dtype == wanted.dtype and np.array_equal(found, wanted), (name, found.dtype)
    print(1, end="")
`;

test('every type of number comes back from every format', async () => {
  const save = `for name in TYPES:
    limits = (-1e30, 1e30) if name.startswith("f") else (max(np.iinfo(name).min, -2**52), min(np.iinfo(name).max, 2**52))
    np.save(name, np.linspace(*limits, 60).astype(name).reshape(3, 4, 5))`;
  python('-c', PRELUDE + save);
  for (const type of TYPES) {
    const field = await loadField(pathOf(`${type}.npy`));
    for (const [format, extension] of Object.entries({
      hdf5: 'h5',
      npz: 'npz',
      nifti: 'nii',
      vti: 'vti',
      nrrd: 'nrrd',
      mha: 'mha',
    })) {
      writeFileSync(pathOf(`${type}.${extension}`), await encodeVolume(field, format));
    }
  }
  const read = `import h5py, nibabel, vtk
from vtk.util.numpy_support import vtk_to_numpy
for name in TYPES:
    check(name, h5py.File(name + ".h5")["data"][()])
    check(name, np.load(name + ".npz")["voxels"])
    check(name, np.asarray(nibabel.load(name + ".nii").dataobj))
    reader = vtk.vtkXMLImageDataReader()
    reader.SetFileName(name + ".vti"), reader.Update()
    check(name, vtk_to_numpy(reader.GetOutput().GetPointData().GetScalars()).reshape((3, 4, 5), order="F"))`;
  assert.equal(python('-c', PRELUDE + read).length, 4 * TYPES.length);
  const readByItk = `import SimpleITK as sitk
for name in TYPES:
    for extension in (".nii", ".nrrd", ".mha"): check(name, sitk.GetArrayFromImage(sitk.ReadImage(name + extension)).T)`;
  assert.equal(itkPython('-c', PRELUDE + readByItk).length, 3 * TYPES.length);
});

test('a .vti keeps its notes when VTK saves it again, in each of its encodings', async () => {
  const fields = ['label', 'distance'].map(
    (kind) => new Field(numbersOf(kind, [5, 4, 3], { ...PLACED, space: 'ras' })),
  );
  for (const field of fields) writeFileSync(pathOf(`${field.kind}.vti`), await encodeVolume(field, 'vti'));
  const save = `import vtk
for kind in ("label", "distance"):
    reader = vtk.vtkXMLImageDataReader()
    reader.SetFileName(kind + ".vti")
    for i in range(12):
        writer = vtk.vtkXMLImageDataWriter()
        writer.SetInputConnection(reader.GetOutputPort()), writer.SetFileName(f"{kind}{i}.vti")
        writer.SetDataMode(i % 3), writer.SetEncodeAppendedData(i // 3 % 2), writer.SetCompressorType(i // 6)
        writer.Write()`;
  python('-c', save);
  const notesOf = ({ kind, names, band, unit, space, up, data }) => ({ kind, names, band, unit, space, up, data });
  for (const field of fields) {
    for (let i = 0; i < 12; i++)
      assert.deepEqual(notesOf(await loadField(pathOf(`${field.kind}${i}.vti`))), notesOf(field), `${i}`);
  }
});

test("ITK finds Slicer's keys in a .seg.nrrd, and keeps them for us", async () => {
  const labels = [{ value: 5, name: 'liver', color: 0xff3300 }];
  const field = new Field({ kind: 'label', dims: [2, 1, 1], data: Uint16Array.of(0, 5), labels });
  writeFileSync(pathOf('a.seg.nrrd'), await encodeVolume(field, 'nrrd'));
  const script = `import SimpleITK as sitk
image = sitk.ReadImage("a.seg.nrrd")
print(*(image.GetMetaData("Segment0_" + key) for key in ("ID", "Name", "LabelValue", "Layer", "Color")))
for key in image.GetMetaDataKeys():
    if not key.startswith("Segment"): image.EraseMetaData(key)
sitk.WriteImage(image, "b.seg.nrrd")`;
  assert.equal(itkPython('-c', script).trim(), 'Segment_5 liver 5 0 1 0.2 0');
  assert.deepEqual((await loadField(pathOf('b.seg.nrrd'))).labels, labels);
  assert.doesNotMatch(readFileSync(pathOf('b.seg.nrrd'), 'latin1'), /^kind:=/m);
});

test('OpenVDB meshes the level set of a box at its size', () => {
  writeFileSync(pathOf('box.stl'), stlBinary(BOX));
  const flags = ['--field', 'distance', '--voxel-size', '0.125', '--band', '3', '--quiet'];
  execFileSync(process.execPath, [resolve('dist/cli.js'), pathOf('box.stl'), pathOf('box.vdb'), ...flags]);
  const script = `import numpy as np, pyopenvdb
points = pyopenvdb.readAll("box.vdb")[0][0].convertToQuads()[0]
print(*np.ptp(points, axis=0).round(3))`;
  assert.equal(python('-c', script).trim(), '1.0 2.0 3.0');
});
