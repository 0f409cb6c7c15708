"""The lopsided volume of test/support/volumes.js."""
import numpy as np

ORIGIN = (-1.5, 20, 0.25)
VOXEL_SIZE = (0.5, 0.25, 2)


def lopsided(dims):
    x, y, z = np.indices(dims)
    return (x * x + 3 * y + 5 * z + x * y * z) % 7 < 3
