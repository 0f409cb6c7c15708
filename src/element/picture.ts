import type { ReactiveController, ReactiveElement } from 'lit';
import type { RemoteScene } from '../client/scene.js';
import type { Stage } from '../preview/camera.js';
import { type Camera, HOME_CAMERA, type View } from '../preview/view.js';
import type { Vec3 } from '../core/types.js';
import { clamp } from '../core/vector.js';
import type { FoundVoxel } from '../protocol/scene.js';
import type { Point } from './camera.js';
import type { Display } from './display.js';
import { placeLetters } from './letters.js';
import { LETTER_SIDE, measure, measureRoom } from './measure.js';

/** While the camera moves, pictures are drawn coarsely enough to take about this long, in ms. */
const MOVING_DRAW_TIME = 50;
/** How long the camera must rest before the sharp picture is drawn, in ms. */
const REST = 200;
/** A picture of this height has room for letters around a slice. In a lower one they lie on its edge. In CSS pixels. */
const TALL = 280;
/** Radians a millisecond: a turn in half a minute. */
const SPIN = (2 * Math.PI) / 30_000;

/** Keeps the canvas showing the scene as the camera, the display and the element's size ask, while it can be seen. */
export class Picture implements ReactiveController {
  readonly canvas = document.createElement('canvas');
  /** Holds the letters beside a slice. */
  readonly letters = document.createElement('div');
  /** Of the scene that is shown. */
  stage?: Stage;
  display: Display = { mode: 'voxels' };
  /** The voxel to draw a ring around. */
  mark?: Vec3;
  #camera: Camera = HOME_CAMERA;
  readonly #host: ReactiveElement;
  readonly #onError: (thrown: unknown) => void;
  readonly #resizing = new ResizeObserver(() => this.redraw());
  readonly #sight = new IntersectionObserver((entries) => {
    this.#seen = entries[entries.length - 1].isIntersecting;
    this.redraw();
  });
  readonly #reducedMotion = matchMedia('(prefers-reduced-motion: reduce)');
  #autoRotate = false;
  #spinning = false;
  #density?: MediaQueryList;
  #scene?: RemoteScene;
  #seen = false;
  #drawing = false;
  /** The view that was drawn last, as JSON. */
  #drawn = '';
  /** How long the last sharp picture took, in ms. */
  #drawTime = 0;
  /** When the last frame began. */
  #frameTime = 0;
  #restTimer?: ReturnType<typeof setTimeout>;

  constructor(host: ReactiveElement, onError: (thrown: unknown) => void) {
    this.#host = host;
    this.#onError = onError;
    host.addController(this);
    this.clear();
    // A transition in the styles is the only way to hear that a CSS property changed.
    this.canvas.addEventListener('transitionend', () => this.redraw());
    this.canvas.addEventListener('contextrestored', () => {
      this.#drawn = '';
      this.redraw();
    });
  }

  hostConnected(): void {
    this.#resizing.observe(this.canvas);
    this.#sight.observe(this.#host);
    this.#watchDensity();
    this.#reducedMotion.onchange = () => this.redraw();
  }

  hostUpdated(): void {
    this.redraw();
  }

  hostDisconnected(): void {
    this.#resizing.disconnect();
    this.#sight.disconnect();
    this.#reducedMotion.onchange = null;
    this.#density?.removeEventListener('change', this.#watchDensity);
  }

  get camera(): Camera {
    return this.#camera;
  }

  set camera(camera: Camera) {
    this.#camera = camera;
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => {
      this.#restTimer = undefined;
      this.redraw();
    }, REST);
    this.redraw();
  }

  /** Turning it on starts the spin anew, even if the visitor had stopped it. */
  set autoRotate(on: boolean) {
    if (on !== this.#autoRotate) this.#spinning = this.#autoRotate = on;
  }

  stopSpinning(): void {
    this.#spinning = false;
  }

  /** Draws a new scene, seen or not, and returns its first picture. */
  async show(scene: RemoteScene, stage: Stage): Promise<ImageBitmap> {
    const view = this.#view();
    const bitmap = await scene.draw(view);
    scene.signal.throwIfAborted();
    this.#scene = scene;
    this.stage = stage;
    this.#drawn = JSON.stringify(view);
    this.#paint(bitmap, view);
    this.redraw();
    return bitmap;
  }

  clear(): void {
    this.#scene = this.stage = undefined;
    this.letters.replaceChildren();
    this.canvas.width = this.canvas.height = 1;
  }

  /** Draws on the next frame if anything differs. Only one picture is under way, so none piles up behind a slow one. */
  redraw(): void {
    if (this.#drawing || !this.#seen || !this.#scene) return;
    this.#drawing = true;
    requestAnimationFrame(async (time) => {
      const spun = this.#spin(time);
      const drew = await this.#drawIfChanged();
      this.#drawing = false;
      if (drew || spun) this.redraw();
    });
  }

  /** The view that is wanted, in CSS pixels. */
  layout(): View {
    const { canvas, display } = this;
    const room = measureRoom(canvas, display.mode === 'slice' && canvas.clientHeight >= TALL ? LETTER_SIDE : 0);
    return { ...display, camera: this.#camera, room, width: canvas.clientWidth, height: canvas.clientHeight };
  }

  /** The voxel at a point, given in CSS pixels. */
  async find([x, y]: Point): Promise<FoundVoxel | undefined> {
    const view = this.#view();
    const { clientWidth, clientHeight } = this.canvas;
    return this.#ask((scene) => scene.find(view, (x * view.width) / clientWidth, (y * view.height) / clientHeight));
  }

  /** Turns the camera by the time since the last frame, if it is to spin. After a pause it goes on where it was. */
  #spin(time: number): boolean {
    const elapsed = Math.min(time - this.#frameTime, REST);
    this.#frameTime = time;
    if (!this.#spinning || this.#reducedMotion.matches || this.display.mode === 'slice') return false;
    this.camera = { ...this.#camera, yaw: this.#camera.yaw - elapsed * SPIN };
    return true;
  }

  async #drawIfChanged(): Promise<boolean> {
    const sharp = this.#view();
    const scale = this.#restTimer ? clamp(Math.sqrt(MOVING_DRAW_TIME / this.#drawTime), 0.25, 1) : 1;
    const view = { ...sharp, width: Math.ceil(sharp.width * scale), height: Math.ceil(sharp.height * scale) };
    const key = JSON.stringify(view);
    if (key === this.#drawn || JSON.stringify(sharp) === this.#drawn) return false;
    // Set beforehand, so that a picture that fails is not tried over and over.
    this.#drawn = key;
    const start = performance.now();
    const bitmap = await this.#ask((scene) => scene.draw(view));
    if (scale === 1) this.#drawTime = performance.now() - start;
    if (bitmap) this.#paint(bitmap, view);
    bitmap?.close();
    return true;
  }

  /** Reports a failure, unless it only says that the scene has been replaced. */
  async #ask<T>(question: (scene: RemoteScene) => Promise<T>): Promise<T | undefined> {
    const scene = this.#scene;
    try {
      return scene && (await question(scene));
    } catch (thrown) {
      if (!scene?.signal.aborted) this.#onError(thrown);
      return undefined;
    }
  }

  #view(): View {
    return { ...this.layout(), mark: this.mark, ...measure(this.canvas) };
  }

  #paint(bitmap: ImageBitmap, view: View): void {
    const { canvas } = this;
    const { width, height } = bitmap;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const context = canvas.getContext('2d') as CanvasRenderingContext2D;
    context.globalCompositeOperation = 'copy';
    context.drawImage(bitmap, 0, 0);
    placeLetters(this.letters, canvas, this.stage, view);
  }

  /** Zooming the page, or moving it to another screen, changes the density but not the size. */
  readonly #watchDensity = () => {
    this.#density = matchMedia(`(resolution: ${devicePixelRatio}dppx)`);
    this.#density.addEventListener('change', this.#watchDensity, { once: true });
    this.redraw();
  };
}
