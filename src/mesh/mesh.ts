import type { Box, RgbaImage, Space, Up, Vec3, Warning } from '../core/types.js';

export interface Mesh {
  /** x y z per vertex. */
  positions: Float32Array | Float64Array | number[];
  /** Three vertices per triangle. Absent: every three vertices are a triangle. */
  indices?: Uint32Array | Uint16Array | number[];
  /** x y z per vertex. */
  normals?: Float32Array;
  /** u v per vertex. */
  uvs?: Float32Array;
  /** r g b per vertex, sRGB, 0 to 1. */
  colors?: Float32Array;
  /** The grid's box when the options name none. */
  bounds?: Box;
  /** Readers give z for STL and 3MF, else y. */
  up?: Up;
  /** The unit of length, where the format names one. */
  unit?: string;
  /** The patient axes of its coordinates, where the file names them, as 3D Slicer does. */
  space?: Space;
  /** Base colours and textures, from `loadMesh` with `color`. */
  materials?: Materials;
  /** Runs of triangles, in order: an OBJ's objects (else its groups), an STL's solids, glTF nodes, 3MF objects as placed. */
  parts?: MeshPart[];
  /** Of a mesh of blocks: its volume's `affine`. It lets a GLB keep whole numbers, and merge faces of any colours. */
  blockGrid?: number[];
  /** What a reader had to leave out, such as a missing texture. The volume's warnings include these. */
  warnings?: Warning[];
}

export interface MeshPart {
  name: string;
  /** How many triangles it has. The parts' counts add up to the mesh's. */
  triangles: number;
  /** Whether its solid is cut out of its object, as a slicer's negative volume is. */
  subtract?: boolean;
  /** Parts with the same number are one object, and a `subtract` part cuts only those. Default: 0. */
  object?: number;
  /** Its number in a label field. Default: its place in the list, from 1. */
  label?: number;
}

/** A mesh in typed arrays, with indices. */
export interface IndexedMesh extends Mesh {
  positions: Float32Array | Float64Array;
  indices: Uint32Array;
}

export interface Materials {
  list: Material[];
  /** Each triangle's place in `list`, or −1 for none. Absent: all take the first. */
  ofTriangle?: Int32Array;
  /** Whether colours are interpolated and multiplied in linear light, as glTF defines, and not as their sRGB values. */
  linear?: boolean;
}

export interface Material {
  /** r g b, sRGB, 0 to 1. It multiplies the vertex colour and the texture. Default: white. */
  color?: Vec3;
  texture?: Texture;
  /** Makes the texture a cut-out: the surface is clear wherever the texture's alpha, from 0 to 1, is under this. */
  alphaCutoff?: number;
}

export type Wrap = 'repeat' | 'clamp' | 'mirror';

/** An image whose first row lies at v = 0, and whose first column at u = 0. */
export interface Texture extends RgbaImage {
  /** Default: `repeat`. */
  wrapU?: Wrap;
  /** Default: `repeat`. */
  wrapV?: Wrap;
  /** Take the nearest texel, and not a blend of four. */
  nearest?: boolean;
}
