// A STEP file as one mesh, with a part for each body. The library never pauses, so this runs on a helper thread.
import { quote, VoxelError, type VoxelErrorCode } from '../../core/error.js';
import { checkTriangleCount } from '../../core/limits.js';
import { toSrgb } from '../../core/srgb.js';
import type { Kernel } from '../../core/threads/kernel.js';
import type { Vec3, Warning } from '../../core/types.js';
import { MILLIMETERS } from '../../core/units.js';
import type { Fineness, OcctMesh, OcctNode } from '../../io/codecs/occt.js';
import { badFile, orBadFile } from '../../io/errors.js';
import type { IndexedMesh, Material, Materials } from '../../mesh/mesh.js';
import { readProducts, type Products } from './products.js';

export interface StepJob {
  bytes: Uint8Array;
  color: boolean;
  /** How far the triangles may lie from the surfaces: as a share of the box's mean side, or in the file's unit. */
  deflection: { share: number } | { length: number };
}

/** An error's code does not cross between threads, so a refusal is a result. */
export type StepResult = { mesh: IndexedMesh } | { code: VoxelErrorCode; message: string };

/** In radians. It keeps the volume of a ball or a ring within 0.3%, however small that is beside the whole model. */
const ANGULAR_DEFLECTION = 0.12;

/** What the library calls a shape that has no name. */
const NO_NAME = /^(SOLID|SHELL|FACE|COMPOUND|COMPSOLID|ASSEMBLY|Open CASCADE STEP translator.*|)$/;

export const stepKernel: Kernel<undefined, StepJob, StepResult> = async () => async (job) => {
  try {
    return { mesh: await tessellate(job) };
  } catch (error) {
    if (!(error instanceof VoxelError)) throw error;
    return { code: error.code, message: error.message };
  }
};

async function tessellate({ bytes, color, deflection }: StepJob): Promise<IndexedMesh> {
  const products = readProducts(bytes);
  const { unit, otherFiles } = products;
  const partFiles = otherFiles.filter((name) => /\.(ste?p|stpz?|p21)(\.gz)?$/i.test(name));
  if (partFiles.length > 0) throw partsElsewhere(partFiles);

  const millimeters = MILLIMETERS.get(unit) as number;
  const fineness: Fineness = {
    linearDeflectionType: 'share' in deflection ? 'bounding_box_ratio' : 'absolute_value',
    linearDeflection: 'share' in deflection ? deflection.share : deflection.length * millimeters,
    angularDeflection: ANGULAR_DEFLECTION,
  };
  const { startOcct } = await import('../../io/codecs/occt.js').catch((cause) => {
    const advice = 'check that its files are served, and in a bundle for Node, mark voxel-view as external';
    throw new VoxelError('load-failed', `the STEP reader could not be loaded; ${advice}`, { cause });
  });
  const read = await startOcct();
  // The library takes no byte order mark.
  const text = bytes.subarray(bytes[0] === 0xef ? 3 : 0);
  const { root, meshes, log } = await orBadFile('it is damaged, or too large to read', () => read(text, fineness));
  const complaint = log.map((line) => /ERR \w+ *: *([^*]+)/.exec(line)?.[1].trim()).find(Boolean);
  if (!root || !meshes) throw badFile(`it is damaged${complaint ? ` (${complaint})` : ''}; export it again`);

  const names = new Map(namesOf(root, meshes, products, ''));
  const bodies = meshes.map((mesh, i) => ({ ...mesh, name: names.get(i) || `body ${i + 1}` }));
  const shown = bodies.filter(({ index }) => index.array.length > 0);
  if (shown.length === 0) {
    if (otherFiles.length > 0) throw partsElsewhere(otherFiles);
    if (complaint) throw badFile(`it is damaged (${complaint}); export it again`);
    throw new VoxelError('bad-mesh', 'it has no solids or surfaces that can be read; export its bodies as solids');
  }
  return {
    ...joinBodies(shown, millimeters),
    parts: shown.map(({ name, index }) => ({ name, triangles: index.array.length / 3 })),
    materials: color ? materialsOf(shown) : undefined,
    up: 'z',
    unit,
    warnings: warningsOf(bodies, complaint),
  };
}

const partsElsewhere = (files: string[]) =>
  badFile(`it is an assembly whose parts lie in other files, ${quote(files)}; export it as one STEP file`);

/** Each mesh's number with its name: its own, that of its place in the assembly, or that of the nearest named node. */
function* namesOf(node: OcctNode, meshes: OcctMesh[], products: Products, above: string): Generator<[number, string]> {
  const nearest = NO_NAME.test(node.name) ? above : node.name;
  const bodies = products.bodies.get(nearest);
  const placed = bodies?.length === node.meshes.length ? bodies : [];
  for (const [i, number] of node.meshes.entries()) {
    yield [number, [meshes[number].name, placed[i] ?? ''].find((name) => !NO_NAME.test(name)) ?? nearest];
  }
  for (const child of node.children) yield* namesOf(child, meshes, products, nearest);
}

const cornersOf = (bodies: OcctMesh[]) => bodies.reduce((sum, { index }) => sum + index.array.length, 0);

function joinBodies(bodies: OcctMesh[], millimeters: number): IndexedMesh {
  checkTriangleCount(cornersOf(bodies) / 3);
  const positions = new Float64Array(bodies.reduce((sum, body) => sum + body.attributes.position.array.length, 0));
  const indices = new Uint32Array(cornersOf(bodies));
  let [number, corner] = [0, 0];
  for (const { attributes, index } of bodies) {
    for (const vertex of index.array) indices[corner++] = number / 3 + vertex;
    for (const length of attributes.position.array) positions[number++] = length / millimeters;
  }
  return { positions, indices };
}

/** A face's colour comes before its body's. */
function materialsOf(bodies: OcctMesh[]): Materials | undefined {
  const list: Material[] = [];
  const places = new Map<string, number>();
  const ofTriangle = new Int32Array(cornersOf(bodies) / 3).fill(-1);
  let start = 0;
  for (const body of bodies) {
    for (const face of body.brep_faces) {
      const linear = face.color ?? body.color;
      if (!linear) continue;
      const place = places.get(`${linear}`) ?? list.push({ color: linear.map(toSrgb) as Vec3 }) - 1;
      places.set(`${linear}`, place);
      ofTriangle.fill(place, start + face.first, start + face.last + 1);
    }
    start += body.index.array.length / 3;
  }
  return list.length > 0 ? { list, ofTriangle } : undefined;
}

function warningsOf(bodies: OcctMesh[], complaint?: string): Warning[] {
  const holed = bodies.filter((body) => body.brep_faces.some(({ first, last }) => last < first));
  const problems = [
    complaint && `it is damaged (${complaint}), and what could not be read is left out`,
    holed.length > 0 && `faces of ${quote(holed.map(({ name }) => name))} gave no triangles, and are left out`,
  ];
  return problems
    .filter(Boolean)
    .map((problem) => ({ code: 'left-out', message: `${problem}; if the model looks incomplete, export it again` }));
}
