// binvox: a text header, then pairs of a value and a count. y runs fastest, then z, then x.
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { badFile, cutOff } from '../../io/errors.js';
import { pauseAt } from '../../io/collect.js';
import { Scanner } from '../../io/scanner.js';
import { COLUMN_WORDS, WORD_SLICES, wordCount, wordIndex } from '../../volume/bits.js';
import { checkDims, numbersIn, type VolumeReader } from '../volume/reader.js';
import { Walk, wholeOf } from '../volume/walk.js';

const LONGEST_HEADER = 1 << 16;
const STEP = 1 << 14;

export const readBinvox: VolumeReader = async ({ bytes }, task) => {
  const { fields, length } = readHeader(bytes);
  const [nx, nz, ny] = numbersIn('dim', fields.get('dim'), 3);
  const dims = checkDims([nx, ny, nz]);
  const origin = numbersIn('translate', fields.get('translate') ?? '0 0 0', 3) as Vec3;
  // The edge of the whole cube. trimesh may write one for each axis.
  const side = Math.max(...dims);
  const scale = numbersIn('scale', fields.get('scale') ?? `${side}`);
  const voxelSize = dims.map((cells, axis) => (scale.length === 3 ? scale[axis] / cells : scale[0] / side)) as Vec3;
  return { header: { dims, origin, voxelSize }, readBits: () => readRuns(bytes.subarray(length), dims, task) };
};

async function readRuns(runs: Uint8Array, dims: Vec3, task: Task): Promise<{ data: Uint32Array }> {
  const total = dims[0] * dims[1] * dims[2];
  let found = 0;
  let end = 0;
  for (; found < total && end + 1 < runs.length; end += 2) {
    found += runs[end + 1];
    if (end % (STEP << 8) === 0) await task.pause();
  }
  if (found < total) throw cutOff(`it has ${found} of its ${total} voxels`);
  if (found > total) throw badFile(`its runs hold more than the ${total} voxels that its header names`);

  const data = new Uint32Array(wordCount(dims));
  const walk = new Walk(wholeOf(dims), { axes: [1, 2, 0] });
  const [nx, ny] = dims;
  const setRun = (first: Vec3, _: number, length: number) => {
    const word = wordIndex(nx, ny, first[0], first[1], first[2]);
    const bit = 1 << (first[2] % WORD_SLICES);
    for (let y = 0; y < length; y++) data[word + y * nx * COLUMN_WORDS] |= bit;
  };
  for (let from = 0; from < end; from += STEP) {
    for (let at = from; at < Math.min(end, from + STEP); at += 2) {
      if (runs[at]) walk.pass(runs[at + 1], setRun);
      else walk.position += runs[at + 1];
    }
    await pauseAt(task, from / end);
  }
  return { data };
}

function readHeader(bytes: Uint8Array): { fields: Map<string, string>; length: number } {
  const text = new Scanner(bytes.subarray(0, LONGEST_HEADER));
  const fields = new Map<string, string>();
  while (text.nextWord()) {
    const name = text.word();
    fields.set(name, text.rest().split('#')[0]);
    text.nextLine();
    if (name === 'data') return { fields, length: text.at };
  }
  throw cutOff('its header has no line "data"');
}
