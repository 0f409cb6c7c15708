// The kernels that helper threads can run, by the names that their callers give to `ThreadTeam` or `offThread`.
import type { Kernel, KernelName } from '../core/threads/kernel.js';

export const KERNELS: Record<KernelName, () => Promise<Kernel<never, never, unknown>>> = {
  strip: async () => (await import('../cpu/strip-kernel.js')).stripKernel,
  crossings: async () => (await import('../geometry/crossings.js')).crossingsKernel,
  votes: async () => (await import('../solid/open/own-rays.js')).votesKernel,
  sweep: async () => (await import('../solid/open/vote.js')).sweepKernel,
  survey: async () => (await import('../solid/survey.js')).surveyKernel,
  trim: async () => (await import('../solid/surface/trimmer.js')).trimKernel,
  corrections: async () => (await import('../solid/winding/corrections.js')).correctionsKernel,
  paint: async () => (await import('../color/paint-kernel.js')).paintKernel,
  image: async () => (await import('../formats/mesh/kernels.js')).imageKernel,
  step: async () => (await import('../formats/step/tessellate.js')).stepKernel,
  polygon: async () => (await import('../formats/mesh/kernels.js')).polygonKernel,
  background: async () => (await import('../fields/whole.js')).backgroundKernel,
  distance: async () => (await import('../fields/distance-meter.js')).distanceKernel,
  fraction: async () => (await import('../fields/cell-meter.js')).fractionKernel,
  lines: async () => (await import('../fields/line-meter.js')).linesKernel,
  changes: async () => (await import('../fields/changes.js')).changesKernel,
  withinDistance: async () => (await import('../ops/within-distance.js')).withinDistanceKernel,
  rectangles: async () => (await import('../meshing/rectangles.js')).rectanglesKernel,
  simplify: async () => (await import('../meshing/simplify.js')).simplifyKernel,
  glb: async () => (await import('../formats/gltf/pack.js')).glbKernel,
};
