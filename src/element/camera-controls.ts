import { clamp } from '../core/vector.js';
import { centreOf, type Stage } from '../preview/camera.js';
import type { Camera, View } from '../preview/view.js';
import { orbit, pan, type Point, sideOf, zoom } from './camera.js';
import type { Inspector } from './inspector.js';
import type { Picture } from './picture.js';
import type { Viewpoint } from './viewpoint.js';

/** How far a pointer may stray and still click, in CSS pixels. */
const CLICK_SLOP = 5;
/** The same for a finger. By then it is clear which way a swipe goes. */
const TAP_SLOP = 10;
/** An arrow key drags by this share of the picture. */
const KEY_STEP = 1 / 16;
const KEY_ZOOM = 1.25;
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: [-KEY_STEP, 0],
  ArrowRight: [KEY_STEP, 0],
  ArrowUp: [0, -KEY_STEP],
  ArrowDown: [0, KEY_STEP],
};

export const KEY_HELP =
  'Arrows turn the model, and with Shift move it. Plus and minus zoom, Home resets, Enter picks the central voxel.';

/**
 * Moves the camera by mouse, touch and keyboard. The page keeps its scrolling: the styles leave it the swipes that
 * start upright, and the wheel zooms only with Ctrl, as a trackpad's pinch does, or once the picture has been pressed.
 */
export class CameraControls {
  readonly #picture: Picture;
  readonly #viewpoint: Viewpoint;
  readonly #inspector: Inspector;
  /** Where each pressed pointer was last. */
  readonly #pointers = new Map<number, Point>();
  /** The press that is a click if it ends where it began. */
  #press?: PointerEvent;
  /** Whether the mouse has pressed on the picture since it last came over it. */
  #engaged = false;
  /** Whether the one finger that is down is scrolling the page. */
  #scrolling = false;

  constructor(picture: Picture, viewpoint: Viewpoint, inspector: Inspector) {
    this.#picture = picture;
    this.#viewpoint = viewpoint;
    this.#inspector = inspector;
    const { canvas } = picture;
    canvas.addEventListener('pointerdown', (event) => this.#down(event));
    canvas.addEventListener('pointermove', (event) => this.#move(event));
    canvas.addEventListener('pointerup', (event) => this.#up(event));
    canvas.addEventListener('pointercancel', (event) => this.#pointers.delete(event.pointerId));
    canvas.addEventListener('pointerleave', () => {
      this.#engaged = false;
      void inspector.hover(undefined);
    });
    canvas.addEventListener('dblclick', () => {
      inspector.clear();
      viewpoint.resetCamera();
    });
    canvas.addEventListener('wheel', (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener('keydown', (event) => this.#key(event));
    // The right button pans.
    canvas.addEventListener('contextmenu', (event) => this.#engaged && event.preventDefault());
  }

  #down(event: PointerEvent): void {
    if (event.isPrimary) this.#pointers.clear();
    this.#press = this.#pointers.size === 0 && event.button === 0 ? event : undefined;
    this.#pointers.set(event.pointerId, this.#locate(event));
    this.#engaged = true;
    this.#scrolling = false;
    this.#picture.stopSpinning();
    // Only a real pointer can be captured.
    if (event.isTrusted) this.#picture.canvas.setPointerCapture(event.pointerId);
  }

  #move(event: PointerEvent): void {
    const from = this.#pointers.get(event.pointerId);
    if (!from) return void this.#inspector.hover(this.#locate(event));
    if (this.#press) {
      const [across, down] = [Math.abs(event.x - this.#press.x), Math.abs(event.y - this.#press.y)];
      const isTouch = event.pointerType === 'touch';
      if (Math.hypot(across, down) < (isTouch ? TAP_SLOP : CLICK_SLOP)) return;
      // The browser sends the first moves of a swipe before it takes the swipe for scrolling.
      this.#scrolling = isTouch && down >= across && getComputedStyle(this.#picture.canvas).touchAction !== 'none';
      this.#press = undefined;
    }
    const to = this.#locate(event);
    const other = [...this.#pointers.values()].find((point) => point !== from);
    this.#pointers.set(event.pointerId, to);
    if (other) this.#pinch(other, from, to);
    else if (!this.#scrolling) this.#drag([to[0] - from[0], to[1] - from[1]], event.shiftKey || event.buttons > 1);
  }

  #up(event: PointerEvent): void {
    if (this.#pointers.delete(event.pointerId) && this.#press) void this.#inspector.pick(this.#locate(event));
    this.#press = undefined;
  }

  /** A slice is flat, so it only pans. */
  #drag(step: Point, pans: boolean): void {
    this.#moveCamera((stage, view) => (pans || view.mode === 'slice' ? pan(stage, view, step) : orbit(view, step)));
  }

  /** One finger rests while the other moves. */
  #pinch(rest: Point, from: Point, to: Point): void {
    const reach = ([x, y]: Point) => Math.max(1, Math.hypot(x - rest[0], y - rest[1]));
    const middle: Point = [(rest[0] + from[0]) / 2, (rest[1] + from[1]) / 2];
    this.#moveCamera((stage, view) => {
      const camera = zoom(stage, view, reach(to) / reach(from), middle);
      return pan(stage, { ...view, camera }, [(to[0] - from[0]) / 2, (to[1] - from[1]) / 2]);
    });
  }

  #wheel(event: WheelEvent): void {
    if (!event.ctrlKey && !event.metaKey && !this.#engaged) return;
    event.preventDefault();
    // A wheel's notch is some 100 pixels or 3 lines, and a pinch comes in steps of a few pixels.
    const pixels = event.deltaY * (event.deltaMode === event.DOM_DELTA_PIXEL ? 1 : 30);
    this.#zoom(Math.exp(-clamp(pixels, -25, 25) / 100), this.#locate(event));
  }

  #zoom(factor: number, around?: Point): void {
    this.#moveCamera((stage, view) => zoom(stage, view, factor, around));
  }

  #moveCamera(move: (stage: Stage, view: View) => Camera): void {
    const { stage } = this.#picture;
    if (stage) this.#viewpoint.moveCamera(move(stage, this.#picture.layout()));
  }

  #key(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { key } = event;
    const view = this.#picture.layout();
    if (ARROWS[key]) this.#drag(ARROWS[key].map((step) => step * sideOf(view)) as Point, event.shiftKey);
    else if (key === '+' || key === '=') this.#zoom(KEY_ZOOM);
    else if (key === '-' || key === '_') this.#zoom(1 / KEY_ZOOM);
    else if (key === 'Home' || key === '0') this.#viewpoint.resetCamera();
    else if (key === 'Enter') void this.#inspector.pick(centreOf(view));
    else if (key === 'Escape' && this.#inspector.picked) this.#inspector.clear();
    else return;
    // What was under the pointer is no longer, or is not what the visitor asks for.
    void this.#inspector.hover(undefined);
    this.#picture.stopSpinning();
    event.preventDefault();
  }

  /** Where an event is, in CSS pixels from the picture's corner. A transform may have scaled the element. */
  #locate({ clientX, clientY }: MouseEvent): Point {
    const { canvas } = this.#picture;
    const { left, top, width, height } = canvas.getBoundingClientRect();
    return [((clientX - left) * canvas.clientWidth) / width, ((clientY - top) * canvas.clientHeight) / height];
  }
}
