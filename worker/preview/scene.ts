import type { IndexedMesh } from '../../src/mesh/mesh.js';
import { steadyFrame } from '../../src/preview/frame.js';
import { type Model, prepareModel } from '../../src/preview/model.js';
import { pickVoxel, renderModel, SOFTWARE_SAMPLES } from '../../src/preview/render.js';
import type { View } from '../../src/preview/view.js';
import { Task } from '../../src/task.js';
import type { Vec3 } from '../../src/types.js';
import type { Volume } from '../../src/volume/volume.js';

/** A volume, and the mesh that it came from, ready to be drawn from any side. */
export class Scene {
  readonly #prepare: () => Promise<Model>;
  #preparing?: Promise<Model>;
  #model?: Model;

  /** `previous` is the scene that this one replaces; its framing is kept if the model has barely changed. */
  constructor(volume: Volume, mesh?: IndexedMesh, previous?: Scene) {
    const last = previous && previous.#model?.frame;
    this.#prepare = async () => {
      const model = await prepareModel(volume, new Task('voxelize'), mesh);
      if (last) model.frame = steadyFrame(last, model.frame);
      return (this.#model = model);
    };
  }

  async draw(view: View): Promise<ImageBitmap> {
    const model = await (this.#preparing ??= this.#prepare());
    const { data, width, height } = await renderModel(model, view, SOFTWARE_SAMPLES, new Task('voxelize'));
    return createImageBitmap(new ImageData(data as Uint8ClampedArray<ArrayBuffer>, width, height));
  }

  /** The voxel at a point of a picture that was drawn, in device pixels from its top left corner. */
  pick(view: View, x: number, y: number): Vec3 | undefined {
    return this.#model && pickVoxel(this.#model, view, x, y);
  }

  dispose(): void {
    this.#model = this.#preparing = undefined;
  }
}
