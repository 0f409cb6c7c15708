// A field as a stream: a header, and then slabs of whole slices from bottom to top.
import { withoutUndefined } from '../core/objects.js';
import type { Vec3 } from '../core/types.js';
import { checkFieldHeldWhole, Field, type FieldData, type FieldKind } from './field.js';
import type { LabelTable } from './labels.js';
import { arrayLike, typeOf, type NumberType } from './number-types.js';
import type { Findings, Stream } from './stream.js';
import { headerOf, type GridHeader } from './voxel-grid.js';

export interface FieldHeader extends GridHeader, LabelTable {
  kind: FieldKind;
  /** The type in which files store the numbers, as long as they fit it. Default: uint16 for labels, and else float32. */
  type?: NumberType;
  /** The magnitude at which distances are clamped, in mesh units. */
  band?: number;
}

export interface FieldSlab {
  /** Its first slice. */
  z: number;
  /** How many slices it has. Slabs of one stream may differ in this. */
  depth: number;
  /** x fastest, then y, then z. The slabs of one stream have one type of array. */
  data: FieldData;
}

export type FieldStream = Stream<FieldHeader, FieldSlab>;

/** A slab has no more voxels than this, unless a single slice has. */
const SLAB_VOXELS = 1 << 22;

/** The slices that a slab of this grid should have: a power of two up to 32, so that slabs never straddle a word of bits. */
export function slabDepth([nx, ny]: Vec3): number {
  let depth = 32;
  while (depth > 1 && depth * nx * ny > SLAB_VOXELS) depth /= 2;
  return depth;
}

/** All of a field but its numbers and findings. */
export function fieldHeaderOf(field: FieldHeader): FieldHeader {
  const { kind, type, labels, names, band } = field;
  return { ...headerOf(field), kind, ...withoutUndefined({ type, labels, names, band }) };
}

/** Plays a field that is held whole. The slabs share its memory. */
export function streamField(field: Field): FieldStream {
  const [nx, ny, nz] = field.dims;
  const step = slabDepth(field.dims);
  const type = field.type ?? (field.kind === 'values' ? typeOf(field.data) : undefined);
  return {
    header: fieldHeaderOf({ ...field, type }),
    async *slabs() {
      for (let z = 0; z < nz; z += step) {
        const depth = Math.min(step, nz - z);
        yield { z, depth, data: field.data.subarray(z * nx * ny, (z + depth) * nx * ny) };
      }
    },
  };
}

/** Plays a stream into a whole field, with the stream's findings if it has any. It refuses one that is too large. */
export async function collectField(stream: FieldStream & Partial<Findings>): Promise<Field> {
  const { kind, dims } = stream.header;
  checkFieldHeldWhole(kind, dims);
  let data: FieldData | undefined;
  for await (const slab of stream.slabs()) {
    data ??= arrayLike(slab.data, dims[0] * dims[1] * dims[2]);
    data.set(slab.data, slab.z * dims[0] * dims[1]);
  }
  return new Field({ ...stream.header, data: data as FieldData, warnings: stream.warnings, stats: stream.stats });
}
