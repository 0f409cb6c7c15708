// The checks of a mesh's materials and parts, which most meshes lack.
import type { Vec3 } from '../core/types.js';
import { badMesh, expect, isList } from './check-shape.js';
import type { Materials, Mesh, MeshPart, Texture } from './mesh.js';

/** For a mesh that has passed `checkShape`. */
export function checkLists({ positions, indices, materials, parts }: Mesh): void {
  const triangles = (indices ? indices.length : positions.length / 3) / 3;
  if (materials) checkMaterials(materials, triangles);
  if (parts) checkParts(parts, triangles);
}

const isObject = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value);
const isCount = (value: unknown) => Number.isInteger(value) && (value as number) >= 0;

function checkParts(parts: MeshPart[], triangles: number): void {
  expect(Array.isArray(parts), 'parts', 'an array', parts);
  let sum = 0;
  for (const [i, part] of parts.entries()) {
    expect(isObject(part), `parts[${i}]`, 'an object with a name and triangles', part);
    const { name, subtract = false, object = 0 } = part;
    expect(typeof name === 'string', `parts[${i}].name`, 'a string', name);
    expect(isCount(part.triangles), `parts[${i}].triangles`, 'a whole number', part.triangles);
    expect(typeof subtract === 'boolean', `parts[${i}].subtract`, 'true or false', subtract);
    expect(isCount(object), `parts[${i}].object`, 'a whole number', object);
    sum += part.triangles;
  }
  if (sum !== triangles) throw badMesh(`the parts count ${sum} triangles, and the mesh has ${triangles}`);
  if (parts.every((part) => part.subtract || part.triangles === 0)) {
    throw badMesh('every part is subtracted, so there is nothing to cut them from');
  }
}

function checkMaterials({ list, ofTriangle }: Materials, triangles: number): void {
  expect(Array.isArray(list), 'materials.list', 'an array', list);
  if (ofTriangle && ofTriangle.length !== triangles) {
    throw badMesh(`materials.ofTriangle has ${ofTriangle.length} entries for ${triangles} triangles`);
  }
  for (const [i, material] of list.entries()) {
    if (material === null || material === undefined) continue;
    const name = `materials.list[${i}]`;
    expect(isObject(material), name, 'an object such as { color: [1, 0, 0] }', material);
    const { color, texture, alphaCutoff = 0 } = material;
    const isColor = isList(color) && (color as Vec3).length >= 3 && (color as Vec3).every(Number.isFinite);
    expect(isColor || (color ?? null) === null, `${name}.color`, 'three numbers from 0 to 1', color);
    expect(Number.isFinite(alphaCutoff), `${name}.alphaCutoff`, 'a number from 0 to 1', alphaCutoff);
    if (texture) checkTexture(texture, `${name}.texture`);
  }
}

function checkTexture(texture: Texture, name: string): void {
  expect(isObject(texture), name, 'an object with width, height and data', texture);
  const { width, height, data } = texture;
  const hasPixels = isCount(width) && isCount(height) && width * height > 0;
  expect(hasPixels, `${name}'s width and height`, 'whole numbers over 0', [width, height]);
  const bytes = width * height * 4;
  const isRgba = isList(data) && data.length === bytes && (data.BYTES_PER_ELEMENT ?? 1) === 1;
  expect(isRgba, `${name}.data`, `${bytes} bytes, r g b a for each pixel`, data);
  for (const axis of ['wrapU', 'wrapV'] as const) {
    const wrap = texture[axis] ?? 'repeat';
    expect(['repeat', 'clamp', 'mirror'].includes(wrap), `${name}.${axis}`, 'repeat, clamp or mirror', wrap);
  }
}
