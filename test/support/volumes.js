// Volumes for the tests of files. It imports nothing of the product, so that Node and browsers can both use it.

export const FORMATS = ['hdf5', 'binvox', 'vox', 'nrrd', 'npy', 'vti'];

/** The fields of a volume whose voxels `isSet` decides, and whose colours `colorOf` gives where it has any. */
export function fieldsOf([nx, ny, nz], isSet, { colorOf, ...fields } = {}) {
  const data = new Uint32Array(Math.ceil(nz / 128) * ny * nx * 4);
  const index = [];
  const rgb = [];
  for (let z = 0; z < nz; z++) {
    for (let y = 0; y < ny; y++) {
      for (let x = 0; x < nx; x++) {
        if (!isSet(x, y, z)) continue;
        data[(((z >> 7) * ny + y) * nx + x) * 4 + 3 - ((z >> 5) & 3)] |= 1 << (z & 31);
        if (colorOf?.(x, y, z) === undefined) continue;
        index.push(x + nx * (y + ny * z));
        rgb.push(colorOf(x, y, z));
      }
    }
  }
  const colors = colorOf && { index: Float64Array.from(index), rgb: Uint32Array.from(rgb) };
  return { dims: [nx, ny, nz], data, colors, ...fields };
}

/** No swap or mirror of axes leaves this pattern as it is. The Python tests have it too. */
export const lopsided = (x, y, z) => (x * x + 3 * y + 5 * z + x * y * z) % 7 < 3;

export const PLACED = { origin: [-1.5, 20, 0.25], voxelSize: [0.5, 0.5, 0.5], up: 'z', unit: 'millimeter' };

/** The voxels set, as one string that compares and prints well. */
export const listOf = (volume) => [...volume].join(' ');
