// A page keeps its settings in its address, so that a reload, the Back button and a bookmark all bring them back.
import type { Settings } from './form.js';
import { recall, remember } from './tab-memory.js';

/** Browsers refuse a page that rewrites its address too often. Past this many writes in a spell, only the last is made. */
const BURST = 25;
/** In ms. */
const [SPELL, PAUSE] = [10_000, 150];

let recentWrites = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

/** The header's links have no settings, so a bare address stands for the one that the page had last. */
export const readAddress = (): Settings =>
  Object.fromEntries(new URLSearchParams(location.search || recall('address')));

/** Writes the settings that differ from their defaults. */
export function writeAddress(settings: Settings, defaults: Settings): void {
  const url = new URL(location.href);
  url.search = String(
    new URLSearchParams(Object.entries(settings).filter(([key, text]) => text !== (defaults[key] ?? ''))),
  );
  remember('address', url.search);
  const write = () => {
    history.replaceState(history.state, '', url);
    recentWrites++;
    setTimeout(() => recentWrites--, SPELL);
  };
  clearTimeout(timer);
  if (url.href === location.href) return;
  if (recentWrites < BURST) write();
  else timer = setTimeout(write, PAUSE);
}
