// The container of VTK's XML files: a tree of elements, and binary arrays inside it or appended to it.
import { parseTree, type XmlElement } from '../../io/codecs/xml-tree.js';
import { messageOf, quote } from '../../core/error.js';
import { checkBytes, MAX_TEXT_BYTES } from '../../core/limits.js';
import type { Task } from '../../core/task.js';
import { viewOf } from '../../io/bytes.js';
import { inflate, type Chunks } from '../../io/deflate.js';
import { badFile, cutOff } from '../../io/errors.js';
import type { Storage } from '../volume/values.js';

export interface VtkFile {
  root: XmlElement;
  bigEndian: boolean;
  /** What follows the underscore of AppendedData. */
  appended?: { bytes: Uint8Array; base64: boolean };
}

const APPENDED = new TextEncoder().encode('<AppendedData');
const BASE64_STEP = 1 << 20;

const textOf = (bytes: Uint8Array) => {
  checkBytes('its text', bytes.length, MAX_TEXT_BYTES, 'save it with appended raw data');
  return new TextDecoder().decode(bytes);
};

export const childrenOf = (parent: XmlElement | undefined, name: string) =>
  parent?.children.filter((child) => child.name === name) ?? [];

/** Raw appended data is not XML, so the tree ends before it. */
export function parseVtk(bytes: Uint8Array): VtkFile {
  let end = bytes.indexOf(APPENDED[0]);
  while (end >= 0 && !APPENDED.every((byte, i) => bytes[end + i] === byte)) end = bytes.indexOf(APPENDED[0], end + 1);
  const xml = end < 0 ? textOf(bytes) : `${textOf(bytes.subarray(0, end))}</VTKFile>`;
  let root: XmlElement;
  try {
    root = parseTree(xml);
  } catch (error) {
    throw badFile(`its XML is damaged or cut off (${messageOf(error)})`);
  }
  const file: VtkFile = { root, bigEndian: root.attributes.byte_order === 'BigEndian' };
  if (end < 0) return file;
  const [tag] = /^[^>]*>\s*_/.exec(textOf(bytes.subarray(end, end + 1024))) ?? [];
  if (!tag) return file;
  return { ...file, appended: { bytes: bytes.subarray(end + tag.length), base64: tag.includes('base64') } };
}

/**
 * An array starts with its length. A compressed one starts with the count of its blocks, two unpacked lengths, and
 * each block's packed length.
 */
export async function binaryOf(
  file: VtkFile,
  array: XmlElement,
  task: Task,
): Promise<{ storage: Storage; stored: number; chunks: Chunks }> {
  const bytes = await storedBytes(file, array, task);
  const { compressor, header_type: headerType } = file.root.attributes;
  const width = headerType === 'UInt64' ? 8 : 4;
  const view = viewOf(bytes);
  const header = (i: number) => {
    if ((i + 1) * width > bytes.length) throw cutOff('it ends in the head of its array');
    return width === 4 ? view.getUint32(4 * i, !file.bigEndian) : Number(view.getBigUint64(8 * i, !file.bigEndian));
  };
  if (!compressor) {
    const values = bytes.subarray(width, width + header(0));
    return { storage: 'raw', stored: values.length, chunks: [values] };
  }
  if (compressor !== 'vtkZLibDataCompressor') {
    throw badFile(`its compressor is ${quote(compressor)}; save it with ZLib or with none`);
  }
  const count = header(0);
  async function* chunks() {
    for (let block = 0, at = (3 + count) * width; block < count; block++) {
      yield* inflate(bytes.subarray(at, (at += header(3 + block))), 'deflate');
    }
  }
  return { storage: 'deflated', stored: bytes.length, chunks: chunks() };
}

/** An array's bytes. An appended one reaches to the next. */
async function storedBytes(
  { root, appended }: VtkFile,
  { attributes, text }: XmlElement,
  task: Task,
): Promise<Uint8Array> {
  if (attributes.format === 'binary') return decodeBase64(text, task);
  if (attributes.format !== 'appended') throw badFile(`its array has the format ${quote(attributes.format)}`);
  if (!appended) throw cutOff('it has no appended data');
  if (!textOf(appended.bytes.subarray(-1024)).includes('</AppendedData'))
    throw cutOff('its appended data does not end');
  const offset = Number(attributes.offset);
  if (!(offset >= 0)) throw badFile(`its array has the offset ${quote(attributes.offset)}`);
  const end = offsetsIn(root).reduce((next, other) => (other > offset && other < next ? other : next), Infinity);
  const bytes = appended.bytes.subarray(offset, end);
  return appended.base64 ? decodeBase64(textOf(bytes).split('<', 1)[0], task) : bytes;
}

const offsetsIn = ({ attributes, children }: XmlElement): number[] =>
  attributes.offset ? [Number(attributes.offset)] : children.flatMap(offsetsIn);

/** VTK encodes an array's head and its blocks apart, so padding may stand anywhere. */
async function decodeBase64(spaced: string, task: Task): Promise<Uint8Array> {
  const text = spaced.replace(/\s+/g, '');
  const bytes = new Uint8Array(Math.ceil((text.length * 3) / 4));
  let length = 0;
  await task.inSteps(text.length, BASE64_STEP, (from, to) => {
    for (const part of text.slice(from, to).split(/=+/)) {
      if (part.length % 4 === 1 || /[^A-Za-z\d+/]/.test(part)) throw badFile('its base64 text is damaged or cut off');
      const binary = atob(part);
      for (let i = 0; i < binary.length; i++) bytes[length++] = binary.charCodeAt(i);
    }
  });
  return bytes.subarray(0, length);
}
