// The meshes of the option `subtract`: how they are read, and put where the input is.
import { Task } from '../core/task.js';
import type { Box, Warning } from '../core/types.js';
import { MILLIMETERS } from '../core/units.js';
import { say, worded } from '../core/wording.js';
import { joinNamedMeshes } from '../formats/mesh/join.js';
import { readNamedMesh } from '../formats/mesh/load.js';
import type { Host } from '../io/host.js';
import type { MeshSource } from '../io/source.js';
import { meshBounds } from '../mesh/bounds.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { isCut, partRanges } from '../mesh/parts.js';
import { transformMesh } from '../mesh/transform.js';
import { hasOperations } from '../ops/operations.js';
import { isMesh, type Content, type Job, type RunOptions } from './job.js';

/** A list of `File`s is one mesh with the files that it names. */
export async function readCutters(host: Host, given: MeshSource | MeshSource[], { root, signal, threads }: RunOptions) {
  const isSeveral = Array.isArray(given) && !(given.length > 0 && given.every((item) => item instanceof Blob));
  const cutters: IndexedMesh[] = [];
  for (const source of (isSeveral ? given : [given]) as MeshSource[]) {
    cutters.push((await readNamedMesh(source, { root, signal, threads }, host)).mesh);
  }
  return cutters;
}

/**
 * Takes the cutters into the unit and the patient axes of `unplaced`, the input as it was read, and moves them as that
 * was moved. Where nothing else is done to a mesh, they become its parts to subtract, whose cuts are exact in every field.
 */
export async function withCutters(job: Job, unplaced: Content): Promise<Job> {
  const { input, options } = job;
  const task = new Task('voxelize', { signal: options.signal });
  const space = options.space ?? input.space ?? 'lps';
  const cutters: IndexedMesh[] = [];
  for (let cutter of options.subtract ?? []) {
    const [from, to] = [cutter.unit, unplaced.unit].map((unit) => MILLIMETERS.get(unit ?? ''));
    const scale = from && to ? from / to : 1;
    // Voxels have axes of their own, and a mesh that names none is in LPS.
    const own = cutter.space ?? (isMesh(input) ? space : (options.space ?? 'lps'));
    const target = isMesh(input) ? space : input.space;
    const side = own === target ? scale : -scale;
    if (side !== 1)
      cutter = await transformMesh(cutter, [side, 0, 0, 0, 0, side, 0, 0, 0, 0, scale, 0, 0, 0, 0, 1], task);
    if (options.placing) cutter = await transformMesh(cutter, options.placing, task);
    const warnings = [...(cutter.warnings ?? []), ...(await missing(cutter, job, task))];
    cutters.push({ ...cutter, unit: input.unit, space: target, warnings });
  }

  const others = { ...options, subtract: undefined };
  const canBeParts = !options.fields?.includes('label') && !cutters.some(({ parts }) => parts?.some(isCut));
  if (!isMesh(input) || hasOperations(others) || !canBeParts)
    return { ...job, options: { ...others, subtract: cutters } };
  return { ...job, input: await withCuts(input, cutters, task), options: others };
}

/** Warns of a cutter that is nowhere near the model, as when it was saved in another unit or about another origin. */
async function missing(cutter: IndexedMesh, { input, options }: Job, task: Task): Promise<Warning[]> {
  if (!isMesh(input) || options.invert) return [];
  const [cut, model] = [await meshBounds(cutter, task), await meshBounds(input, task)];
  const grown = Math.max(0, options.offset ?? 0);
  if ([0, 1, 2].every((a) => cut[a] < model[a + 3] + grown && cut[a + 3] > model[a] - grown)) return [];
  const spell = (box: Box) => box.map((side) => +side.toPrecision(4)).join(', ');
  const boxes = `its box is ${spell(cut)}, and the model's ${spell(model)}`;
  return [
    { code: 'nothing-cut', ...worded(say`A mesh to {subtract} misses the model: ${boxes}. Save both in one frame.`) },
  ];
}

/** A part to subtract cuts only its own object, so each object gets all the cutters. */
async function withCuts(model: IndexedMesh, cutters: IndexedMesh[], task: Task): Promise<IndexedMesh> {
  const own = partRanges(model).map(({ triangles, name, subtract, object }, i) => ({
    ...model.parts?.[i],
    ...{ name, triangles, subtract, object },
  }));
  const cuts = [...new Set(own.map(({ object }) => object))].flatMap((object) =>
    cutters.map((mesh) => ({ mesh, object })),
  );
  const meshes = [model, ...cuts.map(({ mesh }) => mesh)].map((mesh) => ({ mesh: { ...mesh, space: undefined } }));
  const { positions, indices, colors, uvs, materials } = await joinNamedMeshes(meshes, task);
  const added = cuts.map(({ mesh, object }) => ({
    name: 'cut',
    triangles: mesh.indices.length / 3,
    subtract: true,
    object,
  }));
  const warnings = [model, ...cutters].flatMap((mesh) => mesh.warnings ?? []);
  return {
    ...model,
    positions,
    indices,
    colors,
    uvs,
    materials,
    normals: undefined,
    parts: [...own, ...added],
    warnings,
  };
}
