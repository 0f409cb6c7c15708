// A file's numbers, of any type, from its bytes or its text.
import { BEST_RATIO, checkBytes, MAX_BINARY_BYTES, MAX_TEXT_BYTES } from '../../core/limits.js';
import type { Chunks } from '../../io/deflate.js';
import { badFile, cutOff } from '../../io/errors.js';
import { Scanner } from '../../io/scanner.js';
import type { NumberArray, NumberType } from '../../volume/number-types.js';

/** The most numbers in one array. */
const STEP = 1 << 18;
const MAX_CHANNELS = 1024;

export interface ValueType {
  kind: 'int' | 'uint' | 'float';
  /** Bytes a number. */
  size: number;
  bigEndian?: boolean;
}

export type { NumberArray };

/** Floats of 16 bits are kept in 32. */
export const numberTypeOf = ({ kind, size }: ValueType) =>
  `${kind}${8 * Math.max(size, kind === 'float' ? 4 : 1)}` as NumberType;

export function valueTypeOf(type: NumberType): ValueType {
  return { kind: type.replace(/\d+/, '') as ValueType['kind'], size: Number(type.replace(/\D+/, '')) / 8 };
}

export type Storage = 'raw' | 'deflated' | 'text';

/** Refuses an array that passes a limit, or that `stored` bytes cannot hold. */
export function checkLength(shape: number[], { size }: ValueType, storage: Storage, stored: number): void {
  const numbers = product(shape);
  if (storage === 'text') checkBytes('the text', stored, MAX_TEXT_BYTES, 'save it in binary');
  else checkBytes('the array, unpacked,', numbers * size, MAX_BINARY_BYTES, 'crop it or use a smaller type');
  const least = { raw: numbers * size, deflated: Math.floor((numbers * size) / BEST_RATIO), text: 2 * numbers - 1 };
  if (stored >= least[storage]) return;
  throw cutOff(`its ${numbers} numbers need at least ${least[storage]} bytes, and it has ${stored}`);
}

export function checkChannels(count: number): number {
  if (Number.isInteger(count) && count >= 1 && count <= MAX_CHANNELS) return count;
  throw badFile(`a voxel must have 1 to ${MAX_CHANNELS} components, not ${count}`);
}

export const product = (numbers: readonly number[]) => numbers.reduce((a, b) => a * b, 1);

/** The first `count` numbers in `chunks`, which may end inside a number. The arrays may share one buffer. */
export async function* binaryValues(chunks: Chunks, type: ValueType, count: number): AsyncGenerator<NumberArray> {
  const bytes = new Uint8Array(Math.min(STEP, count) * type.size);
  let left = count * type.size;
  let filled = 0;
  for await (const chunk of chunks) {
    // One chunk more is asked for when all have come, so that a checksum is reached.
    if (left === 0) return;
    for (let at = 0; at < chunk.length && left > 0;) {
      const part = chunk.subarray(at, at + Math.min(left, bytes.length - filled));
      bytes.set(part, filled);
      at += part.length;
      filled += part.length;
      left -= part.length;
      if (filled < bytes.length && left > 0) continue;
      if (type.bigEndian) swapBytes(bytes, type.size);
      yield decodeNumbers(type, bytes.buffer).subarray(0, filled / type.size);
      filled = 0;
    }
  }
  if (left > 0) throw cutOff(`it has ${Math.floor(count - left / type.size)} of its ${count} numbers`);
}

/** The first `count` numbers of a text. */
export async function* textValues(bytes: Uint8Array, count: number): AsyncGenerator<NumberArray> {
  const text = new Scanner(bytes);
  for (let left = count; left > 0; left -= STEP) {
    const values = new Float64Array(Math.min(STEP, left));
    for (let i = 0; i < values.length; i++) values[i] = text.nextNumber();
    yield values;
  }
}

function swapBytes(bytes: Uint8Array, size: number): void {
  for (let at = 0; at < bytes.length; at += size) {
    for (let low = at, high = at + size - 1; low < high; low++, high--) {
      const kept = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = kept;
    }
  }
}

const DECODERS: Record<string, ((buffer: ArrayBuffer) => NumberArray) | undefined> = {
  int1: (buffer) => new Int8Array(buffer),
  int2: (buffer) => new Int16Array(buffer),
  int4: (buffer) => new Int32Array(buffer),
  int8: (buffer) => joinHalves(buffer, new Int32Array(buffer)),
  uint1: (buffer) => new Uint8Array(buffer),
  uint2: (buffer) => new Uint16Array(buffer),
  uint4: (buffer) => new Uint32Array(buffer),
  uint8: (buffer) => joinHalves(buffer, new Uint32Array(buffer)),
  float2: (buffer) => Float32Array.from(new Uint16Array(buffer), fromFloat16),
  float4: (buffer) => new Float32Array(buffer),
  float8: (buffer) => new Float64Array(buffer),
};

export const isNumberType = (type: { kind: string; size: number }): type is ValueType =>
  DECODERS[type.kind + type.size] !== undefined;

/** The little-endian numbers in a buffer; none if the type is no number type. */
export function decodeNumbers({ kind, size }: { kind: string; size: number }, buffer: ArrayBuffer): NumberArray {
  return DECODERS[kind + size]?.(buffer) ?? new Float64Array();
}

/** 64-bit integers, without a BigInt for each. */
function joinHalves(buffer: ArrayBuffer, high: Int32Array | Uint32Array): Float64Array {
  const low = new Uint32Array(buffer);
  const joined = new Float64Array(low.length / 2);
  for (let i = 0; i < joined.length; i++) joined[i] = low[2 * i] + high[2 * i + 1] * 2 ** 32;
  return joined;
}

function fromFloat16(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = bits & 1023;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1024 + fraction) * 2 ** (exponent - 25) : fraction * 2 ** -24);
}
