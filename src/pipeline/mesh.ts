// The last stage: from voxels to triangles.
import type { Task } from '../core/task.js';
import type { Triangles } from '../core/types.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import { smoothField, type FieldMeshOptions } from '../meshing/smooth-field.js';
import { smoothValues } from '../meshing/smooth-values.js';
import { emptyBitsFor, solidFrom, solidOf, voxelsOver } from '../meshing/solid.js';
import type { Source } from '../meshing/sources.js';
import { locatesSurface, onGrid, toleranceOn, toMesh, type MeshStyle } from '../meshing/to-mesh.js';
import { hasOperations, type SurfaceHints } from '../ops/operations.js';
import type { Spans } from '../solid/spans.js';
import { collectField, streamField, type FieldStream } from '../volume/field-stream.js';
import { Field } from '../volume/field.js';
import { arrayLike, type NumberArray } from '../volume/number-types.js';
import { Volume } from '../volume/volume.js';
import { placeMesh } from '../voxelize/place.js';
import { warning } from '../voxelize/warnings.js';
import { isMesh, type Job } from './job.js';
import { MESHING_BAND, operate, withSharedProgress } from './operate.js';
import type { NumberStream } from './sample.js';

/** A mesh, and the voxels that it was made of. */
export interface Meshed {
  mesh: IndexedMesh;
  solid: Volume;
}

/** What the making of a mesh's distances tells of its solid: its faces, in voxels, and the voxels of its thin parts. */
interface Heard {
  faces?: Triangles;
  thin?: Spans;
}

export async function meshed(given: Job, style: MeshStyle): Promise<Meshed> {
  const { input, options } = given;
  // A thickness has the shape of the solid that it is measured in.
  if (options.field === 'thickness') return meshed({ ...given, options: { ...options, field: undefined } }, style);
  // Surface voxels have no distance field, so they are smoothed as bits.
  const fromDistances =
    isMesh(input) && style === 'smooth' && !options.surface && (options.field ?? 'distance') === 'distance';
  const heard: Heard = {};
  const onSolid = (faces: Triangles, thin?: Spans) => void Object.assign(heard, { faces, thin });
  const asDistances = { ...options, field: 'distance', band: MESHING_BAND, onSolid } as const;
  const { job, task } = withSharedProgress(fromDistances ? { ...given, options: asDistances } : given);
  const { tolerance, threshold } = options;
  if (input instanceof Field && threshold !== undefined) {
    const solid = (await operate({ ...job, input: await voxelsOver(input, threshold, task) }, false, task)) as Volume;
    const hasGreys = style === 'smooth' && input.kind !== 'label' && !options.offset;
    if (!hasGreys) return { mesh: await toMesh(solid, { style, tolerance }, task), solid };
    const mesh = await smoothValues(solid, input, threshold, task, { tolerance: toleranceOn(solid, options) });
    task.report(1);
    return { mesh: onGrid(mesh, solid), solid };
  }

  const voxels = await operate(job, false, task);
  if (voxels instanceof Volume) return { mesh: await toMesh(voxels, { style, tolerance }, task), solid: voxels };
  const { kind } = voxels.header;
  if (style === 'smooth' && locatesSurface(kind)) return meshStream(voxels, job, heard, task);
  const isAsGiven = input instanceof Field && !hasOperations(options);
  const labels = kind !== 'label' ? undefined : isAsGiven ? input : await collectField(voxels);
  const solid = labels ? await solidOf({ ...labels, ...streamField(labels) }, task) : await solidOf(voxels, task);
  return { mesh: await toMesh(labels ?? solid, { style, tolerance }, task), solid };
}

/** The field is never held whole. */
async function meshStream(
  field: NumberStream & SurfaceHints,
  { input, options }: Job,
  heard: Heard,
  task: Task,
): Promise<Meshed> {
  const { header } = field;
  const cutters: Source[] = [];
  for (const cutter of field.cutters ?? []) {
    const { mesh, grid } = await placeMesh(cutter, { like: header }, task);
    cutters.push({ mesh, origin: grid.origin, voxelSize: grid.voxelSize, level: 0 });
  }
  const { offset = 0, hollow } = options;
  const sourcesOf = (mesh: Triangles) =>
    (hollow ? [offset, offset - hollow] : [offset]).map((level): Source => ({
      mesh,
      origin: [0, 0, 0],
      voxelSize: [1, 1, 1],
      level,
    }));
  const wantsColor = isMesh(input) && options.color;
  const colorAt = wantsColor
    ? await (await import('../meshing/source-colors.js')).colorsOf(input, options, task)
    : undefined;
  const settings: FieldMeshOptions = {
    tolerance: toleranceOn(header, options),
    colorAt,
    isAllOnSources: isMesh(input) && !offset,
    skin: () => heard.thin?.has.bind(heard.thin),
  };
  if (isMesh(input) && header.kind === 'distance')
    settings.sources = () => [...(heard.faces ? sourcesOf(heard.faces) : []), ...cutters];
  else if (cutters.length > 0) settings.sources = () => cutters;
  const bits = emptyBitsFor(header);
  const mesh = await (field.sides
    ? meshWall(field.sides, hollow ?? 0, settings, task)
    : smoothField(field, task, { ...settings, solid: bits }));
  const solid = await (field.sides ? solidOf(field, task) : solidFrom(bits, field, task));
  if (wantsColor && !colorAt) solid.warnings.push(warning('no-color'));
  task.report(1);
  return { mesh: onGrid(mesh, header), solid };
}

/** The outer side of a wall, and the inner side turned to face the cavity. */
async function meshWall(sides: FieldStream[], wall: number, given: FieldMeshOptions, task: Task): Promise<IndexedMesh> {
  // Each is simplified without the other, so neither may come near the middle.
  const settings = { ...given, tolerance: Math.min(given.tolerance ?? 0, wall / 4) };
  const [outer, inner] = [await smoothField(sides[0], task, settings), await smoothField(sides[1], task, settings)];
  const joined = <T extends NumberArray>(first: T, second: T) => {
    const both = arrayLike(first, first.length + second.length) as T;
    both.set(first);
    both.set(second, first.length);
    return both;
  };
  const reversed = inner.indices.reverse().map((vertex) => vertex + outer.positions.length / 3);
  return {
    positions: joined(outer.positions, inner.positions),
    indices: joined(outer.indices, reversed),
    ...(outer.colors && inner.colors && { colors: joined(outer.colors, inner.colors) }),
  };
}
