// What the demo's pages share.

/** The element that the page's markup has under `id`. */
export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export const whole = new Intl.NumberFormat('en').format;
export const rounded = new Intl.NumberFormat('en', { maximumSignificantDigits: 4 }).format;

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)} s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)} ms`;
}
