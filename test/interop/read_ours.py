"""Reads part.* with other programs, and fails unless every voxel is in its place. Arguments: format, nx, ny, nz."""
import sys

import numpy as np
from pattern import ORIGIN, VOXEL_SIZE, lopsided

dims = tuple(map(int, sys.argv[2:]))
wanted = lopsided(dims)
same = np.testing.assert_array_equal


def hdf5():
    import h5py

    file = h5py.File("part.h5")
    data = file["data"]
    assert data.dtype == np.uint32 and data.shape == (-(-dims[2] // 128), dims[1], dims[0], 4)
    x, y, z = np.indices(dims)
    same((data[()][z >> 7, y, x, 3 - ((z >> 5) & 3)] >> (z & 31)) & 1, wanted)
    for name, value in dict(dims=dims, origin=ORIGIN, voxel_size=VOXEL_SIZE, up="z", unit="millimeter").items():
        same(data.attrs[name], value)
    voxels = file["color_voxels"][()]
    same(voxels[:, ::-1], np.argwhere(wanted.T))
    same(file["colors"], voxels % 256)
    print(data.compression)


def npy():
    a = np.load("part.npy")
    assert a.dtype == bool
    same(a, wanted)
    assert np.load("part.npy", mmap_mode="r").offset % 64 == 0


def read_image(reader, name):
    reader.SetFileName(name)
    reader.Update()
    same(reader.GetOutput().GetSpacing(), VOXEL_SIZE)
    return reader.GetOutput()


def check_scalars(data):
    from vtkmodules.util.numpy_support import vtk_to_numpy

    same(vtk_to_numpy(data.GetScalars()).reshape(dims, order="F"), wanted)


def nrrd():
    from vtkmodules.vtkIOImage import vtkNrrdReader

    image = read_image(vtkNrrdReader(), "part.nrrd")
    same(image.GetDimensions(), dims)
    same(image.GetOrigin(), np.add(ORIGIN, np.multiply(VOXEL_SIZE, 0.5)))
    check_scalars(image.GetPointData())


def vti():
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader

    image = read_image(vtkXMLImageDataReader(), "part.vti")
    same(image.GetDimensions(), np.add(dims, 1))
    same(image.GetOrigin(), ORIGIN)
    check_scalars(image.GetCellData())
    same([image.GetFieldData().GetAbstractArray(name).GetValue(0) for name in ("up", "unit")], ["z", "millimeter"])


def binvox():
    *lines, runs = open("part.binvox", "rb").read().split(b"\n", 5)
    side = max(dims)
    assert lines[1] == b"dim %d %d %d" % (side, side, side) and lines[4] == b"data"
    pairs = np.frombuffer(runs, np.uint8)
    assert pairs[1::2].all()
    cube = np.repeat(pairs[::2], pairs[1::2]).reshape(side, side, side).transpose(0, 2, 1)
    same(cube, np.pad(wanted, [(0, side - length) for length in dims]))


globals()[sys.argv[1]]()
