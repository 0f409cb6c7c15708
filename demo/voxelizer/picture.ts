import type { VolumeDetail, VoxelViewElement } from 'voxel-view';
import type { Plan } from './plan.js';

/** What the picture shows, and the download holds. */
export type Result = Omit<VolumeDetail, 'preview'>;

/** Text goes to the tag as the snippet has it. The visitor's files have no URL, and so are properties. */
interface Given {
  attributes: Plan['attributes'];
  properties: object;
}

/** `blockTable` for `block-table`. */
const propertyOf = (attribute: string) => attribute.replace(/-(\w)/g, (_, letter: string) => letter.toUpperCase());

/** Has the tag carry out plans. */
export class Picture {
  readonly #view: VoxelViewElement;
  #given: Given = { attributes: {}, properties: {} };
  #latest?: Result;
  #hasFailed = false;

  constructor(view: VoxelViewElement) {
    this.#view = view;
    view.addEventListener('volume', ({ detail }) => ([this.#latest, this.#hasFailed] = [detail, false]));
    view.addEventListener('error', () => (this.#hasFailed = true));
  }

  async show({ model: { sources }, attributes, attached }: Plan): Promise<Result> {
    const files = Object.entries(attached).map(([attribute, file]) => [propertyOf(attribute), file]);
    const mesh = sources.length > 1 ? sources : sources[0];
    this.#give({ attributes, properties: { mesh, ...Object.fromEntries(files) } });
    // What failed may work now, as when the network is back.
    if (this.#hasFailed) this.#view.refresh();
    this.#hasFailed = false;
    await this.#view.finished();
    return this.#latest as Result;
  }

  /** Takes away a picture that no longer shows the plan. */
  clear(): void {
    this.#give({ attributes: {}, properties: {} });
  }

  /** The tag takes changes that are made together as one. */
  #give(given: Given): void {
    const view = this.#view;
    for (const name of Object.keys(this.#given.attributes)) view.removeAttribute(name);
    for (const name of Object.keys(this.#given.properties)) Object.assign(view, { [name]: null });
    for (const [name, text] of Object.entries(given.attributes)) view.setAttribute(name, text);
    Object.assign(view, given.properties);
    this.#given = given;
  }
}
