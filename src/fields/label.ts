// Labels. The engine fills each part on a grid no larger than the part needs, and only the places where a column enters
// or leaves it are kept. So time and memory follow the parts' sizes, and not their number times the whole grid.
import { Task } from '../core/task.js';
import { ThreadTeam } from '../core/threads/team.js';
import type { Vec3 } from '../core/types.js';
import { partRanges } from '../mesh/parts.js';
import type { FieldSlab } from '../volume/field-stream.js';
import { missingParts } from '../volume/label-messages.js';
import { thinParts } from '../voxelize/warnings.js';
import { batchParts } from './batches.js';
import { changesOn, type SliceChanges } from './changes.js';
import { RunningSlice, stackSlices } from './slabs.js';
import type { FieldWork } from './work.js';

/** The warnings of a batch that hold for the whole field. The others are about its own small grid. */
const OF_MESH = ['flipped-faces', 'open-mesh'];

/** Those of all batches, for each slice. */
type Changes = SliceChanges[][];

export async function* labelSlabs(work: FieldWork): AsyncGenerator<FieldSlab> {
  const { placed, header, options, memory, findings, engine, task } = work;
  const { solid = true, fill, surface, keepThin = true, signal } = options;
  const batches = await batchParts(placed, fill, task);
  const changes: Changes = Array.from({ length: header.dims[2] + 1 }, () => []);
  const input = { grid: placed.grid, rules: { solid, fill, surface, keepThin } };
  // Helpers have no GPU.
  const teamTask = engine.report.engine === 'cpu' ? task : new Task('voxelize', { signal, threads: 1 });
  const team = new ThreadTeam('changes', changesOn(engine), input, teamTask);
  let [count, thin] = [0, 0];
  try {
    let done = 0;
    for await (const batch of team.map(batches)) {
      for (const slice of batch.slices) changes[slice.z].push(slice);
      count += batch.count;
      thin += batch.thin;
      if (findings.fill !== 'winding') findings.fill = batch.stats.fill;
      for (const warning of batch.warnings) {
        const isNew = OF_MESH.includes(warning.code) && findings.warnings.every(({ code }) => code !== warning.code);
        if (isNew) findings.warnings.push(warning);
      }
      work.prepared(batches[done++].share);
    }
  } finally {
    team.close();
  }
  findings.isEmpty = count === 0;
  findings.warnings.push(...thinParts(thin, keepThin ? count : count + thin, keepThin));

  const parts = partRanges(placed.mesh);
  const isSeen = new Uint8Array(parts.length + 1);
  for await (const slab of stackSlices(labelSlices(changes, header.dims, isSeen, task), header.dims, memory, task)) {
    if (slab.z + slab.depth === header.dims[2] && count > 0) {
      const isMissing = (i: number) => !parts[i].subtract && parts[i].triangles > 0 && !isSeen[i + 1];
      const labelOf = (i: number) => ({ value: placed.mesh.parts?.[i].label ?? i + 1, name: parts[i].name });
      findings.warnings.push(...missingParts([...parts.keys()].filter(isMissing).map(labelOf)));
    }
    yield slab;
  }
}

/** Marks in `isSeen` each label that some voxel has. */
async function* labelSlices(changes: Changes, [nx, ny, nz]: Vec3, isSeen: Uint8Array, task: Task) {
  const stacks = new LabelStacks(nx * ny);
  const { values } = stacks.top;
  for (let z = 0; z < nz; z++) {
    const batches = changes[z].splice(0);
    for (const batch of batches)
      await task.inSteps(batch.columns.length, 1 << 16, (from, to) => stacks.toggle(batch, from, to));
    for (const { columns } of batches) for (let i = 0; i < columns.length; i++) isSeen[values[columns[i]]] = 1;
    yield stacks.top;
  }
}

/** A label that lies under another is smaller than this. */
const SEVERAL = 0xffff;

/** For each column, the labels of the parts that it is within. */
class LabelStacks {
  /** The highest, or 0. */
  readonly top: RunningSlice;
  /** The one other, or 0, or `SEVERAL`. */
  readonly #under: Uint16Array;
  /** For a column with three or more, all of them in rising order. */
  readonly #deep = new Map<number, number[]>();

  constructor(columns: number) {
    this.top = new RunningSlice(new Uint16Array(columns));
    this.#under = new Uint16Array(columns);
  }

  toggle({ columns, labels }: SliceChanges, from: number, to: number): void {
    const { top } = this;
    const under = this.#under;
    for (let i = from; i < to; i++) {
      const column = columns[i];
      const label = labels[i];
      const first = top.values[column];
      const second = under[column];
      if (second === 0) {
        top.set(column, first === label ? 0 : Math.max(first, label));
        if (first !== label && first !== 0) under[column] = Math.min(first, label);
      } else if (second !== SEVERAL && (label === first || label === second)) {
        top.set(column, first + second - label);
        under[column] = 0;
      } else this.#toggleDeep(column, label);
    }
  }

  #toggleDeep(column: number, label: number): void {
    const labels = this.#deep.get(column) ?? [this.#under[column], this.top.values[column]];
    const at = labels.findLastIndex((other) => other <= label);
    if (labels[at] === label) labels.splice(at, 1);
    else labels.splice(at + 1, 0, label);
    this.top.set(column, labels[labels.length - 1]);
    this.#under[column] = labels.length > 2 ? SEVERAL : labels[0];
    if (labels.length > 2) this.#deep.set(column, labels);
    else this.#deep.delete(column);
  }
}
