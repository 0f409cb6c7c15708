import { Document, Logger, TextureInfo, WebIO, type mat4, type TypedArray } from '@gltf-transform/core';
import { KHRMeshQuantization } from '@gltf-transform/extensions';
import type { Kernel } from '../../core/threads/kernel.js';
import type { Vec3 } from '../../core/types.js';

/** A node with one mesh, in glTF's own terms. Colours are in linear light. */
export interface GlbNode {
  name?: string;
  positions: Float32Array | Uint16Array | Uint8Array;
  indices: Uint32Array | Uint16Array;
  /** Of the whole node, or of each vertex. */
  color?: Vec3;
  colors?: Float32Array;
  /** Into the content's texture. */
  uvs?: Float32Array | Uint16Array;
}

export interface GlbContent {
  nodes: GlbNode[];
  /** Of every node. */
  matrix: number[];
  /** A PNG. */
  texture?: Uint8Array;
}

/** Packs a GLB in one call that never pauses, and so is a kernel: a helper thread can be ended. */
export const glbKernel: Kernel<undefined, GlbContent, Uint8Array> = async () => packGlb;

function packGlb({ nodes, matrix, texture }: GlbContent): Promise<Uint8Array> {
  const document = new Document().setLogger(new Logger(Logger.Verbosity.SILENT));
  document.getRoot().getAsset().generator = 'voxel-view';
  const [buffer, scene] = [document.createBuffer(), document.createScene()];
  const accessor = (type: 'SCALAR' | 'VEC2' | 'VEC3', array: ArrayBufferView) =>
    document
      .createAccessor()
      .setType(type)
      .setArray(array as TypedArray)
      .setBuffer(buffer);
  const image = texture && document.createTexture().setImage(texture).setMimeType('image/png');

  for (const { name, positions, indices, color, colors, uvs } of nodes) {
    // glTF's default material is a metal, which looks black where there is nothing to reflect.
    const material = document.createMaterial(name).setMetallicFactor(0).setRoughnessFactor(0.8);
    const primitive = document
      .createPrimitive()
      .setAttribute('POSITION', accessor('VEC3', positions))
      .setIndices(accessor('SCALAR', indices))
      .setMaterial(material);
    if (!(positions instanceof Float32Array)) document.createExtension(KHRMeshQuantization).setRequired(true);
    if (color) material.setBaseColorFactor([...color, 1]);
    if (colors) primitive.setAttribute('COLOR_0', accessor('VEC3', colors));
    if (uvs && image) {
      primitive.setAttribute('TEXCOORD_0', accessor('VEC2', uvs).setNormalized(uvs instanceof Uint16Array));
      // Without blending and mipmaps, a face shows its own texel alone.
      const sampler = material.setBaseColorTexture(image).getBaseColorTextureInfo();
      sampler?.setMagFilter(TextureInfo.MagFilter.NEAREST).setMinFilter(TextureInfo.MinFilter.NEAREST);
    }
    const mesh = document.createMesh(name).addPrimitive(primitive);
    scene.addChild(
      document
        .createNode(name)
        .setMesh(mesh)
        .setMatrix(matrix as mat4),
    );
  }
  document.getRoot().setDefaultScene(scene);
  return new WebIO().registerExtensions([KHRMeshQuantization]).writeBinary(document);
}
