import type { Progress } from '../core/types.js';

/** Control characters, and those that break a line or reorder it. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]/gu;
const CLEAR_LINE = '\r\x1b[K';
const WIDEST_BAR = 30;

let showsProgress = false;

/** Prints one line. Text from a file or an argument cannot drive the terminal, and JSON stays valid. */
export function print(stream: 'stdout' | 'stderr', text: string): void {
  clearProgress();
  const safe = text.replace(UNSAFE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
  process[stream].write(`${safe}\n`);
}

/** Draws a bar, if a person is watching. */
export function showProgress(label: string, fraction: number): void {
  if (!process.stderr.isTTY) return;
  // A line that wraps could not be drawn over.
  const width = Math.max(0, Math.min(WIDEST_BAR, (process.stderr.columns || 80) - label.length - 10));
  const bar = '#'.repeat(Math.round(fraction * width)).padEnd(width, '-');
  process.stderr.write(`${CLEAR_LINE}${label} [${bar}] ${Math.floor(fraction * 100)}%`);
  showsProgress = true;
}

export function clearProgress(): void {
  if (showsProgress) process.stderr.write(CLEAR_LINE);
  showsProgress = false;
}

const PHASES = { load: 'Reading   ', voxelize: 'Voxelizing' };

export const showPhase = ({ phase, fraction }: Progress) => showProgress(PHASES[phase], fraction);
