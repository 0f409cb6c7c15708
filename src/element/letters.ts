import { clamp } from '../core/vector.js';
import { roomOf, type Stage } from '../preview/camera.js';
import { sideLetters } from '../preview/slice-plan.js';
import type { View } from '../preview/view.js';
import { LETTER_SIDE, measureRoom } from './measure.js';

/** Letters the sides of a slice, or none. A slice that is larger than its room has them at the room's edge. */
export function placeLetters(holder: HTMLElement, canvas: HTMLCanvasElement, stage: Stage | undefined, drawn: View) {
  const view = { ...drawn, width: canvas.clientWidth, height: canvas.clientHeight };
  const room = roomOf({ ...view, room: measureRoom(canvas, LETTER_SIDE) });
  const letters = stage && view.mode === 'slice' ? sideLetters(stage, view) : [];
  holder.replaceChildren(
    ...letters.map(({ letter, side, x, y }) => {
      const span = document.createElement('span');
      span.part.add('letter');
      span.textContent = letter;
      const corner = (place: number, before: string, after: string) =>
        `${place - LETTER_SIDE * (side === before ? 1 : side === after ? 0 : 0.5)}px`;
      span.style.left = corner(clamp(x, room.left, room.left + room.width), 'left', 'right');
      span.style.top = corner(clamp(y, room.top, room.top + room.height), 'top', 'bottom');
      return span;
    }),
  );
}
