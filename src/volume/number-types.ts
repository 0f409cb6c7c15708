// The types that a field's numbers can have, in memory and in a file.

/** JavaScript computes with no 64-bit integers, so those are held as float64, which is exact up to 2⁵³. */
const ARRAYS = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  float32: Float32Array,
  float64: Float64Array,
  int64: Float64Array,
  uint64: Float64Array,
};

/** A type of number, by NumPy's name. */
export type NumberType = keyof typeof ARRAYS;

export type NumberArray =
  Int8Array | Int16Array | Int32Array | Uint8Array | Uint16Array | Uint32Array | Float32Array | Float64Array;

export interface NumberArrayClass {
  new (length: number): NumberArray;
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): NumberArray;
  BYTES_PER_ELEMENT: number;
}

export const NUMBER_TYPES = Object.keys(ARRAYS) as NumberType[];

export const arrayOf = (type: NumberType): NumberArrayClass => ARRAYS[type];

/** The type of an array's numbers; none if it is no typed array. */
export function typeOf(data: NumberArray): NumberType;
export function typeOf(data: unknown): NumberType | undefined;
export function typeOf(data: unknown) {
  return NUMBER_TYPES.find((type) => data instanceof ARRAYS[type]);
}

/** A new array of the same type as `data`. */
export const arrayLike = (data: NumberArray, length: number) => new (arrayOf(typeOf(data)))(length);

export const isFloat = (type: NumberType) => type.startsWith('float');

/** Copies numbers to the start of an array of another type, and says whether that kept them all. */
export function copyExactly(from: NumberArray, to: NumberArray): boolean {
  to.set(from);
  for (let i = 0; i < from.length; i++) if (to[i] !== from[i] && !Object.is(to[i], from[i])) return false;
  return true;
}

/** Whether a type is of 64-bit integers. */
export const isLong = (type: NumberType) => type.endsWith('int64');

/**
 * Gives a function that tells where the run of equal numbers that starts at `from` ends, at `to` at the latest. A band
 * of distances is nearly all such runs, so those of float32 are compared by their bits, eight at a time.
 */
export function runEndsIn(data: NumberArray): (from: number, to: number) => number {
  const bits = data instanceof Float32Array ? new Int32Array(data.buffer, data.byteOffset, data.length) : undefined;
  return (from, to) => {
    let end = bits ? skipEights(bits, from, to) : from + 1;
    while (end < to && data[end] === data[from]) end++;
    return end;
  };
}

function skipEights(bits: Int32Array, from: number, to: number): number {
  const first = bits[from];
  let at = (from + 1) | 0;
  for (const last = (to - 8) | 0; at <= last; at = (at + 8) | 0) {
    const low = (bits[at] ^ first) | (bits[at + 1] ^ first) | (bits[at + 2] ^ first) | (bits[at + 3] ^ first);
    if (low | (bits[at + 4] ^ first) | (bits[at + 5] ^ first) | (bits[at + 6] ^ first) | (bits[at + 7] ^ first)) break;
  }
  return at;
}
