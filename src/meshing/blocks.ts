import type { Task } from '../core/task.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { Volume } from '../volume/volume.js';
import { isMirrored, positionArrayFor, writeColor, writePosition } from './output.js';
import { findRectangles, PLANE_AXES, RECTANGLE_WORDS } from './rectangles.js';

/** The two triangles of a rectangle whose corners are numbered u + 2v, wound from u to v, and the other way. */
const FORWARD = [0, 1, 3, 0, 3, 2];
const BACKWARD = [0, 3, 1, 0, 2, 3];

/** The voxels' outer faces. Each rectangle has four vertices of its own, so that its colour and normal are flat. */
export async function blocksMesh(volume: Volume, task: Task): Promise<IndexedMesh> {
  const rectangles = await findRectangles(volume, task);
  const count = rectangles.length / RECTANGLE_WORDS;
  const positions = new (positionArrayFor(volume))(12 * count);
  const indices = new Uint32Array(6 * count);
  const colors = volume.colors && new Float32Array(12 * count);
  const mirrored = isMirrored(volume);
  const point = new Float64Array(3);
  let rectangle = 0;
  for (const words of rectangles.drain()) {
    for (let at = 0; at < words.length; at += RECTANGLE_WORDS, rectangle++) {
      const axis = words[at] >>> 17;
      const facesUp = ((words[at] >>> 16) & 1) === 1;
      const [u, v] = PLANE_AXES[axis];
      point[axis] = (words[at] & 0xffff) + (facesUp ? 0.5 : -0.5);
      for (let corner = 0; corner < 4; corner++) {
        point[u] = (words[at + 1] & 0xffff) + (corner & 1) * (words[at + 2] & 0xffff) - 0.5;
        point[v] = (words[at + 1] >>> 16) + (corner >> 1) * (words[at + 2] >>> 16) - 0.5;
        writePosition(volume.affine, point[0], point[1], point[2], positions, 12 * rectangle + 3 * corner);
        if (colors) writeColor(words[at + 3], colors, 12 * rectangle + 3 * corner);
      }
      const forwardFacesUp = (v === (u + 1) % 3) !== mirrored;
      const corners = facesUp === forwardFacesUp ? FORWARD : BACKWARD;
      for (let i = 0; i < 6; i++) indices[6 * rectangle + i] = 4 * rectangle + corners[i];
    }
    await task.pause();
  }
  return { positions, indices, ...(colors && { colors }), blockGrid: [...volume.affine] };
}
