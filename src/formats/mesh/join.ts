import { withoutUndefined } from '../../core/objects.js';
import { compose } from '../../core/affine.js';
import { quote, VoxelError } from '../../core/error.js';
import { checkTriangleCount } from '../../core/limits.js';
import { Task } from '../../core/task.js';
import type { Progress, Warning } from '../../core/types.js';
import { MILLIMETERS, millimetresIn } from '../../core/units.js';
import { say, worded, wordingOf } from '../../core/wording.js';
import type { Host } from '../../io/host.js';
import type { MeshSource } from '../../io/source.js';
import type { IndexedMesh, Material, MeshPart } from '../../mesh/mesh.js';
import { partRanges } from '../../mesh/parts.js';
import { type LoadOptions, type NamedMesh, readNamedMesh } from './load.js';
import { flatten, place } from './scene.js';

/** Reading takes this much of the progress, and joining the rest. */
const READING = 0.95;

/** Reads each source, and makes one mesh with a part for each. */
export async function joinSources(sources: MeshSource[], options: LoadOptions, host: Host): Promise<IndexedMesh> {
  const task = new Task('load', options);
  const meshes: NamedMesh[] = [];
  let triangles = 0;
  for (const [i, source] of sources.entries()) {
    const onProgress = ({ fraction }: Progress) => task.report((READING * (i + fraction)) / sources.length);
    meshes.push(await readNamedMesh(source, { ...options, onProgress }, host));
    checkTriangleCount((triangles += meshes[i].mesh.indices.length / 3));
  }
  const joined = await joinNamedMeshes(meshes, task);
  task.report(1);
  return joined;
}

/** The same for meshes that have been read. The result has the unit, up axis and patient axes of the first. */
export async function joinNamedMeshes(named: NamedMesh[], task: Task): Promise<IndexedMesh> {
  const meshes = named.map(({ mesh }) => mesh);
  const names = named.map(partName);
  const [first] = meshes;
  // A mesh that names no unit or axes is taken as it stands.
  const unit = meshes.find((mesh) => mesh.unit)?.unit;
  const space = meshes.find((mesh) => mesh.space)?.space;
  const list: Material[] = [];
  const children = meshes.map((mesh, i) => {
    const scale = unit && mesh.unit && mesh.unit !== unit ? millimetersIn(mesh.unit) / millimetersIn(unit) : 1;
    const turn = mesh.space && mesh.space !== space ? -1 : 1;
    const group = { name: names[i], mesh: { ...mesh, material: addMaterials(list, mesh) }, children: [] };
    return place(group, compose(undefined, undefined, [turn * scale, turn * scale, scale]));
  });
  const { positions, indices, colors, uvs, ofTriangle } = await flatten({ name: 'the meshes', children }, task);

  const warnings = named.flatMap(warningsOf);
  const shareBounds = meshes.every((mesh) => `${mesh.bounds}` === `${first.bounds}` && mesh.unit === first.unit);
  return withoutUndefined({
    positions,
    indices,
    colors,
    uvs,
    materials: ofTriangle && { list, ofTriangle, linear: meshes.some((mesh) => mesh.materials?.linear) },
    parts: joinParts(meshes, names),
    bounds: shareBounds ? first.bounds : undefined,
    up: first.up,
    unit: first.unit,
    space,
    warnings: warnings.length > 0 ? warnings : undefined,
  });
}

/** Its file's name without the extension. Words such as "the data" stand for a file that has no name. */
function partName({ mesh: { parts }, name }: NamedMesh, index: number): string {
  const stem = name && !/^the (data|blob|\w+: URL)$/.test(name) && name.replace(/(?<=.)\.\w+(\.gz)?$/i, '');
  return stem || (parts?.length === 1 && parts[0].name) || `part ${index + 1}`;
}

function warningsOf({ mesh, name }: NamedMesh): Warning[] {
  return (mesh.warnings ?? []).map((warning) =>
    name ? { code: warning.code, ...worded(say`${name}: ${wordingOf(warning)}`) } : warning,
  );
}

function millimetersIn(unit: string): number {
  const length = millimetresIn(unit);
  if (length) return length;
  const known = [...MILLIMETERS.keys()].join(', ');
  throw new VoxelError('bad-mesh', `the meshes' units differ, and ${quote(unit)} is not one of ${known}`);
}

/** Appends a mesh's materials to `list`, and gives their new places: one for the whole mesh, or one for each triangle. */
function addMaterials(list: Material[], { materials, uvs }: IndexedMesh): number | Int32Array | undefined {
  if (!materials?.list.length) return undefined;
  const start = list.length;
  // Without coordinates a texture does not count, and the joined mesh may have some.
  for (const material of materials.list) list.push(uvs ? material : { color: material.color });
  const moved = (at: number) => (materials.list[at] ? start + at : -1);
  return materials.ofTriangle ? Int32Array.from(materials.ofTriangle).map(moved) : start;
}

/** One part for each mesh. One with `subtract` parts keeps those, and its objects, so that each cuts what it did. */
function joinParts(meshes: IndexedMesh[], names: string[]): MeshPart[] {
  const cuts = (mesh: IndexedMesh) => mesh.parts?.some(({ subtract }) => subtract);
  if (!meshes.some(cuts)) return meshes.map(({ indices }, i) => ({ name: names[i], triangles: indices.length / 3 }));
  const parts: MeshPart[] = [];
  const objects = new Map<string, number>();
  for (const [i, mesh] of meshes.entries()) {
    for (const part of partRanges(cuts(mesh) ? mesh : { ...mesh, parts: undefined })) {
      const key = `${i} ${part.object}`;
      const object = objects.get(key) ?? objects.size;
      objects.set(key, object);
      const { triangles, subtract } = part;
      const last = parts.at(-1);
      if (subtract) parts.push({ name: part.name, triangles, subtract, object });
      else if (last?.object === object && !last.subtract) last.triangles += triangles;
      else parts.push({ name: names[i], triangles, object });
    }
  }
  return parts;
}
