// A NRRD header: lines of fields (`name: value`) and of keys (`name:=value`), up to an empty line.
import { cutOff } from '../../io/errors.js';

const LONGEST_HEADER = 1 << 26;
const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

export interface NrrdHeader {
  /** By name in lower case and without spaces, as both "byte skip" and "byteskip" are allowed. */
  fields: Map<string, string>;
  keys: Map<string, string>;
  /** The lines after `data file: LIST`. */
  listedFiles: string[];
  /** The byte that ends a line. */
  lineEnd: number;
  /** What follows the header. */
  body: Uint8Array;
}

export function readHeader(bytes: Uint8Array): NrrdHeader {
  const head = bytes.subarray(0, LONGEST_HEADER);
  // The first line shows whether lines end with a carriage return alone, as on old Macs.
  const firstEnd = head.findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN);
  const lineEnd = head[firstEnd] === CARRIAGE_RETURN && head[firstEnd + 1] !== LINE_FEED ? CARRIAGE_RETURN : LINE_FEED;
  const header: NrrdHeader = { fields: new Map(), keys: new Map(), listedFiles: [], lineEnd, body: new Uint8Array() };
  const { fields, keys } = header;
  const decoder = new TextDecoder();
  for (let at = 0, end; at < head.length; at = end + 1) {
    end = head.indexOf(lineEnd, at);
    if (end < 0) end = head.length;
    const line = decoder.decode(head.subarray(at, end)).replace(/\r$/, '');
    if (!line.trim()) return { ...header, body: bytes.subarray(end + 1) };
    if (/^LIST\b/.test(fields.get('datafile') ?? '')) {
      header.listedFiles.push(line.trim());
      continue;
    }
    const [, name, isKey, value] = /^([^#:]+):(=?)(.*)/s.exec(line.trimStart()) ?? [];
    if (isKey)
      keys.set(
        name,
        value.trim().replace(/\\([\\n])/g, (_, escaped) => (escaped === 'n' ? '\n' : '\\')),
      );
    else if (name) fields.set(name.toLowerCase().replaceAll(' ', ''), value.trim());
  }
  // A header whose values are in another file needs no empty line.
  if (fields.has('datafile')) return header;
  throw cutOff('its header does not end');
}

/** The words of a field that has one for each axis. A vector or a quoted text is one word. */
export const perAxisWords = ({ fields }: NrrdHeader, name: string): string[] =>
  fields.get(name)?.match(/\([^()]*\)|"(?:\\"|[^"])*"|\S+/g) ?? [];
