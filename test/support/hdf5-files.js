// A writer of HDF5 meshes, in Node and in a browser.
import h5wasm from 'h5wasm';

export async function hdf5({ positions, indices }) {
  const { FS } = await h5wasm.ready;
  const file = new h5wasm.File('mesh.h5', 'w');
  file.create_dataset({ name: 'vertices', data: Float32Array.from(positions), shape: [positions.length / 3, 3] });
  file.create_dataset({ name: 'indices', data: Uint32Array.from(indices), shape: [indices.length / 3, 3] });
  file.close();
  const bytes = FS.readFile('mesh.h5');
  FS.unlink('mesh.h5');
  return bytes;
}
