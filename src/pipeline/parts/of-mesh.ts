// `only` and `labels` on a mesh.
import type { Task } from '../../core/task.js';
import type { IndexedMesh, MeshPart } from '../../mesh/mesh.js';
import { partRanges } from '../../mesh/parts.js';
import type { FieldSlab } from '../../volume/field-stream.js';
import type { PartChoices } from '../options/parts.js';
import type { NumberStream } from '../sample.js';
import { chooseLabels, tableOf } from './choose.js';

const listed = (parts: MeshPart[]) => parts.map(({ name, label }, i) => ({ name, value: label ?? i + 1 }));

/** The chosen parts, each with its `label`, and the parts that cut them. */
export async function chooseMeshParts(mesh: IndexedMesh, options: PartChoices, task: Task): Promise<IndexedMesh> {
  const ranges = partRanges(mesh);
  const all = mesh.parts ?? ranges.map(({ name, triangles }) => ({ name, triangles }));
  const chosen = chooseLabels(listed(all), options);
  const objects = new Set(ranges.filter((_, i) => chosen[i]).map(({ object }) => object));
  const kept = [...ranges.keys()].filter((i) => chosen[i] || (ranges[i].subtract && objects.has(ranges[i].object)));
  const parts = kept.map((i) => ({ ...all[i], label: chosen[i] }));
  if (kept.length === ranges.length) return { ...mesh, parts };

  async function keep<T extends Uint32Array | Int32Array>(given: T, perTriangle: number, into: T): Promise<T> {
    let at = 0;
    for (const { from, to, triangles } of kept.map((i) => ranges[i])) {
      into.set(given.subarray(perTriangle * from, perTriangle * to), at);
      at += perTriangle * triangles;
      await task.pause();
    }
    return into;
  }
  const count = parts.reduce((sum, { triangles }) => sum + triangles, 0);
  const { materials } = mesh;
  const ofTriangle = materials?.ofTriangle && (await keep(materials.ofTriangle, 1, new Int32Array(count)));
  const indices = await keep(mesh.indices, 3, new Uint32Array(3 * count));
  return { ...mesh, indices, parts, materials: materials && { ...materials, ofTriangle } };
}

/** Turns a field that numbers the parts from 1 into one of their labels. */
export function withPartLabels(numbered: NumberStream, parts: MeshPart[]): NumberStream {
  const labels = listed(parts);
  const chosen = labels.map(({ value }, i) => (parts[i].subtract ? 0 : value));
  const byNumber = Uint16Array.from([0, ...chosen]);
  return {
    header: { ...numbered.header, ...tableOf(labels, chosen) },
    get warnings() {
      return numbered.warnings;
    },
    get stats() {
      return numbered.stats;
    },
    async *slabs(): AsyncGenerator<FieldSlab> {
      let memory = new Uint16Array(0);
      for await (const { z, depth, data: numbers } of numbered.slabs()) {
        if (memory.length < numbers.length) memory = new Uint16Array(numbers.length);
        for (let i = 0; i < numbers.length; i++) memory[i] = byNumber[numbers[i]];
        yield { z, depth, data: memory.subarray(0, numbers.length) };
      }
    },
  };
}
