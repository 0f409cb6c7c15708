// A mesh on the GPU: one interleaved vertex buffer, and one index buffer with a range for each material.
import { hasColor } from '../../src/color/surface.js';
import type { IndexedMesh } from '../../src/mesh/mesh.js';
import { cross, perAxis } from '../../src/core/vector.js';
import type { Task } from '../../src/core/task.js';
import type { Volume } from '../../src/volume/volume.js';
import { linkPrograms, type Shaders, useProgram } from '../gl/programs.js';
import type { Drawable } from './drawable.js';
import fragment from './mesh.glsl';
import vertex from './mesh.vert.glsl';
import { head } from './shaders.js';
import { createBaseTexture, isSameTexture } from './textures.js';

/** An attribute's values, if the mesh has them, and how many a vertex has. Its place in the list is its location. */
type Attribute = [values: ArrayLike<number> | undefined, width: number];

const MESH_SHADERS: Shaders = { name: 'mesh picture', vertex, fragment: head + fragment };

const STEP = 1 << 16;
const COLOR_LOCATION = 2;
/** What a triangle costs beside its samples, in fragments. It also keeps a draw under Firefox's 30 million indices. */
const TRIANGLE_COST = 8;
const AREA_SAMPLES = 1024;

export async function uploadMesh(
  gl: WebGL2RenderingContext,
  mesh: IndexedMesh,
  volume: Volume,
  task: Task,
): Promise<Drawable> {
  await linkPrograms(gl, [MESH_SHADERS]);
  const { positions, normals, colors, uvs, materials } = mesh;
  const attributes: Attribute[] = [positions, normals, colors, uvs].map((values) => [values, values === uvs ? 2 : 3]);
  const { vertices, stride, extent } = await interleave(attributes, mesh, volume, task);
  const { indices, ends } = await groupByMaterial(mesh, task);

  const vertexArray = gl.createVertexArray();
  gl.bindVertexArray(vertexArray);
  const buffers = [gl.ARRAY_BUFFER, gl.ELEMENT_ARRAY_BUFFER].map((target, i) => {
    const buffer = gl.createBuffer();
    gl.bindBuffer(target, buffer);
    gl.bufferData(target, i ? indices : vertices, gl.STATIC_DRAW);
    return buffer;
  });
  let offset = 0;
  for (const [location, [values, width]] of attributes.entries()) {
    if (!values) continue;
    gl.enableVertexAttribArray(location);
    gl.vertexAttribPointer(location, width, gl.FLOAT, false, stride * 4, offset * 4);
    offset += width;
  }
  gl.bindVertexArray(null);

  const groups = [undefined, ...(materials?.list ?? [])];
  const images = groups
    .map((material) => uvs && material?.texture)
    .map((image, _, all) => image && all.find((other) => isSameTexture(image, other)));
  const textures = new Map([...new Set(images)].map((image) => [image, createBaseTexture(gl, image)]));
  const painted = hasColor(mesh);
  const meanArea = meanAreaOf(indices, vertices, stride);

  return {
    async draw(target, uniforms) {
      const { corner, voxel, plain, size } = uniforms;
      const depthRange = 2 * Math.hypot(...perAxis((a) => (extent[a] + Math.abs(corner[a])) * voxel[a]));
      const shared = { ...uniforms, depthRange, gamma: materials?.linear ? 2.2 : 1 };
      const unpainted = perAxis((k) => (painted ? 1 : ((plain >> (16 - 8 * k)) & 255) / 255));
      // On average a triangle shows half of its area, and none more than the whole picture.
      const cost = TRIANGLE_COST + Math.min(size[0] * size[1], (meanArea * Math.max(...voxel) ** 2) / 2);
      for (const [group, end] of ends.entries()) {
        const own = { baseColor: groups[group]?.color ?? unpainted, baseTexture: textures.get(images[group]) };
        for (let first = ends[group - 1] ?? 0; first < end;) {
          const triangles = Math.min((end - first) / 3, Math.ceil(target.pacer.stride / cost));
          target.on(() => {
            useProgram(gl, MESH_SHADERS, { ...shared, ...own });
            gl.enable(gl.DEPTH_TEST);
            gl.bindVertexArray(vertexArray);
            gl.vertexAttrib3f(COLOR_LOCATION, 1, 1, 1);
            gl.drawElements(gl.TRIANGLES, 3 * triangles, gl.UNSIGNED_INT, first * 4);
          });
          await target.pacer.sent(triangles * cost);
          first += 3 * triangles;
        }
      }
    },
    dispose() {
      gl.deleteVertexArray(vertexArray);
      for (const buffer of buffers) gl.deleteBuffer(buffer);
      for (const texture of textures.values()) gl.deleteTexture(texture);
    },
  };
}

/** Positions go into voxel coordinates, which float32 holds even where the mesh's own run to millions. */
async function interleave(attributes: Attribute[], { positions }: IndexedMesh, volume: Volume, task: Task) {
  const stride = attributes.reduce((sum, [values, width]) => sum + (values ? width : 0), 0);
  const vertices = new Float32Array((positions.length / 3) * stride);
  const extent = [0, 0, 0];
  await task.inSteps(positions.length / 3, STEP, (from, to) => {
    let offset = 0;
    for (const [values, width] of attributes) {
      for (let k = 0; values && k < width; k++, offset++) {
        const [zero, unit] = offset < 3 ? [volume.origin[k], volume.voxelSize[k]] : [0, 1];
        for (let i = from; i < to; i++) vertices[i * stride + offset] = (values[i * width + k] - zero) / unit;
        for (let i = from; offset < 3 && i < to; i++)
          extent[k] = Math.max(extent[k], Math.abs(vertices[i * stride + k]));
      }
    }
  });
  return { vertices, stride, extent };
}

/** In voxel faces, judged by a sample of the triangles. */
function meanAreaOf(indices: Uint32Array, vertices: Float32Array, stride: number): number {
  const step = 3 * Math.ceil(indices.length / 3 / AREA_SAMPLES);
  let sum = 0;
  for (let at = 0; at < indices.length; at += step) {
    const edge = (corner: number) =>
      perAxis((a) => vertices[indices[at + corner] * stride + a] - vertices[indices[at] * stride + a]);
    sum += Math.hypot(...cross(edge(1), edge(2))) / 2;
  }
  return sum / Math.ceil(indices.length / step) || 0;
}

/** A counting sort. Group 0 is the triangles without a material; `ends` says where each group's indices end. */
async function groupByMaterial({ indices, materials }: IndexedMesh, task: Task) {
  const { list = [], ofTriangle } = { ...materials };
  if (!ofTriangle) return { indices, ends: list.length ? [0, indices.length] : [indices.length] };
  const groupOf = (triangle: number) => (list[ofTriangle[triangle]] ? ofTriangle[triangle] + 1 : 0);
  const ends = new Array<number>(list.length + 2).fill(0);
  await task.inSteps(ofTriangle.length, STEP, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) ends[groupOf(triangle) + 1] += 3;
  });
  for (let group = 1; group < ends.length; group++) ends[group] += ends[group - 1];
  const sorted = new Uint32Array(indices.length);
  await task.inSteps(ofTriangle.length, STEP, (from, to) => {
    for (let i = from * 3; i < to * 3; i++) sorted[ends[groupOf(Math.floor(i / 3))]++] = indices[i];
  });
  return { indices: sorted, ends };
}
