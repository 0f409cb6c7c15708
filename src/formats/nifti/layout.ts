// The fields of a NIfTI header that we use, each as its offset and its number type, after nifti1.h and nifti2.h.
import type { ValueType } from '../volume/values.js';

export type NumberType = 'Uint8' | 'Int16' | 'Int32' | 'BigInt64' | 'Float32' | 'Float64';

export const WIDTHS = { Uint8: 1, Int16: 2, Int32: 4, BigInt64: 8, Float32: 4, Float64: 8 };

const FIELDS_1 = {
  /** The count of axes, then the length of each. */
  dim: [40, 'Int16'],
  intentParameter: [56, 'Float32'],
  intentCode: [68, 'Int16'],
  datatype: [70, 'Int16'],
  bitsPerVoxel: [72, 'Int16'],
  /** −1 if the qform is mirrored, then the spacing of each axis. */
  pixdim: [76, 'Float32'],
  dataOffset: [108, 'Float32'],
  /** The slope and the intercept of the values. */
  scaling: [112, 'Float32'],
  units: [123, 'Uint8'],
  /** Whether there is a qform, and whether an sform. */
  formCodes: [252, 'Int16'],
  /** A quaternion's x, y and z, then the first voxel's centre. */
  qform: [256, 'Float32'],
  /** Three rows of an affine matrix. */
  sform: [280, 'Float32'],
} as const;

export type FieldName = keyof typeof FIELDS_1;

export interface Layout {
  /** The header's bytes, which is also its first number. */
  size: number;
  /** The offsets of its two texts. */
  intentName: number;
  magic: number;
  fields: Record<FieldName, readonly [offset: number, type: NumberType]>;
}

export const NIFTI_1 = { size: 348, intentName: 328, magic: 344, fields: FIELDS_1 } satisfies Layout;

export const NIFTI_2: Layout = {
  size: 540,
  intentName: 508,
  magic: 4,
  fields: {
    datatype: [12, 'Int16'],
    bitsPerVoxel: [14, 'Int16'],
    dim: [16, 'BigInt64'],
    intentParameter: [80, 'Float64'],
    pixdim: [104, 'Float64'],
    dataOffset: [168, 'BigInt64'],
    scaling: [176, 'Float64'],
    formCodes: [344, 'Int32'],
    qform: [352, 'Float64'],
    sform: [400, 'Float64'],
    units: [500, 'Int32'],
    intentCode: [504, 'Int32'],
  },
};

/** By their code, which is the low three bits of `units`. */
export const UNITS = [undefined, 'meter', 'millimeter', 'micron'];

/** The intent of a file whose values are labels. */
export const LABEL_INTENT = 1002;

/** The code of an extension that is plain text. We keep the names of labels in one, as JSON. */
export const COMMENT_EXTENSION = 6;

/** By their code: the kind and the bytes of a number, and the numbers of a colour or of a complex value. */
export const DATATYPES: Record<number, [ValueType['kind'], number, number?] | undefined> = {
  2: ['uint', 1],
  4: ['int', 2],
  8: ['int', 4],
  16: ['float', 4],
  32: ['float', 4, 2],
  64: ['float', 8],
  128: ['uint', 1, 3],
  256: ['int', 1],
  512: ['uint', 2],
  768: ['uint', 4],
  1024: ['int', 8],
  1280: ['uint', 8],
  1792: ['float', 8, 2],
  2304: ['uint', 1, 4],
};
