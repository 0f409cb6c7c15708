// The GPU renderer. It reads its pixels back, so that a picture outlives the context and never holds up the page.
import type { Task } from '../../src/core/task.js';
import { inPicture } from '../../src/preview/camera.js';
import { occlusionTaps } from '../../src/preview/lighting.js';
import type { RenderPlan } from '../../src/preview/render-plan.js';
import { clamp, perAxis } from '../../src/core/vector.js';
import type { RgbaImage } from '../../src/core/types.js';
import { resetState } from '../gl/context.js';
import { watchErrors } from '../gl/errors.js';
import { finish } from '../gl/fences.js';
import type { Drawable } from './drawable.js';
import { SHADE_SHADERS } from './shaders.js';
import { type Area, Target } from './target.js';

/** Making a pixel of its samples costs about as much as this many fragments of the engine. */
const SHADING_COST = 8;

/** It throws `gpu-failed` if the context is lost, runs out of memory, or refuses a shader or a picture this large. */
export async function renderDrawable(
  gl: WebGL2RenderingContext,
  drawable: Drawable,
  plan: RenderPlan,
  task: Task,
): Promise<RgbaImage> {
  const [width, height] = plan.size.map((side) => side / plan.samples);
  const uniforms = { ...plan, axes: plan.axes.flat(), steps: plan.steps.flat() };
  const checkErrors = watchErrors(gl);
  // The targets are made for each picture, so that forty scenes of forty sizes keep none.
  const target = new Target(gl, task);
  const pixels = gl.createBuffer();
  try {
    const found = target.attach(gl.RG32UI, plan.size, plan.showsMesh);
    await drawable.draw(target, uniforms, areaOf(plan, 1));
    target.attach(gl.RGBA8, [width, height]);
    const shading = { ...uniforms, found, taps: occlusionTaps(plan) };
    await target.fill(SHADE_SHADERS, shading, areaOf(plan, plan.samples), SHADING_COST);
    target.on(() => {
      gl.bindBuffer(gl.PIXEL_PACK_BUFFER, pixels);
      gl.bufferData(gl.PIXEL_PACK_BUFFER, width * height * 4, gl.STREAM_READ);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, 0);
    });

    await finish(gl);
    const data = new Uint8ClampedArray(width * height * 4);
    gl.bindBuffer(gl.PIXEL_PACK_BUFFER, pixels);
    gl.getBufferSubData(gl.PIXEL_PACK_BUFFER, 0, data);
    checkErrors();
    return { width, height, data };
  } finally {
    resetState(gl);
    target.dispose();
    gl.deleteBuffer(pixels);
  }
}

/** Keeps drawing to the box of the voxels, since software pays as much for an empty sample as for a short ray. */
function areaOf(plan: RenderPlan, scale: number): Area {
  const { showsMesh, low, high, size } = plan;
  const corners = Array.from({ length: 8 }, (_, i) =>
    inPicture(
      plan,
      perAxis((a) => ((i >> a) & 1 ? high : low)[a]),
    ),
  );
  return size.flatMap((side, k) => {
    const places = showsMesh ? [0, side] : corners.map((corner) => clamp(corner[k], 0, side));
    return [Math.floor(Math.min(...places) / scale), Math.ceil(Math.max(...places) / scale)];
  }) as Area;
}
