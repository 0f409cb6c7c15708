"""Writes files in the forms that numpy, h5py and VTK give them, each named for its form."""
import itertools

import h5py
import numpy as np
from pattern import ORIGIN, VOXEL_SIZE, lopsided
from vtkmodules.util.numpy_support import numpy_to_vtk
from vtkmodules.vtkCommonDataModel import vtkImageData
from vtkmodules.vtkIOXML import vtkXMLImageDataWriter

DIMS = (21, 13, 140)
a = lopsided(DIMS)


def values(dtype):
    """Only the highest byte or only the lowest is set, and floats have a negative zero."""
    dtype = np.dtype(dtype)
    if dtype.kind in "fc":
        return np.where(a, 2j if dtype.kind == "c" else 2.0, -0.0).astype(dtype)
    high = 1 << (8 * dtype.itemsize - 2)
    return (a * np.where(np.indices(DIMS)[0] % 2, high, 1)).astype(dtype)


def write_npy():
    for dtype, order in itertools.product("? u1 i1 <i2 >u4 <i8 <f2 <f4 >f8 <c8".split(), "CF"):
        np.save(f"any-{np.dtype(dtype).name}-{order}.npy", np.asarray(values(dtype), order=order))
    np.save("any-batch.npy", a[None, ..., None])
    with open("any-version2.npy", "wb") as file:
        np.lib.format.write_array(file, a, version=(2, 0))


def pack(dense):
    nx, ny, nz = dense.shape
    layers = np.pad(dense, [(0, 0), (0, 0), (0, -nz % 128)]).reshape(nx, ny, -1, 128).transpose(2, 1, 0, 3)
    return np.ascontiguousarray(np.packbits(layers, axis=-1, bitorder="little")).view("<u4")[..., ::-1]


def write_hdf5_volumes():
    forms = dict(plain={}, lzf=dict(compression="lzf"), gzip=dict(compression="gzip", shuffle=True), big=dict(dtype=">u4"))
    for name, form in forms.items():
        with h5py.File(f"placed-{name}.h5", "w", userblock_size=512 if name == "plain" else 0) as file:
            data = file.create_dataset("data", data=pack(a), **form)
            data.attrs.update(dims=DIMS, origin=ORIGIN, voxel_size=np.float32(VOXEL_SIZE))
    with h5py.File("any-dense.h5", "w") as file:
        file.create_dataset("data", data=a, compression="gzip")
    with h5py.File("glitter.h5", "w") as file:
        file.create_dataset("data", data=pack(a), compression="lzf")
    with h5py.File("huge.h5", "w") as file:
        file.create_dataset("data", (32, 4096, 4096, 4), "u4", chunks=True)
    with h5py.File("wrong-dims.h5", "w") as file:
        file.create_dataset("data", data=pack(a)).attrs["dims"] = (21, 13, 100)


def write_hdf5_meshes():
    corners = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])
    faces = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])

    def write(name, vertices=corners, indices=faces, **form):
        with h5py.File(f"{name}.h5", "w") as file:
            file.create_dataset("vertices", data=vertices, **form)
            file.create_dataset("indices", data=indices, **form)

    for floats, integers in zip("f2 f4 >f8 i1 u2 >i4 i8 u8".split(), "u1 i1 >u2 i2 u4 i4 u8 >i8".split()):
        write(f"mesh-{np.dtype(floats).name}", corners.astype(floats), faces.astype(integers))
    write("mesh-homogeneous", np.c_[corners, np.ones(4)] * [[1], [2], [-4], [0.5]])
    write("mesh-flat", indices=faces.ravel(), compression="lzf")
    write("mesh-gzip", compression="gzip")
    write("nearly-inside", corners * 1.00009)
    write("outside", corners * 1.0002)
    write("stray-vertex", np.r_[corners, [[9, 9, 9]]])
    write("negative-index", indices=faces - 1)
    write("wrapping-index", indices=faces + 2**32)
    write("at-infinity", np.c_[corners, np.zeros(4)])
    write("quads", indices=[[0, 1, 2, 3]])
    write("no-faces", indices=np.zeros((0, 3), int))
    with h5py.File("no-indices.h5", "w") as file:
        file["vertices"], file["faces"] = corners, faces
    with h5py.File("unwritten.h5", "w") as file:
        file["indices"] = faces
        file.create_dataset("vertices", (100_000_000, 3), "f4", chunks=True)
    with h5py.File("many-triangles.h5", "w") as file:
        file["vertices"] = corners
        file.create_dataset("indices", (50_000_001, 3), "u4", chunks=True)


def write_vti():
    for on, mode, packed, wide in itertools.product(("cells", "points"), ("ascii", "binary", "raw", "base64"), (0, 1), (0, 1)):
        first = (2, -3, 5)
        shift = 0 if on == "cells" else 0.5
        image = vtkImageData()
        image.SetExtent([at for low, n in zip(first, DIMS) for at in (low, low + n - (on == "points"))])
        image.SetSpacing(VOXEL_SIZE)
        image.SetOrigin(np.add(ORIGIN, np.multiply(VOXEL_SIZE, np.subtract(shift, first))))
        data = image.GetCellData() if on == "cells" else image.GetPointData()
        other, scalars = (numpy_to_vtk(v.ravel("F"), deep=True) for v in (np.ones(DIMS), values("f4" if wide else "i2")))
        other.SetName("other")
        scalars.SetName("mask")
        data.AddArray(other)
        data.SetScalars(scalars)
        writer = vtkXMLImageDataWriter()
        writer.SetInputData(image)
        writer.SetFileName(f"placed-{on}-{mode}-{packed}{wide}.vti")
        writer.SetDataMode(dict(ascii=0, binary=1).get(mode, 2))
        writer.SetEncodeAppendedData(mode == "base64")
        writer.SetCompressorType(packed)
        if wide:
            writer.SetHeaderTypeToUInt64()
            writer.SetByteOrderToBigEndian()
            writer.SetNumberOfPieces(3)
        writer.Write()


write_npy()
write_hdf5_volumes()
write_hdf5_meshes()
write_vti()
