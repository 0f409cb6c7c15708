"""Remeshes with OpenVDB, and prints the CPU seconds that it took.

usage: meshing_peer.py FOLDER VOXEL_SIZE ADAPTIVITY

FOLDER has the mesh as `positions` (float32) and `indices` (uint32), and gets the result as `new-positions` and `new-indices`.
"""
import sys
import time

import numpy as np

try:
    import openvdb
except ImportError:
    import pyopenvdb as openvdb

folder, voxel_size, adaptivity = sys.argv[1], float(sys.argv[2]), float(sys.argv[3])
positions = np.fromfile(f"{folder}/positions", np.float32).reshape(-1, 3)
indices = np.fromfile(f"{folder}/indices", np.uint32).reshape(-1, 3)

start = time.process_time()
transform = openvdb.createLinearTransform(voxelSize=voxel_size)
grid = openvdb.FloatGrid.createLevelSetFromPolygons(positions, triangles=indices, transform=transform, halfWidth=3)
points, triangles, quads = grid.convertToPolygons(adaptivity=adaptivity)
print(time.process_time() - start)

points.astype(np.float32).tofile(f"{folder}/new-positions")
parts = [triangles.reshape(-1, 3), quads[:, [0, 1, 2]], quads[:, [0, 2, 3]]]
np.concatenate(parts)[:, ::-1].astype(np.uint32).tofile(f"{folder}/new-indices")
