// Makes one mesh of a three.js scene, from its description.
import { fromMatrix4 } from '../../core/affine.js';
import { withoutUndefined } from '../../core/objects.js';
import { toSrgb } from '../../core/srgb.js';
import type { Task } from '../../core/task.js';
import type { Vec3 } from '../../core/types.js';
import { checkMesh } from '../../mesh/check.js';
import type { IndexedMesh, Material, Wrap } from '../../mesh/mesh.js';
import type { MaterialDescription, ObjectDescription, SceneDescription } from '../../mesh/three-scene.js';
import { flatten, type Group, partsOf, place, type Placement } from './scene.js';

/** three.js's constants. */
const WRAPS: Record<number, Wrap> = { 1000: 'repeat', 1001: 'clamp', 1002: 'mirror' };
const NEAREST = 1003;

type Draw = { mesh: IndexedMesh; material?: MaterialDescription };

export async function flattenScene({ threeObjects }: SceneDescription, task: Task): Promise<IndexedMesh> {
  const list: Material[] = [];
  const root: Group = { name: 'the scene', children: [] };
  for (const [index, object] of threeObjects.entries()) {
    const name = String(object.name || `mesh ${index}`);
    const draws: Draw[] = [];
    for (const { mesh, material } of object.draws) {
      if ((mesh.indices ?? mesh.positions).length === 0) continue;
      const uvs = mesh.uvs && material?.map && transformUvs(mesh.uvs, material.map);
      draws.push({ mesh: await checkMesh({ ...mesh, uvs }, task), material });
    }
    const groupOf = (tint: ArrayLike<number> = [1, 1, 1], pose?: Float64Array): Group => {
      const children = draws.map(({ mesh, material }) => {
        const at = material && list.push(toMaterial(material, tint, Boolean(mesh.uvs))) - 1;
        return place({ name, mesh: { ...mesh, positions: pose ?? mesh.positions, material: at }, children: [] });
      });
      return { name, children };
    };
    const children = placeInstances(object, groupOf);
    root.children.push(place({ name, part: { name }, children }, fromMatrix4(object.world)));
  }
  const { runs, ofTriangle, ...mesh } = await flatten(root, task);
  const materials = ofTriangle && { list, ofTriangle, linear: true };
  return checkMesh(withoutUndefined({ ...mesh, materials, parts: partsOf(runs), up: 'y' }), task);
}

function placeInstances(
  { instances }: ObjectDescription,
  groupOf: (tint?: ArrayLike<number>, pose?: Float64Array) => Group,
): Placement[] {
  if (!instances) return [place(groupOf())];
  const { matrices, colors, poses } = instances;
  const copies = matrices.length / 16;
  const transform = (copy: number) => fromMatrix4(matrices.subarray(16 * copy, 16 * copy + 16));
  if (!colors && !poses) return [{ group: groupOf(), copies, transform }];
  return Array.from({ length: copies }, (_, copy) =>
    place(groupOf(colors?.subarray(3 * copy), poses?.[copy]), transform(copy)),
  );
}

function toMaterial(
  { color, alphaTest, map }: MaterialDescription,
  tint: ArrayLike<number>,
  hasUvs: boolean,
): Material {
  const material = { color: color.map((channel, i) => toSrgb(channel * tint[i])) as Vec3 };
  if (!map || !hasUvs) return material;
  const texture = {
    ...map.image,
    wrapU: WRAPS[map.wrapS],
    wrapV: WRAPS[map.wrapT],
    nearest: map.magFilter === NEAREST,
  };
  return { ...material, texture, alphaCutoff: alphaTest };
}

/** Applies a texture's 3 × 3 matrix. With `flipY`, v = 0 lies at the image's last row. */
function transformUvs(
  given: Float32Array,
  { matrix: m, flipY }: NonNullable<MaterialDescription['map']>,
): Float32Array {
  const uvs = new Float32Array(given.length);
  for (let i = 0; i < uvs.length; i += 2) {
    const v = m[1] * given[i] + m[4] * given[i + 1] + m[7];
    uvs[i] = m[0] * given[i] + m[3] * given[i + 1] + m[6];
    uvs[i + 1] = flipY ? 1 - v : v;
  }
  return uvs;
}
