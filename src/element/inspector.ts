import { toFlag } from '../pipeline/options/text.js';
import type { FoundVoxel } from '../protocol/scene.js';
import type { Point } from './camera.js';
import { emit } from './events.js';
import type { Picture } from './picture.js';
import type { TagElement } from './attributes.js';

/** Finds the voxel that is picked, and in the slice of a field the one under the pointer. */
export class Inspector {
  picked?: FoundVoxel;
  hovered?: FoundVoxel;
  /** Whether the picture shows a field's values. */
  showsValues = false;
  readonly #host: TagElement;
  readonly #picture: Picture;
  /** Where the pointer is, in CSS pixels. */
  #pointer?: Point;
  #asking = false;
  /** How often it was cleared. An answer that was asked for before then is out of date. */
  #clearings = 0;

  constructor(host: TagElement, picture: Picture) {
    this.#host = host;
    this.#picture = picture;
  }

  async pick(point: Point): Promise<void> {
    const clearings = this.#clearings;
    const found = await this.#picture.find(point);
    // A finger cannot hover, so a tap shows a field's value even without `controls`.
    const marks = toFlag(this.#host.controls) || this.showsValues;
    if (marks && clearings === this.#clearings) this.#mark(found);
    if (found) emit(this.#host, 'voxelpick', { x: found.voxel[0], y: found.voxel[1], z: found.voxel[2] });
  }

  /** Asks the worker about one point at a time, and always ends on the latest. */
  async hover(point: Point | undefined): Promise<void> {
    this.#pointer = point;
    if (this.#asking || !this.showsValues) return;
    this.#asking = true;
    const found = point && (await this.#picture.find(point));
    this.hovered = this.showsValues ? found : undefined;
    this.#asking = false;
    this.#host.requestUpdate();
    if (this.#pointer !== point) await this.hover(this.#pointer);
  }

  clear(): void {
    this.#clearings++;
    this.hovered = undefined;
    this.#mark(undefined);
  }

  #mark(found: FoundVoxel | undefined): void {
    this.picked = found;
    this.#picture.mark = found?.voxel;
    this.#host.requestUpdate();
  }
}
