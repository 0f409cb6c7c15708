// One box in every form of file, in Node and in a browser.
import { GltfWriter, withDraco, withMeshopt } from './gltf-files.js';
import { BOX, obj, off, ply, stlBinary, stlText, threeMf } from './mesh-files.js';
import { stepBox } from './step-files.js';

/** `encodeDraco(BOX)`, whose encoder runs only in Node. */
export const DRACO_BOX = Uint8Array.from(
  atob(
    'RFJBQ08CAgEBAAAACAwACwAAA2+rFAEBEAH/AAABAAkDAAAAAAAAAAAAAAAAAEBAAAAAAAAAAEAAAEBAAAAAAAAAAEAAAAAAAACAPwAAAEAAAAAAAACAPwAAAEAAAEBAAACAPwAAAAAAAEBAAAAAAAAAAAAAAAAAAACAPwAAAAAAAAAA',
  ),
  (character) => character.charCodeAt(0),
);

/** From a file's name to its text or bytes. */
export const BOX_FILES = {
  'text.stl': stlText(BOX),
  'binary.stl': stlBinary(BOX),
  'solid-header.stl': stlBinary(BOX, 'solid part'.padEnd(80)),
  'box.obj': obj(BOX),
  'text.ply': ply(BOX),
  'little.ply': ply(BOX, 'binary_little_endian'),
  'big.ply': ply(BOX, 'binary_big_endian', 'double'),
  'box.off': off(BOX),
  'box.gltf': new GltfWriter(BOX).text(),
  'box.glb': new GltfWriter(BOX).glb(),
  'draco.glb': withDraco(BOX, DRACO_BOX).glb(),
  'meshopt.glb': (await withMeshopt(BOX)).glb(),
  'box.3mf': threeMf(BOX),
  'box.step': stepBox([1, 2, 3]),
};
