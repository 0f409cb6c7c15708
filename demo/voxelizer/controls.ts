// Between the state and the form. Each control is named for its setting.
import { controlsOf, readControls, type Settings, showInControl, textOf } from '../form.js';
import { byId, rounded } from '../shared.js';
import { buildForm } from './fields.js';
import { nameOf } from './model.js';
import { applies, fieldOf, fileOf, hasOperations, styleOf } from './plan.js';
import type { State } from './state.js';
import { inMillimetres, symbolOf } from './units.js';

const SIZES = [8, 16, 24, 32, 48, 64, 96, 128, 192, 256, 384, 512, 768, 1024];

buildForm();

const form = byId<HTMLFormElement>('options');
const slider = byId<HTMLInputElement>('size-slider');
slider.max = String(SIZES.length - 1);

export const controls = controlsOf(form);
const pickers = [...document.querySelectorAll<HTMLButtonElement>('[data-picks]')];

/** Until the visitor chooses a format, it follows what the voxels hold. */
export const DEFAULTS: Settings = { ...readControls(controls), file: '' };

/** The defaults of the settings that a folded section can hide. */
export const FOLDED = Object.fromEntries(
  controls.filter((control) => control.closest('details')).map(({ name }) => [name, DEFAULTS[name]]),
);

/** `isTyping` says that more of the text may follow. */
export function watchControls(onChange: (name: string, text: string, isTyping: boolean) => void): void {
  for (const control of controls) {
    control.addEventListener('input', () => onChange(control.name, textOf(control), control.type === 'text'));
    control.addEventListener('change', () => onChange(control.name, textOf(control), false));
  }
  slider.addEventListener('input', () => onChange('size', String(SIZES[slider.valueAsNumber]), false));
  form.addEventListener('submit', (event) => event.preventDefault());
}

/** For the options that take a file. `onChange` gets none when the visitor takes it away. */
export function watchPickers(onChange: (setting: string, file?: File) => void): void {
  for (const button of pickers) {
    const setting = button.dataset.picks as string;
    const input = button.nextElementSibling as HTMLInputElement;
    button.addEventListener('click', () => (button.value ? onChange(setting) : input.click()));
    input.addEventListener('change', () => {
      if (input.files?.length) onChange(setting, input.files[0]);
      input.value = '';
    });
  }
}

/** Opens the folded sections that hold a setting which is not the default. */
export function revealChanges({ settings }: State): void {
  for (const control of controls) {
    if (settings[control.name] !== DEFAULTS[control.name]) control.closest('details')?.setAttribute('open', '');
  }
}

function explanation(state: State): string {
  const { content, model, settings } = state;
  if (content !== 'mesh') return `${nameOf(model)} holds voxels already, so the options that make them are off.`;
  if (settings.field) return 'A field holds numbers about the solid, and no colours.';
  if (styleOf(state) === 'smooth')
    return 'A smooth mesh is the skin of the solid. Its offset and wall are not rounded to whole voxels.';
  if (model.paths.length > 1) return 'The files are parts of one model. To tell them apart, let voxels hold a label.';
  const isUnion = settings.solid === 'true' && settings.surface && !hasOperations(state);
  return isUnion ? 'The surface is added to the solid. Untick Solid for the surface alone.' : '';
}

/** The model's own size, which tells what the lengths in the form mean. */
function measurements({ loaded, settings }: State): string {
  if (!loaded) return '';
  const sides = [0, 1, 2].map((axis) => loaded.bounds[axis + 3] - loaded.bounds[axis]);
  const unit = symbolOf(loaded.unit) ?? settings.unit;
  const times = (factor: number) => sides.map((side) => rounded(side * factor)).join(' × ');
  if (!unit) return `It measures ${times(1)}, and names no unit.`;
  const factor = inMillimetres(unit) ?? 1;
  return `It measures ${times(1)} ${unit}${factor === 1 ? '' : `, or ${times(factor)} mm`}. Lengths below are in ${unit}.`;
}

/** The settings, with what the file or another setting has decided in the place of those that are off. */
function shownSettings(state: State): Settings {
  const { settings, loaded } = state;
  return {
    ...settings,
    file: fileOf(state),
    unit: symbolOf(loaded?.unit) ?? settings.unit,
    field: fieldOf(state) ?? '',
    ...(hasOperations(state) && { solid: 'true' }),
  };
}

export function showControls(state: State): void {
  const { ownModel, attached } = state;
  const settings = shownSettings(state);
  const opened = byId<HTMLOptionElement>('opened');
  Object.assign(opened, { text: ownModel ? nameOf(ownModel) : '', hidden: !ownModel, disabled: !ownModel });
  for (const control of controls) {
    showInControl(control, settings[control.name]);
    control.disabled = !applies(control.name, state) || control.name in attached;
    // Most stay in their place while they are off, so that the form does not jump.
    const comesAndGoes = control.name === 'band' || control.closest('.if-applies');
    if (comesAndGoes) control.closest('.field, .check')?.toggleAttribute('hidden', control.disabled);
  }
  for (const button of pickers) {
    const setting = button.dataset.picks as string;
    const { name = '' } = attached[setting] ?? {};
    Object.assign(button, {
      value: name,
      textContent: name ? `× ${name}` : 'File…',
      disabled: !applies(setting, state),
    });
    button.closest('.if-applies .field')?.toggleAttribute('hidden', button.disabled);
  }
  const voxels = Number.parseFloat(settings.size);
  showInControl(slider, String(Math.max(0, SIZES.filter((step) => step <= voxels).length - 1)));
  slider.ariaValueText = settings.size;
  slider.disabled = !applies('size', state);
  byId('explanation').textContent = explanation(state);
  byId('measurements').textContent = measurements(state);
  byId('notice').textContent = state.notice ?? '';
}
