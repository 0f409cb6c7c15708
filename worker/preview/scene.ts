import type { IndexedMesh } from '../../src/mesh/mesh.js';
import { steadyFrame } from '../../src/preview/frame.js';
import { type PreviewModel, prepareModel } from '../../src/preview/model.js';
import type { Setting } from '../../src/preview/numbers.js';
import { planRender } from '../../src/preview/render-plan.js';
import { addShadow } from '../../src/preview/shadow.js';
import type { View } from '../../src/preview/view.js';
import { VoxelError } from '../../src/core/error.js';
import { Task } from '../../src/core/task.js';
import type { RgbaImage, Vec3 } from '../../src/core/types.js';
import type { Field } from '../../src/volume/field.js';
import type { Volume } from '../../src/volume/volume.js';
import { getContext, isSoftware } from '../gl/context.js';
import { watchErrors } from '../gl/errors.js';
import { linkPrograms } from '../gl/programs.js';
import type { Drawable } from './drawable.js';
import { renderDrawable } from './render.js';
import { SHADE_SHADERS, VOXEL_SHADERS } from './shaders.js';
import { uploadVoxels } from './gpu-voxels.js';

/** The most samples that a picture may take to have four a pixel: where each is a ray marched in software, and elsewhere. */
const SOFTWARE_RAYS = 2 ** 21;
const MOST_SAMPLES = 2 ** 24;
const PROGRAMS = [VOXEL_SHADERS, SHADE_SHADERS];

/** A volume, and the mesh that it came from, ready to be drawn from any side. */
export class Scene {
  readonly #task = new Task('voxelize');
  readonly #prepare: () => Promise<PreviewModel>;
  #preparing?: Promise<PreviewModel>;
  #model?: PreviewModel;
  /** The context that the drawables belong to. */
  #gl?: WebGL2RenderingContext;
  #drawables: { voxels?: Promise<Drawable>; mesh?: Promise<Drawable> } = {};
  /** How many pictures the GPU is at. */
  #drawing = 0;
  #disposed = false;

  /**
   * `previous` is the scene that this one replaces; its framing is kept if the model has barely changed.
   * `field` is shown too, if `volume` holds its voxels.
   */
  constructor(volume: Volume, mesh?: IndexedMesh, previous?: Scene, field?: Field, setting: Setting = {}) {
    const last = previous && previous.#model?.frame;
    this.#prepare = async () => {
      let model = await prepareModel(volume, this.#task, mesh, setting.stance);
      if (last) model.frame = steadyFrame(last, model.frame, model.stance);
      if (field || setting.like || model.stance.isPatient) {
        const { withNumbers } = await import('../../src/preview/numbers.js');
        model = await withNumbers(model, field, setting, this.#task);
      }
      return (this.#model = model);
    };
  }

  model(): Promise<PreviewModel> {
    return (this.#preparing ??= this.#prepare());
  }

  async draw(view: View): Promise<ImageBitmap> {
    const model = await this.model();
    const image = (await this.#renderOnGpu(model, view)) ?? (await renderOnCpu(model, view, this.#task));
    if (view.mark) (await import('../../src/preview/mark.js')).markVoxel(image, model, view, view.mark);
    return createImageBitmap(new ImageData(image.data as ImageDataArray, image.width, image.height));
  }

  /** The voxel at a point of a picture that was drawn, in device pixels from its top left corner. */
  async pick(view: View, x: number, y: number): Promise<Vec3 | undefined> {
    const { pickVoxel } = await import('../../src/preview/pick.js');
    return this.#model && pickVoxel(this.#model, view, x, y);
  }

  /** Frees what lies on the GPU, once the pictures under way have arrived. */
  dispose(): void {
    this.#disposed = true;
    if (this.#drawing > 0) return;
    for (const drawable of Object.values(this.#drawables))
      drawable.then((done) => done.dispose()).catch(() => undefined);
    this.#drawables = {};
  }

  async #renderOnGpu(model: PreviewModel, view: View): Promise<RgbaImage | undefined> {
    // A flat slice is one look-up a pixel, which is not worth an upload. The GPU has only the outer voxels' colours.
    const needsCpu = view.mode === 'slice' || (view.mode === 'voxels' && view.slice && model.cutColor);
    const gl = needsCpu ? undefined : getContext();
    if (!gl) return undefined;
    if (gl !== this.#gl) [this.#gl, this.#drawables] = [gl, {}];
    const fits = 2 * Math.max(view.width, view.height) <= gl.getParameter(gl.MAX_TEXTURE_SIZE);
    const plan = planRender(model, view, fits ? mostSamples(view, isSoftware(gl)) : 0);
    const task = this.#task;
    this.#drawing++;
    try {
      const mesh = plan.showsMesh && (await model.shadedMesh?.());
      await linkPrograms(gl, PROGRAMS);
      const drawable = await (mesh
        ? (this.#drawables.mesh ??= uploaded(gl, async () =>
            (await import('./gpu-mesh.js')).uploadMesh(gl, mesh, model.volume, task),
          ))
        : (this.#drawables.voxels ??= uploaded(gl, () => uploadVoxels(gl, model, task))));
      const image = await renderDrawable(gl, drawable, plan, task);
      await addShadow(image, model, plan, view, task);
      return image;
    } catch (error) {
      // Whatever the GPU cannot draw, the CPU does. twgl trips over the nulls that a lost context answers with.
      if (gl.isContextLost() || (error instanceof VoxelError && error.code === 'gpu-failed')) return undefined;
      throw error;
    } finally {
      this.#drawing--;
      if (this.#disposed) this.dispose();
    }
  }
}

/** Has the driver link what the first picture needs. If it cannot, drawing will find out. */
export function warmUpPreview(): void {
  const gl = getContext();
  if (gl) linkPrograms(gl, PROGRAMS).catch(() => undefined);
}

const mostSamples = ({ mode }: View, inSoftware: boolean) =>
  inSoftware && mode === 'voxels' ? SOFTWARE_RAYS : MOST_SAMPLES;

async function renderOnCpu(model: PreviewModel, view: View, task: Task): Promise<RgbaImage> {
  return (await import('../../src/preview/render.js')).renderModel(model, view, mostSamples(view, true), task);
}

/** What `upload` put on the GPU, unless that had no room for it. */
async function uploaded(gl: WebGL2RenderingContext, upload: () => Promise<Drawable>): Promise<Drawable> {
  const checkErrors = watchErrors(gl);
  const drawable = await upload();
  try {
    checkErrors();
  } catch (error) {
    drawable.dispose();
    throw error;
  }
  return drawable;
}
