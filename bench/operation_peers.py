"""Times one job of scipy.ndimage, and prints its seconds, its peak memory and its result's size as JSON.

usage: operation_peers.py FOLDER SIZE JOB [DISTANCE]

FOLDER has `voxels`, a byte each.
"""
import json
import resource
import sys
import time

import numpy as np
from scipy import ndimage

folder, size, job = sys.argv[1], int(sys.argv[2]), sys.argv[3]


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


before = peak_bytes()
voxels = np.fromfile(f"{folder}/voxels", bool).reshape(size, size, size)
start = time.perf_counter()
if job == "offset":
    result = ndimage.distance_transform_edt(~voxels) <= float(sys.argv[4])
elif job == "fillCavities":
    result = ndimage.binary_fill_holes(voxels)
else:
    result = ndimage.label(voxels)[0]

seconds = time.perf_counter() - start
count = int(np.count_nonzero(result))
print(json.dumps({"seconds": seconds, "bytes": peak_bytes() - before, "count": count}))
