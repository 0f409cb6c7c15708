// Turns one object's mesh into groups of a scene: its solid, and what is cut out of it.
import type { Task } from '../../core/task.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { setByCorner } from '../mesh/corners.js';
import type { Group, GroupMesh } from '../mesh/scene.js';
import { findInwardBodies, tripleProduct } from './inward.js';
import type { ModelObject } from './model.js';
import type { PaletteTables } from './palette.js';
import type { TriangleVolume } from './slicer.js';

/** What a triangle belongs to. A negative volume has its own number from `FIRST_NEGATIVE` on. */
const [SOLID, UNPRINTED, INWARD, FIRST_NEGATIVE] = [0, 1, 2, 3];
const STEP = 1 << 16;

export interface ObjectSettings {
  name: string;
  /** Whether all of it is a slicer's negative part. */
  negative: boolean;
  volumes: TriangleVolume[];
  palette?: PaletteTables;
}

export async function groupsOf(object: ModelObject, settings: ObjectSettings, task: Task): Promise<Group[]> {
  const { name, negative, volumes, palette } = settings;
  // Views will do, since the scene is copied into one mesh.
  const positions = object.coordinates.items.subarray(0, object.coordinates.length);
  const indices = object.indices.items.subarray(0, object.indices.length);
  const rows = object.colorRows.items.subarray(0, object.colorRows.length);
  const parts: Group['part'][] = [{ name, subtract: negative }, undefined, { name, inward: true }];
  const partOf = new Uint32Array(indices.length / 3);
  for (const volume of volumes) {
    if (volume.role === 'unprinted') partOf.fill(UNPRINTED, volume.from, volume.to);
    if (volume.role !== 'negative') continue;
    partOf.fill(parts.length, volume.from, volume.to);
    parts.push({ name: volume.name || `negative volume ${parts.length - FIRST_NEGATIVE + 1}`, subtract: true });
  }
  const isInward = negative ? undefined : await findInwardBodies({ positions, indices }, task);
  const counts = new Uint32Array(parts.length);
  await task.inSteps(partOf.length, STEP, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      if (partOf[triangle] === SOLID && isInward?.(indices[triangle * 3])) partOf[triangle] = INWARD;
      counts[partOf[triangle]]++;
    }
  });

  const groups: Group[] = [];
  for (const [number, part] of parts.entries()) {
    if (!part || counts[number] === 0) continue;
    const isOwn = (_: number, corner: number) => partOf[Math.floor(corner / 3)] === number;
    const isWhole = counts[number] === partOf.length;
    const mesh = { positions, indices: isWhole ? indices : indices.filter(isOwn) };
    const painted = palette ? await paint(mesh, isWhole ? rows : rows.filter(isOwn), palette, task) : mesh;
    groups.push({ name: object.name, part, mesh: painted, children: [] });
    await task.pause();
  }
  return groups;
}

/** A slicer turns over each part of a project that is inside out, and prints it. An object with no `volumes` is one part. */
export async function turnPartsOutward(object: ModelObject, volumes: TriangleVolume[], task: Task): Promise<void> {
  const [positions, indices] = [object.coordinates.items, object.indices.items];
  const triangles = object.indices.length / 3;
  const byCorner = object.colorRows.length > 0 ? [indices, object.colorRows.items] : [indices];
  for (const { from, to } of volumes.length > 0 ? volumes : [{ from: 0, to: triangles }]) {
    const eachTriangle = (visit: (corner: number) => void) =>
      task.inSteps(Math.min(to, triangles) - from, STEP, (first, end) => {
        for (let triangle = from + first; triangle < from + end; triangle++) visit(3 * triangle);
      });
    let volume = 0;
    await eachTriangle((i) => {
      volume += tripleProduct(positions, 3 * indices[3 * from], 3 * indices[i], 3 * indices[i + 1], 3 * indices[i + 2]);
    });
    if (!(volume < 0)) continue;
    await eachTriangle((i) => {
      for (const list of byCorner) [list[i + 1], list[i + 2]] = [list[i + 2], list[i + 1]];
    });
  }
}

/** `rows` has each corner's row in the palette, or −1. */
async function paint(mesh: IndexedMesh, rows: Int32Array, palette: PaletteTables, task: Task): Promise<GroupMesh> {
  const materialOf = (row: number) => (row < 0 ? -1 : palette.materials[row]);
  if (rows.some((row) => row >= 0 && !palette.textured[row])) {
    mesh = await setByCorner(mesh, 'colors', palette.colors, rows, task);
  }
  if (!rows.some((row) => materialOf(row) >= 0)) return mesh;
  const material = new Int32Array(rows.length / 3).map((_, triangle) => materialOf(rows[triangle * 3]));
  return { ...(await setByCorner(mesh, 'uvs', palette.uvs, rows, task)), material };
}
