// A rough forecast of the time that the host takes over a pass, however fast the GPU is. It decides no voxel.
import { forecastOf } from '../../src/cpu/forecast.js';
import type { EngineRule, Work } from '../../src/grid/engine.js';
import { highest, lowest } from '../../src/grid/extremes.js';
import { VOXEL_STEPS } from '../../src/grid/lattice-units.js';
import { sideOf } from '../../src/grid/window.js';
import { SMALL } from './sort.js';

/**
 * In nanoseconds: to set a pass up and wait for its fences, to upload and sort a triangle, to cut a voxel's length of a
 * large one into strips, and to read a voxel back. They were timed beside the CPU's forecast, with the draws left out.
 */
const COSTS = { pass: 5e6, triangle: 45, length: 10, voxel: 0.5 };
/** A vote sorts and cuts along all three axes, and once more to count each line's crossings. */
const VOTE_SWEEPS = 4;
const SAMPLES = 256;

/** How many ms the host's share would take beyond the CPU engine's whole pass. Below 0, the GPU has time to gain. */
export function hostExcess(rule: EngineRule, work: Work): number {
  const { lattice, window } = work;
  const { points, indices } = lattice;
  const triangles = indices.length / 3;
  const samples = Math.min(SAMPLES, triangles);
  let length = 0;
  for (let sample = 0; sample < samples; sample++) {
    // Steps of the golden ratio keep the sample out of step with any pattern in the mesh's order.
    const first = 3 * Math.floor(((sample * 0.6180339887) % 1) * triangles);
    const [a, b, c] = [0, 1, 2].map((corner) => 3 * indices[first + corner]);
    const sides = [0, 1, 2].map((axis) => highest(points, a, b, c, axis) - lowest(points, a, b, c, axis));
    if (Math.max(...sides) > SMALL) length += ((Math.max(...sides) / VOXEL_STEPS) * triangles) / samples;
  }
  const mesh = (rule === 'vote' ? VOTE_SWEEPS : 1) * (COSTS.triangle * triangles + COSTS.length * length);
  const voxels = sideOf(window, 0) * sideOf(window, 1) * sideOf(window, 2);
  const { drawing, paging } = forecastOf(rule, work);
  return (COSTS.pass + mesh + COSTS.voxel * voxels) / 1e6 - drawing - paging;
}
