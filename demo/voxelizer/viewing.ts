import type { Vec3, VoxelViewElement } from 'voxel-view';
import type { State } from './state.js';

const NAMES = ['view', 'slice', 'camera'] as const;

type Attributes = Pick<State, (typeof NAMES)[number]>;

/** A slice such as `z 40`, as far through a grid of `dims` as it was through one of `before`. */
function carried(slice: string, before: Vec3, dims: Vec3): string {
  const [letter, index] = slice.split(' ');
  const axis = 'xyz'.indexOf(letter);
  return `${letter} ${Math.min(dims[axis] - 1, Math.floor(((Number(index) + 0.5) / before[axis]) * dims[axis]))}`;
}

/** Keeps the state's `view`, `slice` and `camera` and those of the tag the same. Either may change them. */
export class Viewing {
  readonly #tag: VoxelViewElement;
  /** What the two last agreed on. */
  #agreed: Partial<Attributes> = {};
  /** Of the grid that a slice from the address is in. The tag itself keeps the place of one that was chosen in it. */
  #dims?: Vec3;
  #isFromAddress = false;

  constructor(tag: VoxelViewElement, onChange: (changes: Partial<Attributes>) => void) {
    this.#tag = tag;
    const report = (changes: Partial<Attributes>) => {
      Object.assign(this.#agreed, changes);
      onChange(changes);
    };
    tag.addEventListener('viewchange', ({ detail }) => {
      this.#isFromAddress &&= detail.slice === this.#agreed.slice;
      report(detail);
    });
    tag.addEventListener('volume', ({ detail: { volume } }) => {
      if (this.#isFromAddress && tag.slice && this.#dims) tag.slice = carried(tag.slice, this.#dims, volume.dims);
      this.#dims = volume.dims;
      report({ slice: tag.slice ?? '' });
    });
  }

  show(state: State): void {
    if (state.slice !== this.#agreed.slice) [this.#isFromAddress, this.#dims] = [true, undefined];
    for (const name of NAMES) {
      if (state[name] !== this.#agreed[name]) Object.assign(this.#tag, { [name]: (this.#agreed[name] = state[name]) });
    }
  }
}
