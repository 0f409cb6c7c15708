import type { VoxelError } from '../core/error.js';
import { nextTurn } from '../core/task.js';
import { toFlag } from '../pipeline/options/text.js';
import { toVoxels } from '../preview/camera.js';
import { type Camera, type Slice } from '../preview/view.js';
import type { SceneContent } from '../protocol/scene.js';
import type { GridHeader } from '../volume/voxel-grid.js';
import { cameraText, parseCamera } from './camera.js';
import { type Display, parseDisplay, placeOf, sliceAt, sliceText } from './display.js';
import { emit } from './events.js';
import type { Picture } from './picture.js';
import type { TagElement } from './attributes.js';

/** The camera of the page's last `viewchange`. A page that sets it on a tag follows the visitor, and chooses no view. */
let lastAnnounced: string | undefined;

/** Brings `camera`, `view` and `slice` to the picture. The visitor's changes go to those properties too. */
export class Viewpoint {
  /** What is wrong with one of the three. */
  error?: VoxelError;
  readonly #host: TagElement;
  readonly #picture: Picture;
  /** Of the latest volume, whose voxels are not to be held on to. */
  #grid?: GridHeader;
  #hasMesh = true;
  /** The view that is shown while `view` names none. */
  #usualMode: Display['mode'] = 'voxels';
  /** The `camera` that the page chose as the first view, to which a reset returns. */
  #home: unknown;
  /** The property `camera` as it was last read or written. Any other value comes from the page. */
  #knownCamera: unknown;
  /** The slice that the visitor chose, and where it lies in the model. */
  #chosen?: { text: string; axis: Slice['axis']; place: number };
  /** Whether the latest volume was hollowed, so that a cut which the visitor has closed stays closed. */
  #wasHollow = false;

  constructor(host: TagElement, picture: Picture) {
    this.#host = host;
    this.#picture = picture;
  }

  /** Called when the element is first put in a page, and when its attribute `camera` changes. */
  chooseHome(camera: unknown): void {
    if (!camera || camera !== lastAnnounced || !this.#grid) this.#home = camera;
  }

  /** Called on each update. */
  read(): void {
    const host = this.#host;
    try {
      const display = parseDisplay(host, this.#usualMode);
      if (display.mode === 'mesh' && !this.#hasMesh) display.mode = 'voxels';
      if (host.camera !== this.#knownCamera) {
        this.#picture.camera = parseCamera(host.camera);
        if (this.#grid && host.camera !== this.#home) this.#picture.stopSpinning();
      }
      this.#knownCamera = host.camera;
      this.#picture.display = display;
      this.error = undefined;
    } catch (thrown) {
      const error = thrown as VoxelError;
      if (error.message === this.error?.message) return;
      this.error = error;
      void nextTurn().then(() => this.error === error && emit(host, 'error', error));
    }
  }

  /** Called before the first picture of a new volume. The visitor's slice keeps its place, and the page's its index. */
  adapt({ volume, field, stage, hasMesh }: SceneContent): void {
    const chosen = this.#chosen;
    const { camera } = this.#picture;
    const grid = stage.volume;
    // The point that the visitor looked at in another model may lie far from this one.
    const isFar = (index: number, a: number) => Math.abs(index - grid.dims[a] / 2) > 2 * Math.max(...grid.dims);
    if (this.#grid && this.#host.camera !== this.#home && camera.target && toVoxels(grid, camera.target).some(isFar)) {
      this.#host.camera = cameraText({ ...camera, target: undefined });
    }
    this.#grid = grid;
    this.#hasMesh = hasMesh;
    // A scan's voxels are one block, and unsigned distances have none.
    this.#usualMode = field?.kind === 'values' || field?.kind === 'unsigned' ? 'slice' : 'voxels';
    if (chosen && chosen.text === this.#host.slice) {
      this.#host.slice = chosen.text = sliceText(sliceAt(volume, chosen.axis, chosen.place));
    }
    // From outside it looks solid. Without controls, the visitor could not close it again.
    const isHollow = Boolean(this.#host.hollow && toFlag(this.#host.controls));
    const front = stage.stance.axes[2];
    if (isHollow && !this.#wasHollow && !this.#host.slice) this.#cut({ axis: front, index: stage.middle[front] });
    this.#wasHollow = isHollow;
    this.read();
  }

  moveCamera(camera: Camera): void {
    this.#picture.camera = camera;
    this.#announce();
  }

  resetCamera(): void {
    try {
      this.moveCamera(parseCamera(this.#home));
    } catch {
      // The page's mistake was reported when it was made.
      this.moveCamera(parseCamera(undefined));
    }
  }

  setView(view: Display['mode']): void {
    this.#host.view = view;
    this.#announce();
  }

  setSlice(slice: Slice | undefined): void {
    this.#cut(slice);
    this.#announce();
  }

  /** For another model, which the last one's cut and zoom could hide. */
  startOver(): void {
    this.#host.slice = undefined;
    this.#wasHollow = false;
    this.resetCamera();
  }

  #cut(slice: Slice | undefined): void {
    const grid = this.#grid;
    this.#chosen = slice && grid && { text: sliceText(slice), axis: slice.axis, place: placeOf(grid, slice) };
    this.#host.slice = this.#chosen?.text;
  }

  #announce(): void {
    const { view, slice } = this.#host;
    this.#picture.stopSpinning();
    // Written to the property, so that a page that writes it back changes nothing.
    const camera = (this.#host.camera = this.#knownCamera = cameraText(this.#picture.camera));
    lastAnnounced = camera;
    emit(this.#host, 'viewchange', { camera, view: view || this.#usualMode, slice: slice ?? '' });
  }
}
