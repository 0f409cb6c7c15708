import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from 'lit';
import { toFlag } from '../pipeline/options/text.js';
import type { Warning } from '../core/types.js';
import type { VolumeFormat } from '../formats/registry.js';
import type { Volume } from '../volume/volume.js';
import { PROPERTIES } from './attributes.js';
import { CameraControls, KEY_HELP } from './camera-controls.js';
import { download } from './download.js';
import { Drop } from './drop.js';
import { Inspector } from './inspector.js';
import { LazyLoading } from './lazy.js';
import { legendPanel, readout, status, summary, warningList } from './messages.js';
import { Picture } from './picture.js';
import type { TagProperties } from './properties.js';
import { runInputOf } from './run-input.js';
import { Runner } from './runner.js';
import styles from './styles.css';
import { toolbar } from './toolbar.js';
import { Viewpoint } from './viewpoint.js';

/* eslint-disable @typescript-eslint/no-unsafe-declaration-merging, @typescript-eslint/no-empty-object-type --
   Lit makes an accessor for each of `PROPERTIES`, which TypeScript cannot see. */
export interface VoxelView extends TagProperties {}

/**
 * Voxelizes a mesh in a worker and shows the result. It is 300 × 300 px until CSS gives it another size.
 *
 * ```html
 * <voxel-view src="part.stl" size="256" solid controls></voxel-view>
 * ```
 *
 * - A property takes the option's value or the attribute's text, with numbers apart by spaces or commas. `null` and
 *   `undefined` unset it, and `"false"` turns a flag off. Properties are not written back to attributes.
 * - Changes made together cause one run, and a newer run cancels an older one, which then fires nothing. Values are
 *   compared by content. `view`, `slice`, `camera`, `auto-rotate`, `controls`, `alt` and resizing never start a run.
 * - It runs as soon as it is in the page, also off screen or hidden, unless it is `loading="lazy"`. Once removed, it
 *   frees what it held.
 * - Unlike the functions, it sets only the `conservative` surface, unless it has `solid`, a `field` or another `surface`.
 * - What the visitor changes is written to the properties `camera`, `view` and `slice`. On a new grid, a slice that the
 *   visitor chose keeps its place in the model. A dropped file starts with no cut and with the page's camera.
 * - `transform` also takes a three.js `Matrix4`, and `bounds` a `Box3`. After changing one, set the property again.
 *
 * | To | Mouse | Touch | Keyboard |
 * | --- | --- | --- | --- |
 * | Orbit | drag | swipe, starting sideways | arrows |
 * | Zoom | Ctrl + wheel, or the wheel after a click | pinch | `+` and `-` |
 * | Pan | Shift + drag, or the right button | two fingers | Shift + arrows |
 * | Pick a voxel | click | tap | Enter, for the one in the centre |
 * | Reset | double click | toolbar | Home |
 *
 * The plain wheel and upright swipes scroll the page. Where the page does not scroll,
 * `voxel-view::part(canvas) { touch-action: none }` lets every swipe orbit.
 *
 * To follow the visitor, or to show a result that the page has worked on:
 *
 * ```js
 * view.addEventListener('viewchange', ({ detail }) => Object.assign(otherView, detail));
 * view.mesh = await hollow(await voxelize('statue.stl', { voxelSize: 0.5 }), 2);
 * ```
 *
 * With `field`, or given a `Field` or a file of numbers, the slice view shows the numbers in colour, with a legend and the
 * value under the pointer. Labels colour the voxels too, and the legend names them.
 *
 * @tagname voxel-view
 *
 * @fires {CustomEvent<VolumeDetail>} volume - A run has finished. `detail` is `{ volume, preview }`, a `Volume` and an `ImageBitmap`. With a field it has `field` too, and `volume` is `field.toVolume()`. All are yours to keep. It bubbles, also out of shadow roots.
 * @fires {CustomEvent<Progress>} progress - A run has advanced. `detail` is `{ phase, fraction }`: `load` or `voxelize`, and from 0 to 1 within that phase.
 * @fires {CustomEvent<VoxelError>} error - Something failed. `detail` is the `VoxelError`, whose message the element shows too.
 * @fires {CustomEvent<VoxelPickDetail>} voxelpick - A voxel was clicked. `detail` is its `{ x, y, z }`. It bubbles, also out of shadow roots.
 * @fires {CustomEvent<ViewChangeDetail>} viewchange - The visitor changed the camera, the view or the slice. `detail` is `{ camera, view, slice }`, as the attributes take them; `slice` is empty where there is none. It bubbles, also out of shadow roots.
 *
 * @csspart canvas - The picture.
 * @csspart progress - The progress bar.
 * @csspart status - The words shown while the first picture is awaited.
 * @csspart hint - The invitation to drop a file, in an empty element with `controls`.
 * @csspart error - An error's message.
 * @csspart warnings - The chip that opens to the warnings of the volume, and of its last download.
 * @csspart warning - One warning.
 * @csspart legend - What a field's colours mean: the scale of a slice, or the names of labels.
 * @csspart readout - The indices, place and value of the picked voxel, or in a field's slice of the one under the pointer.
 * @csspart toolbar - Each of the two rows that `controls` adds.
 * @csspart views - The buttons that choose the view.
 * @csspart slicer - The slice's axis and slider.
 * @csspart download - The choice of format and the download button.
 * @csspart reset - The box of the button that resets the camera.
 *
 * @cssproperty --voxel-view-color - The colour of voxels and triangles that have none of their own.
 * @cssproperty --voxel-view-accent - The colour of the progress bar, the focus ring and the chosen view.
 * @cssproperty --voxel-view-panel - The background of controls and messages. The default follows `color-scheme`.
 * @cssproperty --voxel-view-text - The text of controls and messages. The default follows `color-scheme`.
 */
export class VoxelView extends LitElement {
  /** @internal */
  static override styles = unsafeCSS(styles);
  /** @internal */
  static override shadowRootOptions = { ...LitElement.shadowRootOptions, delegatesFocus: true };
  /** @internal */
  static override properties = PROPERTIES;

  readonly #picture: Picture = new Picture(this, (thrown) => this.#runner.fail(thrown));
  readonly #viewpoint: Viewpoint = new Viewpoint(this, this.#picture);
  readonly #inspector: Inspector = new Inspector(this, this.#picture);
  readonly #runner: Runner = new Runner(this, this.#picture, (content) => {
    this.#viewpoint.adapt(content);
    this.#inspector.clear();
    this.#losses = [];
  });
  readonly #lazyLoading: LazyLoading = new LazyLoading(this);
  readonly #drop: Drop = new Drop(this, () => this.#viewpoint.startOver());
  #saving = false;
  /** What the last download's format could not keep. */
  #losses: Warning[] = [];
  /** The warnings that the visitor closed, as JSON. They stay closed while runs give the same ones. */
  #closedWarnings = '';

  constructor() {
    super();
    const { canvas } = this.#picture;
    canvas.part.add('canvas');
    canvas.tabIndex = 0;
    canvas.role = 'img';
    canvas.setAttribute('aria-describedby', 'keys');
    for (const type of ['pointerdown', 'keydown']) canvas.addEventListener(type, () => this.#runner.dismiss());
    new CameraControls(this.#picture, this.#viewpoint, this.#inspector);
  }

  /** The latest result. There is none after a run has failed, or once the element has been removed. */
  get volume(): Volume | undefined {
    return this.#runner.result?.volume;
  }

  /** Runs again, and reads the arrays or the file again. On every frame, it gives as many results as there is time for. */
  refresh(): void {
    this.#runner.refresh();
  }

  override connectedCallback(): void {
    super.connectedCallback();
    this.requestUpdate();
  }

  // Updates wait for a microtask, so an element that is only being moved is connected again by then.
  override disconnectedCallback(): void {
    super.disconnectedCallback();
    this.requestUpdate();
  }

  protected override willUpdate(changed: PropertyValues): void {
    const [picture, runner] = [this.#picture, this.#runner];
    this.#drop.yieldToPage();
    this.#viewpoint.read();
    picture.autoRotate = Boolean(toFlag(this.autoRotate));
    if (!this.#lazyLoading.mayRun()) runner.follow(undefined);
    // No run starts until a wrong `view`, `slice` or `camera` is put right.
    else if (!this.#viewpoint.error) runner.follow(runInputOf(this));
    if (!runner.result || ['view', 'slice', 'controls'].some((name) => changed.has(name))) this.#inspector.clear();
    this.#inspector.showsValues = Boolean(runner.result?.field) && picture.display.mode === 'slice';
    picture.canvas.ariaLabel = this.alt || summary(this.volume);
  }

  protected override render(): TemplateResult {
    const { running, result } = this.#runner;
    const error = this.#viewpoint.error ?? this.#runner.error;
    const controls = toFlag(this.controls);
    const isEmpty = !running && !result && !error;
    return html`${this.#picture.canvas}
      <span id="keys" hidden>${KEY_HELP}</span>
      <div class="overlay">
        ${controls ? this.#toolbar() : nothing} ${status(this.#runner, error)}
        <div class="clear">${readout(this.#inspector)} ${this.#warnings()}</div>
        ${this.#legend()}
        ${controls && isEmpty ? html`<div class="hint" part="hint">Drop a mesh file here</div>` : nothing}
      </div>
      ${this.#drop.hovering ? html`<div class="drop"></div>` : nothing}`;
  }

  #toolbar(): TemplateResult {
    return toolbar({
      display: this.#picture.display,
      content: this.#runner.result,
      viewpoint: this.#viewpoint,
      saving: this.#saving,
      save: (format) => void this.#save(format),
    });
  }

  #warnings(): TemplateResult {
    const warnings = [...(this.volume?.warnings ?? []), ...this.#losses];
    const key = JSON.stringify(warnings);
    return warningList(key === this.#closedWarnings ? [] : warnings, () => {
      this.#closedWarnings = key;
      this.#picture.canvas.focus();
      this.requestUpdate();
    });
  }

  /** A scale colours only the slice, and labels colour the voxels too. */
  #legend(): TemplateResult | typeof nothing {
    const legend = this.#runner.result?.legend;
    const { mode } = this.#picture.display;
    return legend && (legend.kind === 'labels' ? mode !== 'mesh' : mode === 'slice') ? legendPanel(legend) : nothing;
  }

  async #save(format: VolumeFormat): Promise<void> {
    const { result } = this.#runner;
    if (!result) return;
    this.#runner.dismiss();
    this.#saving = true;
    this.requestUpdate();
    try {
      const { file, losses } = await result.scene.encode(format);
      download(file);
      this.#losses = losses;
    } catch (thrown) {
      if (!result.controller.signal.aborted) this.#runner.fail(thrown);
    }
    this.#saving = false;
    this.requestUpdate();
  }
}
