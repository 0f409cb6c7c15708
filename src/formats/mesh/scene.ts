// glTF and 3MF place meshes through nested groups. This flattens such a scene into one mesh.
import { VoxelError } from '../../core/error.js';
import { checkTriangleCount, MAX_TRIANGLES } from '../../core/limits.js';
import type { IndexedMesh, MeshPart } from '../../mesh/mesh.js';
import type { Task } from '../../core/task.js';
import { type Affine, IDENTITY, isIdentity, mirrors, multiply, transformPoints } from '../../core/affine.js';
import { takeVertices } from './corners.js';
import { badFile, badIndex } from '../../io/errors.js';

export interface Group {
  /** For messages. */
  name: string;
  mesh?: GroupMesh;
  children: Placement[];
  /** If present, each copy of the group starts a part, which runs up to the next group that does. */
  part?: Pick<Run, 'name' | 'subtract' | 'inward'>;
}

export interface GroupMesh extends Pick<IndexedMesh, 'positions' | 'colors' | 'uvs'> {
  indices: Uint32Array | Uint16Array;
  /** Its place in the list of materials, or that of each triangle. */
  material?: number | Int32Array;
}

export interface Placement {
  group: Group;
  copies: number;
  transform(copy: number): Affine;
  /** Whether the transforms of the groups above are ignored. */
  inWorld?: boolean;
}

const identity = () => IDENTITY;

export const place = (group: Group, transform = IDENTITY): Placement => ({
  group,
  copies: 1,
  transform: transform === IDENTITY ? identity : () => transform,
});

/** A part as placed. Its object is the child of the root that it came from. */
export interface Run extends MeshPart {
  object: number;
  /** Whether it is a closed body that faces inward. */
  inward?: boolean;
}

/** The parts of a flattened scene. Objects are told apart only where that matters, which is where one is cut. */
export function partsOf(runs: Run[]): MeshPart[] {
  const byObject = runs.some(({ subtract }) => subtract) && runs.some(({ object }) => object !== runs[0].object);
  return runs.map(({ name, triangles, subtract, object }) => ({
    name,
    triangles,
    ...(subtract && { subtract }),
    ...(byObject && { object }),
  }));
}

interface Whole extends IndexedMesh {
  /** Each triangle's material, if any mesh has one. */
  ofTriangle?: Int32Array;
  runs: Run[];
}

/** What a group amounts to with all below it. */
interface Size {
  triangles: number;
  vertices: number;
  placements: number;
}

/** Limits the time, which triangles alone do not where groups nest deeply. */
const MAX_PLACEMENTS = 4 * MAX_TRIANGLES;
/** Numbers copied between two pauses. A multiple of 3. */
const STEP = 3 << 16;
/** A group takes about as long as this many numbers. */
const GROUP_WORK = 256;

/** All the triangles under `root`. */
export async function flatten(root: Group, task: Task): Promise<Whole> {
  const sizes = await measure(root, task);
  const { triangles, vertices, placements } = sizes.get(root) as Size;
  checkTriangleCount(triangles);
  if (placements > MAX_PLACEMENTS) {
    throw new VoxelError(
      'too-large',
      `its scene has ${placements} placements, over the limit of 200 million; flatten it`,
    );
  }

  await task.pause();
  const groups = [...sizes.keys()];
  const meshes = groups.map(({ mesh }) => mesh).filter((mesh) => mesh !== undefined);
  const unmoved = ({ copies, transform }: Placement) => copies === 1 && isIdentity(transform(0));
  const isFloat32 =
    meshes.every(({ positions }) => positions instanceof Float32Array) &&
    groups.every(({ children }) => children.every(unmoved));
  const whole: Whole = {
    positions: new (isFloat32 ? Float32Array : Float64Array)(vertices * 3),
    indices: new Uint32Array(triangles * 3),
    runs: [],
  };
  if (meshes.some(({ colors }) => colors)) whole.colors = new Float32Array(vertices * 3).fill(1);
  if (meshes.some(({ uvs }) => uvs)) whole.uvs = new Float32Array(vertices * 2);
  if (meshes.some(({ material }) => material !== undefined)) whole.ofTriangle = new Int32Array(triangles);

  let [vertex, corner, work, object] = [0, 0, 0, -1];
  for (const walk = new SceneWalk(root); walk.next();) {
    const { mesh, part } = walk.group;
    if (walk.depth === 1) object++;
    if (part) whole.runs.push({ name: part.name, triangles: 0, subtract: part.subtract, inward: part.inward, object });
    work += GROUP_WORK;
    // A scale of 0 is how scenes hide a thing. It draws nothing, and must not stretch the grid.
    if (mesh && !collapses(walk.transform)) {
      const length = Math.max(mesh.positions.length, mesh.indices.length);
      for (let from = 0; from < length; from += STEP) {
        if (from > 0) await task.pause();
        append(whole, mesh, walk.transform, vertex, corner, from);
      }
      work += length;
      vertex += mesh.positions.length / 3;
      corner += mesh.indices.length;
      const run = whole.runs.at(-1);
      if (run) run.triangles += mesh.indices.length / 3;
    }
    if (work < STEP) continue;
    work = 0;
    await task.pause();
  }
  await task.pause();
  return corner < whole.indices.length ? trimmed(whole, vertex, corner) : { ...whole, runs: runsOf(whole) };
}

const runsOf = ({ runs }: Whole) => runs.filter((run) => run.triangles > 0);

/** Without the room that was left over. */
function trimmed(whole: Whole, vertices: number, corners: number): Whole {
  return {
    positions: whole.positions.subarray(0, 3 * vertices),
    indices: whole.indices.subarray(0, corners),
    colors: whole.colors?.subarray(0, 3 * vertices),
    uvs: whole.uvs?.subarray(0, 2 * vertices),
    ofTriangle: whole.ofTriangle?.subarray(0, corners / 3),
    runs: runsOf(whole),
  };
}

/** Whether a transform leaves no triangle an area: it maps space to a point or a line. */
function collapses(m: Affine): boolean {
  for (let u = 0; u < 9; u += 3) {
    const v = (u + 3) % 9;
    for (let a = 0; a < 3; a++) if (m[u + a] * m[v + ((a + 1) % 3)] !== m[u + ((a + 1) % 3)] * m[v + a]) return false;
  }
  return true;
}

/**
 * Sizes each group once, so that a few bytes that stand for billions of copies are refused at once. It checks and trims
 * the meshes on the way, and drops what holds no triangle. Scenes may nest deeper than the call stack.
 */
async function measure(root: Group, task: Task): Promise<Map<Group, Size | undefined>> {
  /** A group that has been entered, and not yet left, has no size. */
  const sizes = new Map<Group, Size | undefined>();
  const stack = [root];
  let work = 0;
  for (let group = stack.pop(); group; group = stack.pop()) {
    if (sizes.get(group)) continue;
    if (!sizes.has(group)) {
      sizes.set(group, undefined);
      stack.push(group);
      for (const { group: child } of group.children) {
        if (sizes.has(child) && !sizes.get(child)) throw badFile(`${child.name} contains itself`);
        stack.push(child);
      }
      continue;
    }
    if (group.mesh) {
      const { positions, indices } = group.mesh;
      for (let from = 0; from < indices.length; from += STEP) {
        if (from > 0) await task.pause();
        checkIndices(group.name, group.mesh, from);
      }
      // Many meshes may each use a little of one long list of vertices.
      if (positions.length > 3 * indices.length) group.mesh = await withUsedVertices(group.mesh, task);
      work += indices.length;
    }
    sizes.set(group, sizeOf(group, sizes));
    if ((work += GROUP_WORK) < STEP) continue;
    work = 0;
    await task.pause();
  }
  return sizes;
}

/** Its children have their sizes. */
function sizeOf(group: Group, sizes: Map<Group, Size | undefined>): Size {
  const { mesh } = group;
  const size = {
    triangles: (mesh?.indices.length ?? 0) / 3,
    vertices: (mesh?.positions.length ?? 0) / 3,
    placements: 1,
  };
  const holdsTriangles = (child: Placement) => child.copies && sizes.get(child.group)?.triangles;
  if (!group.children.every(holdsTriangles)) group.children = group.children.filter(holdsTriangles);
  for (const { group: child, copies } of group.children) {
    const each = sizes.get(child) as Size;
    size.triangles += copies * each.triangles;
    size.vertices += copies * each.vertices;
    size.placements += copies * each.placements;
  }
  return size;
}

/** One step of them. An index out of range would otherwise reach into the next mesh. */
function checkIndices(name: string, { positions, indices }: GroupMesh, from: number): void {
  const vertices = positions.length / 3;
  for (let i = from, to = Math.min(indices.length, from + STEP); i < to; i++) {
    if (indices[i] >= vertices) throw badIndex(`triangle ${Math.floor(i / 3)} of ${name}`, indices[i], vertices);
  }
}

async function withUsedVertices(mesh: GroupMesh, task: Task): Promise<GroupMesh> {
  const { indices } = mesh;
  return { ...(await takeVertices(mesh, indices, task)), indices: new Uint32Array(indices.length).map((_, i) => i) };
}

/** Visits each copy of each group below the root, parents first. */
class SceneWalk {
  /** The copy that is being visited, with its whole transform. The root's children have the depth 1. */
  group: Group;
  transform = IDENTITY;
  depth = 0;
  /** For the groups from the root down to that copy: which of their children and copies comes next. */
  readonly #path: { children: Placement[]; transform: Affine; child: number; copy: number }[] = [];

  constructor(root: Group) {
    this.group = root;
  }

  next(): boolean {
    const path = this.#path;
    const { children } = this.group;
    if (children.length > 0) path.push({ children, transform: this.transform, child: 0, copy: 0 });
    for (let parent = path.at(-1); parent; path.pop(), parent = path.at(-1)) {
      if (parent.child === parent.children.length) continue;
      const { group, copies, transform, inWorld } = parent.children[parent.child];
      this.group = group;
      this.transform = multiply(inWorld ? IDENTITY : parent.transform, transform(parent.copy));
      this.depth = path.length;
      if (++parent.copy === copies) {
        parent.copy = 0;
        parent.child++;
      }
      return true;
    }
    return false;
  }
}

/** Writes one step of `mesh` into `whole`, where it starts at the given vertex and corner. */
function append(whole: Whole, mesh: GroupMesh, m: Affine, vertex: number, corner: number, from: number): void {
  const { positions, indices, colors, uvs, material = -1 } = mesh;
  transformPoints(m, positions, whole.positions.subarray(vertex * 3), from, Math.min(positions.length, from + STEP));
  const second = mirrors(m) ? 2 : 1;
  for (let i = from, to = Math.min(indices.length, from + STEP); i < to; i += 3) {
    whole.indices[corner + i] = vertex + indices[i];
    whole.indices[corner + i + 1] = vertex + indices[i + second];
    whole.indices[corner + i + 2] = vertex + indices[i + 3 - second];
  }
  if (from > 0) return;
  if (colors) whole.colors?.set(colors, vertex * 3);
  if (uvs) whole.uvs?.set(uvs, vertex * 2);
  if (typeof material !== 'number') whole.ofTriangle?.set(material, corner / 3);
  else whole.ofTriangle?.fill(material, corner / 3, (corner + indices.length) / 3);
}
