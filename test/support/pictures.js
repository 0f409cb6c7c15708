// Draws with either renderer of the preview, and measures the pictures.
import { HOME_CAMERA, prepareModel, renderModel, Scene, Task } from './preview.source.js';

export const viewOf = ({ camera, ...view } = {}) => ({
  mode: 'voxels',
  width: 96,
  height: 80,
  ...view,
  camera: { ...HOME_CAMERA, ...camera },
});

export function pixelsOf(bitmap) {
  const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', { willReadFrequently: true });
  context.drawImage(bitmap, 0, 0);
  return context.getImageData(0, 0, bitmap.width, bitmap.height);
}

/** Runs `work` with some of WebGL2's methods replaced. Each replacement gets the real one first. */
export async function withGl(replacements, work) {
  const { prototype } = WebGL2RenderingContext;
  const real = Object.fromEntries(Object.keys(replacements).map((name) => [name, prototype[name]]));
  for (const [name, replace] of Object.entries(replacements)) {
    prototype[name] = function (...args) {
      return replace.call(this, real[name].bind(this), ...args);
    };
  }
  try {
    return await work();
  } finally {
    Object.assign(prototype, real);
  }
}

/** A scene's picture, which must not have come from the CPU renderer. */
export async function onGpu(scene, view) {
  let read = false;
  const getBufferSubData = (real, ...args) => ((read = true), real(...args));
  const bitmap = await withGl({ getBufferSubData }, () => scene.draw(view));
  if (!read) throw new Error('the picture was not drawn on WebGL2');
  return pixelsOf(bitmap);
}

export async function onCpu(volume, view, mesh) {
  const task = new Task('load');
  const { data, width } = await renderModel(await prepareModel(volume, task, mesh), view, Infinity, task);
  return pixelsOf(await createImageBitmap(new ImageData(data, width)));
}

/** One picture, from a scene that is thrown away. */
export async function picture(volume, view, mesh) {
  const scene = new Scene(volume, mesh);
  try {
    return view.mode === 'slice' ? pixelsOf(await scene.draw(view)) : await onGpu(scene, view);
  } finally {
    scene.dispose();
  }
}

export const pixelAt = ({ data, width }, x, y) => [...data.subarray((y * width + x) * 4, (y * width + x + 1) * 4)];

/** The [x, y] of the pixels whose r, g, b and a pass `test`. */
export function pixelsWhere(image, test) {
  const { data, width } = image;
  const found = [];
  for (let i = 0; i < data.length / 4; i++) {
    if (test(data[i * 4], data[i * 4 + 1], data[i * 4 + 2], data[i * 4 + 3])) found.push([i % width, (i / width) | 0]);
  }
  return found;
}

export const covered = (image) => pixelsWhere(image, (r, g, b, a) => a > 127);

/** The box of some pixels, as [left, top, right, bottom]. */
export const boxOf = (pixels) =>
  [Math.min, Math.max].flatMap((pick) =>
    [0, 1].map((k) => pixels.reduce((most, at) => pick(most, at[k]), pixels[0][k])),
  );

/** The pixels that differ by more than `tolerance` in some channel, as a share of those that the first covers. */
export function difference(one, other, tolerance = 4) {
  const differing = new Set();
  for (let i = 0; i < one.data.length; i++)
    if (Math.abs(one.data[i] - other.data[i]) > tolerance) differing.add(i >> 2);
  return differing.size / covered(one).length;
}
