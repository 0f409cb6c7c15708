// Turns a file's numbers into bits.
import type { Task } from '../../core/task.js';
import type { Warning } from '../../core/types.js';
import { say, worded } from '../../core/wording.js';
import { pauseAt } from '../../io/collect.js';
import { hasNoInside, isMeasurement, needsThreshold } from '../../volume/as-bits.js';
import { wordCount } from '../../volume/bits.js';
import { emptyRange } from '../../volume/field.js';
import type { NumberArray } from '../../volume/number-types.js';
import { Volume } from '../../volume/volume.js';
import type { Meaning } from './meaning.js';
import type { StoredArray } from './reader.js';
import { product } from './values.js';
import { Walk, wholeOf } from './walk.js';

/** What programs write for a set voxel. Any other number may mean something, such as a label. */
const MASK_LEVELS = [1, 255];
/** So many numbers of each array are looked at, to tell a scan from labels. */
const SAMPLE = 4096;

const LOOKS_MEASURED: Warning = {
  code: 'not-binary',
  ...worded(say`the numbers look like those of a scan, and all but 0 were taken as solid; give {threshold}`),
};

/** The one number beside 0 that there has been so far, or NaN if there were two. */
function levelOf(numbers: NumberArray, level: number): number {
  for (let i = 0; i < numbers.length; i++) {
    if (numbers[i] === 0 || numbers[i] === level) continue;
    if (level !== 0) return NaN;
    level = numbers[i];
  }
  return level;
}

/** The voxels that are solid by their kind, or else those over `threshold`. */
export const toVolume = (meaning: Meaning, array: StoredArray, task: Task, threshold?: number) =>
  toBits(meaning, array, task, { threshold }) as Promise<Volume>;

/** The volume, if bits are all that the numbers say: they are 0 and one of `MASK_LEVELS`. It stops at the first other. */
export const toMask = (meaning: Meaning, array: StoredArray, task: Task) =>
  toBits(meaning, array, task, { onlyMask: true });

async function toBits(
  meaning: Meaning,
  { order, pieces }: StoredArray,
  task: Task,
  { threshold, onlyMask }: { threshold?: number; onlyMask?: boolean },
): Promise<Volume | undefined> {
  const { dims, kind } = meaning;
  if (kind === 'unsigned' && threshold === undefined) throw hasNoInside();
  const isGuess = kind === 'values' && threshold === undefined && !onlyMask;
  const empty = threshold === undefined ? emptyRange(kind) : [-Infinity, threshold];
  const channels = order.channels?.count ?? 1;
  const marker = new Marker(empty, isGuess, order.channels?.after === 0 ? channels : 1);
  const data = new Uint32Array(wordCount(dims));
  // Bytes, the usual case, are flags as they are.
  const bytesAreFlags = empty[0] === 0 && empty[1] === 0 && channels === 1;
  const neighbours = { alike: 0, unlike: 0 };
  let [done, level] = [0, 0];
  for (const { box, values } of pieces) {
    const walk = new Walk(box ?? wholeOf(dims), order);
    for await (const numbers of values) {
      if (onlyMask && (level = levelOf(numbers, level)) !== 0 && !MASK_LEVELS.includes(level)) return undefined;
      if (isGuess && channels === 1) compareNeighbours(numbers, neighbours);
      walk.setBits(bytesAreFlags && numbers instanceof Uint8Array ? numbers : marker.mark(numbers), dims, data);
      await pauseAt(task, Math.min(1, (done += numbers.length) / (channels * product(dims))));
    }
  }
  const volume = new Volume({ ...meaning, data, warnings: [...(meaning.warnings ?? [])] });
  // Labels come in patches and have a background. A scan's noise makes most neighbours differ.
  const isNoisy = neighbours.unlike > Math.max(neighbours.alike, SAMPLE / 4);
  if (isNoisy || (neighbours.unlike > 0 && volume.count === product(dims))) volume.warnings.push(LOOKS_MEASURED);
  return volume;
}

/** Counts the pairs of neighbours that are both set, in the middle of an array. */
function compareNeighbours(numbers: NumberArray, counts: { alike: number; unlike: number }): void {
  const sample = numbers.subarray(Math.max(0, numbers.length - SAMPLE) >> 1).subarray(0, SAMPLE);
  for (let i = 1; i < sample.length; i++) {
    if (sample[i] && sample[i - 1]) counts[sample[i] === sample[i - 1] ? 'alike' : 'unlike']++;
  }
}

/** Makes a flag for each voxel. */
class Marker {
  /** Numbers of every type pass through here, since a loop that sees only one type is several times as fast. */
  #numbers = new Float64Array(0);
  #flags = new Uint8Array(0);
  /** Of the voxel that the last array ended in: how many of its channels have come, and whether one was set. */
  #carried = { channel: 0, flag: 0 };

  /** A voxel is set if any of its `channels` numbers lies outside the range `empty`, which NaN does not. */
  constructor(
    private readonly empty: number[],
    private readonly refusesMeasurements: boolean,
    private readonly channels: number,
  ) {}

  mark(values: NumberArray): Uint8Array {
    if (values.length > this.#flags.length) {
      this.#numbers = new Float64Array(values.length);
      this.#flags = new Uint8Array(values.length);
    }
    const numbers = this.#numbers.subarray(0, values.length);
    const flags = this.#flags.subarray(0, values.length);
    numbers.set(values);
    const [low, high] = this.empty;
    for (let i = 0; i < numbers.length; i++) flags[i] = numbers[i] < low || numbers[i] > high ? 1 : 0;
    if (this.refusesMeasurements) checkWhole(numbers);
    return this.channels === 1 ? flags : this.#mergeChannels(flags);
  }

  #mergeChannels(flags: Uint8Array): Uint8Array {
    let { channel, flag } = this.#carried;
    let count = 0;
    for (let i = 0; i < flags.length; i++) {
      flag |= flags[i];
      if (++channel < this.channels) continue;
      flags[count++] = flag;
      channel = flag = 0;
    }
    this.#carried = { channel, flag };
    return flags.subarray(0, count);
  }
}

function checkWhole(numbers: Float64Array): void {
  for (let i = 0, last = 0; i < numbers.length; i++) {
    if (numbers[i] !== last && isMeasurement((last = numbers[i]))) throw needsThreshold(last);
  }
}
