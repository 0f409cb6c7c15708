// The last stage: from voxels to triangles.
import type { Task } from '../core/task.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Source } from '../meshing/sharp/source.js';
import { smoothField, type FieldMeshOptions } from '../meshing/smooth-field.js';
import { smoothValues } from '../meshing/smooth-values.js';
import { recordSolid, solidOf, voxelsOver } from '../meshing/solid.js';
import { locatesSurface, onGrid, toleranceOn, toMesh, type MeshStyle } from '../meshing/to-mesh.js';
import { hasOperations, type SurfaceHints } from '../ops/operations.js';
import { collectField, streamField, type FieldStream } from '../volume/field-stream.js';
import { Field } from '../volume/field.js';
import { arrayLike, type NumberArray } from '../volume/number-types.js';
import { Volume } from '../volume/volume.js';
import type { GridHeader } from '../volume/voxel-grid.js';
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

export async function meshed(given: Job, style: MeshStyle): Promise<Meshed> {
  const { input, options } = given;
  // A thickness has the shape of the solid that it is measured in.
  if (options.field === 'thickness') return meshed({ ...given, options: { ...options, field: undefined } }, style);
  // Surface voxels have no distance field, so they are smoothed as bits.
  const fromDistances =
    isMesh(input) && style === 'smooth' && !options.surface && (options.field ?? 'distance') === 'distance';
  const { job, task } = withSharedProgress(
    fromDistances ? { ...given, options: { ...options, field: 'distance', band: MESHING_BAND } } : given,
  );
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
  if (style === 'smooth' && locatesSurface(kind)) return meshStream(voxels, job, task);
  const isAsGiven = input instanceof Field && !hasOperations(options);
  const labels = kind !== 'label' ? undefined : isAsGiven ? input : await collectField(voxels);
  const solid = labels ? await solidOf({ ...labels, ...streamField(labels) }, task) : await solidOf(voxels, task);
  return { mesh: await toMesh(labels ?? solid, { style, tolerance }, task), solid };
}

/** The field is never held whole. */
async function meshStream(field: NumberStream & SurfaceHints, { input, options }: Job, task: Task): Promise<Meshed> {
  const { header } = field;
  const isOfMesh = isMesh(input) && header.kind === 'distance';
  const levels = [options.offset ?? 0, ...(options.hollow ? [(options.offset ?? 0) - options.hollow] : [])];
  const sources = isOfMesh
    ? await placeSources(
        levels.map((level) => ({ mesh: input, level })),
        header,
        options,
        task,
      )
    : [];
  for (const cutter of field.cutters ?? []) {
    const { mesh, grid } = await placeMesh(cutter, { like: header }, task);
    sources.push({ mesh, origin: grid.origin, level: 0 });
  }
  const wantsColor = isMesh(input) && options.color;
  const colorAt = wantsColor
    ? await (await import('../meshing/source-colors.js')).colorsOf(input, options, task)
    : undefined;
  const settings = { tolerance: toleranceOn(header, options), sources, colorAt };
  const recording = recordSolid(field, task);
  const mesh = await (field.sides
    ? meshWall(field.sides, settings, task)
    : smoothField(recording.stream, task, settings));
  const solid = await (field.sides ? solidOf(field, task) : recording.solid());
  if (wantsColor && !colorAt) solid.warnings.push(warning('no-color'));
  task.report(1);
  return { mesh: onGrid(mesh, header), solid };
}

/** The outer side of a wall, and the inner side turned to face the cavity. */
async function meshWall(sides: FieldStream[], settings: FieldMeshOptions, task: Task): Promise<IndexedMesh> {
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

/** Brings the meshes that a field was measured to into the axes of its grid. */
async function placeSources(
  sources: { mesh: IndexedMesh; level: number }[],
  header: GridHeader,
  { like, space }: Job['options'],
  task: Task,
) {
  const placed: Source[] = [];
  for (const { mesh, level } of sources) {
    const same = placed[sources.findIndex((other) => other.mesh === mesh)];
    const own = same ? undefined : await placeMesh(mesh, { like: header, space: like ? space : header.space }, task);
    placed.push(own ? { mesh: own.mesh, origin: own.grid.origin, level } : { ...same, level });
  }
  return placed;
}
