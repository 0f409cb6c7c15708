"""Makes a scan with its segmentation, and checks what the manual's recipes write, with programs that are not ours."""

import json
import sys
from pathlib import Path

import numpy as np

# A tilted and mirrored grid of unequal sides, as scanners give.
SHAPE = (44, 40, 30)
AFFINE = np.array([[-0.8, 0.9, 0, 30], [0.6, 1.2, 0, -50], [0, 0, 2, 100], [0, 0, 0, 1]])
ORGANS = {1: ("spleen", (12, 10, 8), 7), 5: ("liver", (28, 24, 16), 12), 2: ("kidney", (10, 30, 22), 6)}
LABEL_TABLE = '<CaretExtension><VolumeInformation Index="0"><LabelTable>{}</LabelTable></VolumeInformation></CaretExtension>'


def segmentation():
    labels = np.zeros(SHAPE, np.uint8)
    indices = np.moveaxis(np.indices(SHAPE), 0, -1)
    for value, (_, centre, radius) in ORGANS.items():
        labels[np.linalg.norm((indices - centre) * (1, 1.5, 2), axis=-1) < radius] = value
    return labels


def write_scans():
    import nibabel as nib

    def image(data, affine=AFFINE):
        made = nib.Nifti1Image(data, affine)
        made.set_qform(affine, 1)
        made.header.set_xyzt_units("mm")
        return made

    labels = segmentation()
    named = image(labels)
    rows = "".join(f'<Label Key="{v}" Red="{v / 5}" Green="0" Blue="1" Alpha="1">{o[0]}</Label>' for v, o in ORGANS.items())
    named.header.extensions.append(nib.nifti1.Nifti1Extension(30, LABEL_TABLE.format(rows).encode()))
    named.to_filename("seg.nii.gz")
    image(np.random.default_rng(1).integers(-1000, 1000, SHAPE, np.int16)).to_filename("ct.nii.gz")
    nib.as_closest_canonical(image((labels == 2).astype(np.uint8))).to_filename("kidney.nii.gz")
    straight = np.array([[1.3, 0, 0, -8], [0, 1.7, 0, -53], [0, 0, 2.9, 97], [0, 0, 0, 1]])
    image(np.zeros((70, 45, 24), np.uint8), straight).to_filename("other.nii.gz")
    print(json.dumps({name: int((labels == value).sum()) * 3 for value, (name, *_) in ORGANS.items()}))


def check_distances():
    import nibabel as nib
    from scipy.ndimage import distance_transform_edt

    liver = segmentation() == 5
    found = nib.load("liver-distance.nii.gz")
    np.testing.assert_allclose(found.affine, AFFINE, atol=1e-5)
    distances = found.get_fdata()
    assert ((distances < 0) == liver).all()
    # SciPy measures to centres, which lie from half an edge to half a diagonal beyond the faces.
    beyond = sum(distance_transform_edt(side, (1, 1.5, 2)) for side in (liver, ~liver)) - abs(distances)
    assert 0.499 < beyond.min() and beyond.max() < np.linalg.norm([1, 1.5, 2]) / 2 + 1e-4


def check_with_itk():
    import SimpleITK as sitk

    ct, labels = sitk.ReadImage("ct.nii.gz"), sitk.ReadImage("seg.nii.gz")

    def numbers_on(grid, name):
        image = sitk.ReadImage(name)
        for get in ("GetOrigin", "GetSpacing", "GetDirection"):
            np.testing.assert_allclose(getattr(image, get)(), getattr(grid, get)(), atol=1e-4)
        return sitk.GetArrayFromImage(image).T

    joined, expected = numbers_on(ct, "seg.seg.nrrd"), segmentation()
    assert ((joined == 2) == (expected == 2)).all()
    assert ((joined == 5) != (expected == 5)).sum() <= 0.01 * (expected == 5).sum()
    written = sitk.ReadImage("seg.seg.nrrd")
    segments = {written.GetMetaData(f"Segment{i}_Name"): written.GetMetaData(f"Segment{i}_LabelValue") for i in (0, 1)}
    assert segments == {"liver": "5", "kidney": "2"}, segments

    other = sitk.ReadImage("other.nii.gz")
    nearest = sitk.GetArrayFromImage(sitk.Resample(labels, other, sitk.Transform(), sitk.sitkNearestNeighbor)).T
    assert (numbers_on(other, "nearest.mha") != nearest).sum() <= 0.002 * (nearest > 0).sum()
    linear = sitk.GetArrayFromImage(sitk.Resample(ct, other, sitk.Transform(), sitk.sitkLinear, 0, sitk.sitkFloat32)).T
    # A centre that is on the scan's border, to rounding, may count as in it or not.
    assert (abs(numbers_on(other, "linear.mhd") - linear) > 0.1).mean() < 0.001
    assert (numbers_on(ct, "turned.mha") == expected).all()

    sitk.WriteImage(ct, "itk.mha", True)
    sitk.WriteImage(ct, "itk.mhd")


def check_assembly():
    import h5py
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOImage import vtkMetaImageReader
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader

    def read(reader, name):
        reader.SetFileName(name)
        reader.Update()
        return reader.GetOutput()

    arrays = np.load("pump.npz")
    for name in ("pump.vti", "packed.vti"):
        image = read(vtkXMLImageDataReader(), name)
        np.testing.assert_allclose(image.GetOrigin(), arrays["origin"])
        for kind in ("label", "fraction", "distance"):
            assert (vtk_to_numpy(image.GetCellData().GetArray(kind)) == arrays[kind].ravel("F")).all()
    with h5py.File("pump.h5") as file:
        assert all((file[kind][()] == arrays[kind]).all() for kind in ("label", "fraction", "distance"))
    image = read(vtkMetaImageReader(), "pump.mha")
    assert (vtk_to_numpy(image.GetPointData().GetScalars()) == arrays["label"].ravel("F")).all()
    np.testing.assert_allclose(image.GetOrigin(), arrays["origin"] + 0.25)

    volumes = {"labels": (np.bincount(arrays["label"].ravel())[1:] * 0.5**3).tolist()}
    volumes["fractions"] = float(arrays["fraction"].sum(dtype=float)) * 0.5**3
    volumes["fluid"] = int(np.load("fluid.npy").sum()) * 0.2**3
    print(json.dumps(volumes))


def check_training_set():
    assert sorted(path.name for path in Path("out").iterdir()) == ["ball.npz"]
    sample = np.load("out/ball.npz")
    coords, values, edge = sample["coords"], sample["values"], sample["voxel_size"][0]
    assert (coords.dtype, values.dtype, coords.shape) == (np.int32, np.float32, (len(values), 3))
    np.testing.assert_allclose([*sample["origin"], *(edge * sample["dims"])], [-0.5] * 3 + [1] * 3)
    centres = sample["origin"] + (np.moveaxis(np.indices(sample["dims"]), 0, -1) + 0.5) * edge
    exact = abs(np.linalg.norm(centres, axis=-1) - 0.5)
    np.testing.assert_allclose(values, exact[tuple(coords.T)], atol=0.1 * edge)
    assert values.max() < 2 * edge
    exact[tuple(coords.T)] = np.inf
    assert exact.min() > 1.9 * edge


globals()[sys.argv[1]]()
