// One lopsided model in a plain format, and in each format whose reader is loaded late.
import { Document, NodeIO } from '@gltf-transform/core';
import { EXTMeshoptCompression, KHRDracoMeshCompression } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import h5wasm from 'h5wasm/node';
import { MeshoptEncoder } from 'meshoptimizer';
import { mkdir, writeFile } from 'node:fs/promises';
import { stlBinary } from '../support/mesh-files.js';
import { stepBox } from '../support/step-files.js';

const positions = Float32Array.of(0, 0, 0, 4, 0, 0, 0, 2, 0, 0, 0, 1, 4, 2, 0, 4, 0, 1, 0, 2, 1, 4, 2, 1);
const QUADS = [0, 2, 4, 1, 3, 5, 7, 6, 0, 1, 5, 3, 2, 6, 7, 4, 0, 3, 6, 2, 1, 4, 7, 5];
const indices = Uint32Array.from({ length: 36 }, (_, i) => QUADS[4 * Math.floor(i / 6) + [0, 1, 2, 0, 2, 3][i % 6]]);

/** The solid voxels of that 4 × 2 × 1 box. */
export const countAt = (size) => size ** 3 / 8;

export const LATE_MODELS = ['part.h5', 'draco.glb', 'meshopt.glb', 'part.step'];

async function writeGlb(path, Compression) {
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type, array) => document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const primitive = document.createPrimitive().setAttribute('POSITION', accessor('VEC3', positions));
  const mesh = document.createMesh().addPrimitive(primitive.setIndices(accessor('SCALAR', indices)));
  document.createScene().addChild(document.createNode().setMesh(mesh));
  document.createExtension(Compression).setRequired(true);
  await MeshoptEncoder.ready;
  const encoders = { 'draco3d.encoder': await draco.createEncoderModule(), 'meshopt.encoder': MeshoptEncoder };
  await new NodeIO().registerExtensions([Compression]).registerDependencies(encoders).write(path, document);
}

async function writeHdf5(path) {
  await h5wasm.ready;
  const file = new h5wasm.File(path, 'w');
  file.create_dataset({ name: 'vertices', data: positions, shape: [8, 3] });
  file.create_dataset({ name: 'indices', data: indices, shape: [12, 3] });
  file.close();
}

export async function writeModels(folder) {
  await mkdir(folder, { recursive: true });
  await writeFile(`${folder}/part.stl`, stlBinary({ positions, indices }));
  await writeFile(`${folder}/part.step`, stepBox([4, 2, 1]));
  await writeHdf5(`${folder}/part.h5`);
  await writeGlb(`${folder}/draco.glb`, KHRDracoMeshCompression);
  await writeGlb(`${folder}/meshopt.glb`, EXTMeshoptCompression);
}
