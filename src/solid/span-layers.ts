// From spans to layers of bits, and back.
import type { Task } from '../core/task.js';
import type { Vec3 } from '../core/types.js';
import type { Pass } from '../grid/engine.js';
import { cutAlong, sideOf, type VoxelWindow } from '../grid/window.js';
import { COLUMN_WORDS, LAYER_SLICES, layerWords, popCount, SLICES_BELOW, WORD_SLICES } from '../volume/bits.js';
import { SpanList } from './span-list.js';
import { columnsOf, type Spans } from './spans.js';

/** A pass that draws spans into the layers of a volume that is `nx` wide. Unless it `unites`, those must be empty. */
export function passOfSpans(spans: Spans, nx: number, unites: boolean, task: Task): Pass {
  async function draw(layer: VoxelWindow, data: Int32Array): Promise<number> {
    let count = 0;
    const drawSome = (from: number, to: number) => (count += drawRows(spans, from, to, layer[2], nx, unites, data));
    await task.inSteps(sideOf(spans.window, 1), 64, drawSome);
    return count;
  }
  return { draw };
}

function drawRows(spans: Spans, from: number, to: number, z: number, nx: number, unites: boolean, data: Int32Array) {
  const { window, starts, flips } = spans;
  const width = sideOf(window, 0) | 0;
  const bottom = (z - (z % LAYER_SLICES)) | 0;
  const below = SLICES_BELOW;
  let count = 0;
  for (let row = from; row < to; row++) {
    let word = ((window[1] + row) * nx + window[0]) * COLUMN_WORDS;
    for (let column = row * width, end = column + width; column < end; column++, word += COLUMN_WORDS) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let at = starts[column]; at < starts[column + 1]; at += 2) {
        const low = Math.max(0, flips[at] - bottom) * COLUMN_WORDS;
        const high = Math.min(LAYER_SLICES, flips[at + 1] - bottom) * COLUMN_WORDS;
        if (low >= high) continue;
        a |= below[low] ^ below[high];
        b |= below[low + 1] ^ below[high + 1];
        c |= below[low + 2] ^ below[high + 2];
        d |= below[low + 3] ^ below[high + 3];
        count += (high - low) >> 2;
      }
      // Memory that stays empty is never touched, and so costs nothing.
      if ((a | b | c | d) === 0) continue;
      if (unites) {
        count -=
          popCount(a & data[word]) +
          popCount(b & data[word + 1]) +
          popCount(c & data[word + 2]) +
          popCount(d & data[word + 3]);
        [a, b, c, d] = [a | data[word], b | data[word + 1], c | data[word + 2], d | data[word + 3]];
      }
      data[word] = a;
      data[word + 1] = b;
      data[word + 2] = c;
      data[word + 3] = d;
    }
  }
  return count;
}

/** What a pass draws within a window of a volume of `dims`. It disposes of the pass. */
export async function spansOfPass(pass: Pass, window: VoxelWindow, dims: Vec3, task: Task): Promise<Spans> {
  const list = new SpanList(window);
  try {
    await (pass.listChanges?.(list) ?? readLayers(pass, list, dims, task));
  } finally {
    pass.dispose?.();
  }
  return list.toSpans(task);
}

async function readLayers(pass: Pass, list: SpanList, dims: Vec3, task: Task): Promise<void> {
  const { window } = list;
  const data = new Int32Array(layerWords(dims));
  /** Whether each column is set in the highest slice so far. */
  const tops = new Uint8Array(columnsOf(window));
  const width = sideOf(window, 0);

  /** Lists the flips of a row of the layer that starts at slice `bottom`, and leaves the row empty. */
  function readRow(row: number, bottom: number): void {
    let at = ((window[1] + row) * dims[0] + window[0]) * COLUMN_WORDS;
    for (let column = row * width, end = column + width; column < end; column++, at += COLUMN_WORDS) {
      if ((data[at] | data[at + 1] | data[at + 2] | data[at + 3] | tops[column]) === 0) continue;
      let under = tops[column];
      if ((data[at] & data[at + 1] & data[at + 2] & data[at + 3]) === -1 && under === 1) {
        data[at] = data[at + 1] = data[at + 2] = data[at + 3] = 0;
        continue;
      }
      for (let i = COLUMN_WORDS - 1, z = bottom; i >= 0; i--, z += WORD_SLICES) {
        under = list.addWord(column, z, data[at + i], under);
        data[at + i] = 0;
      }
      tops[column] = under;
    }
  }

  for (const layer of cutAlong(window, 2, LAYER_SLICES)) {
    await pass.draw(layer, data);
    await task.inSteps(sideOf(window, 1), 32, (from, to) => {
      for (let row = from; row < to; row++) readRow(row, layer[2] - (layer[2] % LAYER_SLICES));
    });
  }
  for (let column = tops.indexOf(1); column >= 0; column = tops.indexOf(1, column + 1))
    list.addChange(column, window[5], false);
}
