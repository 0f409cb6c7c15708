import type { VolumeDetail, VoxelViewElement } from 'voxel-view';
import type { Plan } from './plan.js';

/** What the picture shows, and the download holds. */
export type Result = Omit<VolumeDetail, 'preview'>;

/** `voxelSize` for `voxel-size`. */
const propertyOf = (attribute: string) => attribute.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

/** Has the tag carry out plans. */
export class Picture {
  readonly #view: VoxelViewElement;
  /** The properties that the tag was last given. */
  #given: string[] = [];
  #latest?: Result;
  #hasFailed = false;

  constructor(view: VoxelViewElement) {
    this.#view = view;
    view.addEventListener('volume', ({ detail }) => ([this.#latest, this.#hasFailed] = [detail, false]));
    view.addEventListener('error', () => (this.#hasFailed = true));
  }

  async show({ model: { sources }, attributes, attached }: Plan): Promise<Result> {
    const properties = Object.entries({ ...attributes, ...attached }).map(([name, value]) => [propertyOf(name), value]);
    this.#give({ mesh: sources.length > 1 ? sources : sources[0], ...Object.fromEntries(properties) });
    // What failed may work now, as when the network is back.
    if (this.#hasFailed) this.#view.refresh();
    this.#hasFailed = false;
    await this.#view.finished();
    return this.#latest as Result;
  }

  /** Takes away a picture that no longer shows the plan. */
  clear(): void {
    this.#give({});
  }

  #give(properties: object): void {
    Object.assign(this.#view, Object.fromEntries(this.#given.map((name) => [name, null])), properties);
    this.#given = Object.keys(properties);
  }
}
