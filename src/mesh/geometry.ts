import { VoxelError } from '../core/error.js';
import { checkTriangleCount } from '../core/limits.js';
import type { Mesh } from './mesh.js';
import { toSrgb } from '../core/srgb.js';

/** A three.js BufferGeometry, typed without three.js. */
export interface Geometry {
  isBufferGeometry: true;
  attributes: object;
  index: { array: ArrayLike<number> } | null;
  drawRange: { start: number; count: number };
}

interface Attribute {
  array?: ArrayLike<number>;
  count: number;
  itemSize: number;
  isInterleavedBufferAttribute?: boolean;
  getX(index: number): number;
  getY(index: number): number;
  getZ(index: number): number;
}

/** The triangles that three.js would draw. `uvName` is the attribute with texture coordinates, if those are wanted. */
export function fromGeometry({ attributes, index, drawRange }: Geometry, withColor: boolean, uvName = ''): Mesh {
  const { position, color, [uvName]: uv } = attributes as Record<string, Attribute | undefined>;
  if (!position?.array || position.itemSize < 3) {
    throw new VoxelError('bad-mesh', 'the BufferGeometry has no position attribute with x, y and z');
  }
  const vertices = verticesIn(position);
  const corners = index ? index.array.length : vertices;
  const start = Math.min(drawRange.start, corners);
  // Corners that make no whole triangle are not drawn.
  const triangles = Math.floor(Math.min(Math.max(0, drawRange.count), corners - start) / 3);
  const end = start + 3 * triangles;
  checkTriangleCount(triangles);

  const mesh: Mesh = { positions: valuesOf(position, 3, vertices) };
  const drawn = (_: number, i: number) => index?.array[start + i] ?? start + i;
  if (end - start < corners) mesh.indices = new Uint32Array(end - start).map(drawn);
  else if (index) mesh.indices = index.array as Mesh['indices'];
  // three.js holds vertex colours in linear light.
  if (withColor && color?.count === position.count)
    mesh.colors = new Float32Array(valuesOf(color, 3, vertices)).map(toSrgb);
  if (uv?.count === position.count) mesh.uvs = new Float32Array(valuesOf(uv, 2, vertices));
  return mesh;
}

/** A buffer that is filled as it goes may end in spare vertices that are not finite. Those do not count. */
function verticesIn(position: Attribute): number {
  let count = Math.floor(position.count);
  while (count > 0 && !Number.isFinite(position.getX(count - 1))) count--;
  return count;
}

/** The first `width` numbers of each of the first `count` items. */
function valuesOf(attribute: Attribute, width: 2 | 3, count: number): Float32Array | Float64Array {
  const { array, itemSize, isInterleavedBufferAttribute } = attribute;
  if (array instanceof Float32Array && itemSize === width && !isInterleavedBufferAttribute)
    return array.length === count * width ? array : array.subarray(0, count * width);
  // The getters undo interleaving, normalized integers and half floats.
  const values = new (array instanceof Float32Array ? Float32Array : Float64Array)(count * width);
  for (let i = 0; i < count; i++) {
    values[i * width] = attribute.getX(i);
    values[i * width + 1] = attribute.getY(i);
    if (width === 3) values[i * 3 + 2] = attribute.getZ(i);
  }
  return values;
}
