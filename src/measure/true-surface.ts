// How much of a mesh is the surface of its solid. Lines along the grid's axes tell which share of each triangle ends an
// inside stretch, and the area is the triangles' own, times that share. So a triangle that nothing touches counts exactly.
import type { Task } from '../core/task.js';
import type { Axis, Box, Vec3, Triangles } from '../core/types.js';
import { LineCaster, triangleOf, type Line } from '../geometry/lines.js';
import { normalOf } from '../geometry/triangle.js';
import { across } from '../grid/window.js';
import { CENTRE, centreLines } from '../solid/faces.js';
import { NO_FACE, Stretches, type Body } from '../solid/stretches.js';

/** A line that grazes two faces cannot tell whether they touch. One of the axes meets every face more squarely than this. */
const SQUARELY = 0.5;
/** Lines along three axes cross a surface this often for each voxel's face of its area, on average over its directions. */
const CROSSINGS_PER_AREA = 1.5;
/** Triangles that no line meets are taken to be like those that this few do. */
const FEW = 2;
const STEP = 1 << 17;

/** In voxels, from the grid's corner. */
export interface TrueSurface {
  area: number;
  /** The box of the points that the lines found. */
  box: Box;
  /** Whether each face bounds the solid on just one side, so that nothing overlaps, touches or is missing. */
  isAllFaces: boolean;
}

export async function findTrueSurface(body: Body, dims: Vec3, task: Task): Promise<TrueSurface> {
  const { faces } = body;
  const { normals, areas } = await normalsAndAreas(faces, task);
  // For each triangle, the lines that meet it, and the ends of stretches on it. A sheet has two for each line.
  const [met, ends] = [0, 1].map(() => new Uint32Array(areas.length));
  const box: Box = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];
  const stretches = new Stretches(body);
  let [madeUp, isAllFaces] = [0, true];

  function widen(axis: Axis, index: number): void {
    box[axis] = Math.min(box[axis], index + CENTRE[axis]);
    box[axis + 3] = Math.max(box[axis + 3], index + CENTRE[axis]);
  }

  const caster = new LineCaster(faces);
  for (const axis of [0, 1, 2] as const) {
    const [u, v] = across(axis);
    const isSquare = (triangle: number) => Math.abs(normals[3 * triangle + axis]) >= SQUARELY;
    const follow = (line: Line, column: number, row: number) => {
      stretches.find(line, axis, column, row);
      isAllFaces &&= !stretches.isInsideOut;
      for (let i = 0; i < line.count; i++) if (isSquare(triangleOf(line.codes[i]))) met[triangleOf(line.codes[i])]++;
      for (let i = 0; i < 2 * stretches.count; i++) {
        const triangle = stretches.triangles[i];
        if (triangle === NO_FACE) madeUp++;
        else if (isSquare(triangle)) ends[triangle]++;
        if (Number.isFinite(stretches.ends[i])) widen(axis, stretches.ends[i]);
      }
      if (stretches.count === 0) return;
      widen(u, column);
      widen(v, row);
    };
    await caster.cast(centreLines(axis, [0, 0, 0, ...dims]), { visit: follow }, task);
  }

  let [area, unmet, metOnSmall, endsOnSmall] = [madeUp / CROSSINGS_PER_AREA, 0, 0, 0];
  await task.inSteps(areas.length, STEP, (from, to) => {
    for (let triangle = from; triangle < to; triangle++) {
      isAllFaces &&= ends[triangle] === met[triangle];
      if ((faces.bodies?.[triangle] ?? 0) & 1) {
        // A cutter may reach beyond the grid, where no line goes, so its area is counted.
        const linesPerArea = normals.subarray(3 * triangle, 3 * triangle + 3).reduce(addSquare, 0);
        area += ends[triangle] && ends[triangle] / linesPerArea;
      } else if (met[triangle] === 0) unmet += areas[triangle];
      else {
        area += (areas[triangle] * ends[triangle]) / met[triangle];
        if (met[triangle] > FEW) continue;
        metOnSmall += met[triangle];
        endsOnSmall += ends[triangle];
      }
    }
  });
  area += unmet * (metOnSmall > 0 ? endsOnSmall / metOnSmall : 1);
  return { area, box, isAllFaces: isAllFaces && madeUp === 0 };
}

const addSquare = (sum: number, cosine: number) => sum + (Math.abs(cosine) >= SQUARELY ? Math.abs(cosine) : 0);

async function normalsAndAreas({ positions, indices }: Triangles, task: Task) {
  const normals = new Float32Array(indices.length);
  const areas = new Float64Array(indices.length / 3);
  await task.inSteps(areas.length, 1 << 17, (from, to) => {
    for (let i = from; i < to; i++) areas[i] = normalOf(positions, indices, i, normals, 3 * i) / 2;
  });
  return { normals, areas };
}
