// The options form. Each control is named for the attribute that it sets, and the address bar keeps the changed ones.
import { byId } from '../page.js';

type Control = HTMLInputElement | HTMLSelectElement;

/** Each attribute's text; true for a flag, and false where it is unset. */
export type Attributes = Record<string, string | boolean>;

const SIZES = [8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];

const form = byId<HTMLFormElement>('options');
const size = byId<HTMLInputElement>('size');
const slider = byId<HTMLInputElement>('size-slider');
const controls = ([...form.elements] as Control[]).filter(({ name }) => name);

const isFlag = (control: Control): control is HTMLInputElement => control.type === 'checkbox';
const textOf = (control: Control) => (isFlag(control) ? String(control.checked) : control.value.trim());
const defaults = controls.map(textOf);

export function readOptions(): Attributes {
  const valueOf = (control: Control) => (isFlag(control) ? control.checked : textOf(control) || false);
  return Object.fromEntries(controls.map((control) => [control.name, !control.disabled && valueOf(control)]));
}

/** Restores the options of a bookmark, and calls `onChange` now and after every change. */
export function watchOptions(onChange: () => void): void {
  const changed = () => {
    showSize();
    const { solid, surface } = readOptions();
    byId('union').hidden = !(solid && surface);
    onChange();
    save();
  };
  slider.max = String(SIZES.length - 1);
  slider.addEventListener('input', () => {
    size.value = String(SIZES[slider.valueAsNumber]);
    changed();
  });
  for (const control of controls) control.addEventListener('change', changed);
  restore();
  changed();
}

function showSize(): void {
  const voxels = Number.parseFloat(size.value);
  slider.value = String(SIZES.filter((step) => step <= voxels).length - 1);
  slider.ariaValueText = size.value;
  size.disabled = slider.disabled = Boolean(readOptions()['voxel-size']);
}

function save(): void {
  const changed = controls.filter((control, i) => textOf(control) && textOf(control) !== defaults[i]);
  const url = new URL(location.href);
  url.search = String(new URLSearchParams(changed.map((control) => [control.name, textOf(control)])));
  history.replaceState(null, '', url);
}

function restore(): void {
  const saved = new URLSearchParams(location.search);
  controls.forEach((control, i) => {
    const text = saved.get(control.name);
    if (text === null) return;
    if (isFlag(control)) control.checked = text !== 'false';
    else control.value = text;
    // A select takes only what it lists.
    if (!control.value) control.value = defaults[i];
    const details = control.closest('details');
    if (details) details.open = true;
  });
}
