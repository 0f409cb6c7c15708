import { html, LitElement, nothing, type PropertyValues, type TemplateResult, unsafeCSS } from 'lit';
import { checkValue, oneOf } from '../core/checks.js';
import type { TaskOptions } from '../core/task.js';
import { formatsWith, type VolumeFormat } from '../formats/registry.js';
import type { Measures } from '../measure/measures.js';
import { checkPacks } from '../pipeline/options/files.js';
import { checkOptions } from '../pipeline/options/index.js';
import { toFlag } from '../pipeline/options/text.js';
import type { OutputFormat, SavedFile, SaveOptions } from '../protocol/scene.js';
import type { Volume } from '../volume/volume.js';
import { PROPERTIES } from './attributes.js';
import { CameraControls, KEY_HELP } from './camera-controls.js';
import { Downloads } from './downloads.js';
import { Drop } from './drop.js';
import { isMeshFormat } from './formats.js';
import { Inspector } from './inspector.js';
import { LazyLoading } from './lazy.js';
import { LegendPanel } from './legend.js';
import { readout, status, summary, warningList } from './messages.js';
import { Picture } from './picture.js';
import type { TagProperties } from './properties.js';
import { givenOptions, runInputOf, sameInput } from './run-input.js';
import { Runner, type RunResult } from './runner.js';
import styles from './styles.css';
import { iconButton, toolbar } from './toolbar.js';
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
 *   An operation, such as `hollow`, implies `solid`.
 * - A file is read once, however the attributes change.
 * - What the visitor changes is written to the properties `camera`, `view` and `slice`. On a new grid, a slice that the
 *   visitor chose keeps its place in the model. A dropped file starts with the first view, and without the last one's cut.
 * - With `controls`, a model that `hollow` has emptied is first shown cut open, unless there is a `slice`.
 * - The first view, to which a reset returns, is the attribute `camera`, or the property as it was when the element was put
 *   in the page. Setting the property later only moves the camera, and stops `auto-rotate`.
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
 * To link two tags, to show a result that the page has worked on, or to upload one:
 *
 * ```js
 * view.addEventListener('viewchange', ({ detail }) => Object.assign(otherView, detail));
 * view.mesh = await hollow(await voxelize('statue.stl', { voxelSize: 0.5 }), 2);
 * await fetch('/orders', { method: 'POST', body: await view.toBlob('3mf') });
 * ```
 *
 * The toolbar offers the formats that hold the result, the likeliest first. Its meshes are smooth, or of blocks for coloured
 * voxels. [A page that quotes a print](recipes.md#a-page-that-quotes-a-print) is one tag and one listener.
 *
 * ## Fields and scans
 *
 * With `field`, or given a `Field` or a file of numbers, the slice view shows the numbers, with a legend and the value
 * under the pointer. Labels and a thickness colour the voxels too, and the legend names the labels that occur. A scan is grey, and lies behind
 * the slices of a mask that is `like` it:
 *
 * ```html
 * <voxel-view src="liver.stl" like="ct.nii.gz" solid view="slice" controls></voxel-view>
 * ```
 *
 * A slice has the letter of each axis on the side to which it grows. A grid in a patient is shown as radiologists expect,
 * however it is stored: from the feet, the front or the left, with its sides lettered R, L, A, P, S and I. That is a grid
 * with z up that is in RAS, is turned, holds a scan, or comes from a NRRD or MetaImage file. `--preview` draws the same.
 *
 * @tagname voxel-view
 *
 * @fires {CustomEvent<LoadDetail>} load - A new model has been read, also a dropped one or by `refresh()`, and is about to be voxelized. `detail` is `{ name, bounds, unit, triangles }`, before any option moves it, and for a field its `kind`.
 * @fires {CustomEvent<VolumeDetail>} volume - A run has finished. `detail` is `{ volume, preview }`, a `Volume` and an `ImageBitmap`. With a field it has `field` too, and `volume` is `field.toVolume()`. With a list of them it has `fields`, and with `mesh-style` `mesh`. All are yours to keep. It bubbles, also out of shadow roots.
 * @fires {CustomEvent<Progress>} progress - A run has advanced. `detail` is `{ phase, fraction }`: `load` or `voxelize`, and from 0 to 1 within that phase.
 * @fires {CustomEvent<VoxelError>} error - Something failed. `detail` is the `VoxelError`, whose message the element shows too.
 * @fires {CustomEvent<VoxelPickDetail>} voxelpick - A voxel was clicked. `detail` is its `{ x, y, z }`. It bubbles, also out of shadow roots.
 * @fires {CustomEvent<ViewChangeDetail>} viewchange - The visitor changed the camera, the view or the slice. `detail` is `{ camera, view, slice }`, as the attributes take them; `slice` is empty where there is none. It bubbles, also out of shadow roots.
 *
 * @csspart canvas - The picture.
 * @csspart progress - The progress bar.
 * @csspart status - The words shown while the first picture is awaited.
 * @csspart hint - The invitation to drop or choose a file, in an empty element with `controls`.
 * @csspart error - An error's message.
 * @csspart warnings - The chip that opens to the warnings of the volume, and of its last download.
 * @csspart warning - One warning.
 * @csspart legend - What a field's colours mean: the scale of a slice, or the names of labels.
 * @csspart letter - A letter beside a slice.
 * @csspart readout - The indices, place and value of the picked voxel, or in a field's slice of the one under the pointer.
 * @csspart toolbar - Each of the two rows that `controls` adds.
 * @csspart views - The buttons that choose the view.
 * @csspart slicer - The slice's axis and slider.
 * @csspart open - The box of the button that opens another file, where the page has named no model.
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
    this.#legend.close();
    this.#downloads.losses = [];
  });
  readonly #legend: LegendPanel = new LegendPanel(this);
  readonly #downloads: Downloads = new Downloads(this, this.#runner, (...args) => this.#save(...args));
  readonly #lazyLoading: LazyLoading = new LazyLoading(this);
  readonly #drop: Drop = new Drop(this, () => this.#viewpoint.startOver());
  /** The warnings that the visitor closed, as JSON. They stay closed while runs give the same ones. */
  #closedWarnings = '';

  constructor() {
    super();
    const { canvas } = this.#picture;
    canvas.part.add('canvas');
    this.#picture.letters.className = 'letters';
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

  /** A promise of the `Volume` of the present attributes, as soon as there is one. It rejects if their run fails. */
  async finished(): Promise<Volume> {
    return (await this.#presentResult()).volume;
  }

  /** The present result as a file, in any volume or mesh format, with the options of `encodeVolume` or `toMesh`. A mesh is smooth unless `style` says otherwise, and a format that holds no numbers gets a field's solid. It waits for a run that is under way. */
  async toBlob(format: OutputFormat, options?: SaveOptions): Promise<File> {
    return (await this.#save(format, options)).file;
  }

  /** A promise of the [measures](measures.md) of the model's solid, after any operations. If the model or its settings change meanwhile, they are those of the new result, and it rejects if that fails. */
  async measure(options?: TaskOptions): Promise<Measures> {
    const checked = checkOptions('task', options);
    const { scene, input } = await this.#presentResult(checked.signal);
    const measures = await scene.measure(checked);
    // Else a slow answer for one model could pass for that of the next.
    const present = await this.#presentResult(checked.signal);
    return sameInput(present.input, input) ? measures : this.measure(options);
  }

  override attributeChangedCallback(name: string, old: string | null, value: string | null): void {
    super.attributeChangedCallback(name, old, value);
    if (name === 'camera') this.#viewpoint.chooseHome(value);
  }

  override connectedCallback(): void {
    if (!this.hasUpdated) this.#viewpoint.chooseHome(this.camera);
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
    const hint = html`<div class="hint" part="hint">
      Drop a mesh file here <button class="panel" @click=${() => this.#drop.choose()}>Choose a file</button>
    </div>`;
    // The readout's line is kept free wherever it may appear, so that a pick moves nothing.
    return html`${this.#picture.canvas}${this.#picture.letters}
      <span id="keys" hidden>${KEY_HELP}</span>
      <div class="overlay">
        ${controls ? this.#toolbar(isEmpty) : nothing} ${status(this.#runner, error, this.#downloads.progress)}
        <div class="clear"></div>
        <div class="notes ${controls || result?.field ? 'kept' : ''}">
          ${this.#warnings()} ${readout(this.#inspector)}
        </div>
        ${this.#legend.render(result, this.#picture.display.mode)} ${controls && isEmpty ? hint : nothing}
      </div>
      ${this.#drop.hovering ? html`<div class="drop"></div>` : nothing}`;
  }

  #toolbar(isEmpty: boolean): TemplateResult {
    const open = html`<div class="panel group open" part="open">
      ${iconButton('Open a file', 'M2 12.5v-9h4L7.5 5H14v7.5z', () => this.#drop.choose())}
    </div>`;
    return toolbar({
      display: this.#picture.display,
      content: this.#runner.result,
      viewpoint: this.#viewpoint,
      download: this.#downloads.render(),
      open: this.#drop.isInvited && !isEmpty ? open : nothing,
    });
  }

  #warnings(): TemplateResult {
    const warnings = [...(this.volume?.warnings ?? []), ...this.#downloads.losses];
    const key = JSON.stringify(warnings);
    return warningList(key === this.#closedWarnings ? [] : warnings, () => {
      this.#closedWarnings = key;
      this.#picture.canvas.focus();
      this.requestUpdate();
    });
  }

  async #save(format: OutputFormat, given?: SaveOptions): Promise<SavedFile> {
    checkValue('format', oneOf([...formatsWith('writeVolume'), ...formatsWith('writeMesh')]), format);
    const options: SaveOptions = isMeshFormat(format)
      ? checkOptions('toMesh', given)
      : { ...checkOptions('encodeVolume', givenOptions(this, 'encodeVolume')), ...checkOptions('encodeVolume', given) };
    if (!isMeshFormat(format)) checkPacks(format as VolumeFormat, options);
    return (await this.#presentResult(options.signal)).scene.save(format, options);
  }

  async #presentResult(signal?: AbortSignal): Promise<RunResult> {
    signal?.throwIfAborted();
    this.#lazyLoading.release();
    await this.updateComplete;
    if (this.#viewpoint.error) throw this.#viewpoint.error;
    return new Promise((resolve, reject) => {
      signal?.addEventListener('abort', () => reject(signal.reason));
      this.#runner.settled().then(resolve, reject);
    });
  }
}
