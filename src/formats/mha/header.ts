// A MetaImage header: lines of `Key = value`, the last of which is ElementDataFile.
import { cutOff } from '../../io/errors.js';
import type { NumberType } from '../../volume/number-types.js';

const LONGEST_HEADER = 1 << 24;
const LINE_FEED = 10;

/** MetaImage's name for each type. Its `LONG` has 32 bits on every platform. */
export const ELEMENT_TYPES: [name: string, type: NumberType][] = [
  ['MET_CHAR', 'int8'],
  ['MET_UCHAR', 'uint8'],
  ['MET_SHORT', 'int16'],
  ['MET_USHORT', 'uint16'],
  ['MET_INT', 'int32'],
  ['MET_UINT', 'uint32'],
  ['MET_LONG', 'int32'],
  ['MET_ULONG', 'uint32'],
  ['MET_LONG_LONG', 'int64'],
  ['MET_ULONG_LONG', 'uint64'],
  ['MET_FLOAT', 'float32'],
  ['MET_DOUBLE', 'float64'],
];

export interface MhaHeader {
  /** By their keys in lower case. */
  fields: Map<string, string>;
  /** What follows the header: the values, or a list of the files that hold them. */
  body: Uint8Array;
}

export function readHeader(bytes: Uint8Array): MhaHeader {
  const head = bytes.subarray(0, LONGEST_HEADER);
  const fields = new Map<string, string>();
  const decoder = new TextDecoder();
  for (let at = 0, end; at < head.length; at = end + 1) {
    end = head.indexOf(LINE_FEED, at);
    if (end < 0) end = head.length;
    const [, key, value] = /^\s*(\w+)\s*[=:](.*)/s.exec(decoder.decode(head.subarray(at, end))) ?? [];
    if (key) fields.set(key.toLowerCase(), value.trim());
    if (fields.has('elementdatafile')) return { fields, body: bytes.subarray(end + 1) };
  }
  throw cutOff('its header has no ElementDataFile');
}

/** The value of a key, or of the first of its synonyms that is there. */
export const valueOf = ({ fields }: MhaHeader, ...keys: string[]): string | undefined =>
  keys.map((key) => fields.get(key.toLowerCase())).find((value) => value !== undefined);

export const isTrue = (value = '') => /^[t1]/i.test(value);
