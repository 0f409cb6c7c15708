// What the state asks of the tag. The picture and the snippet are both made from this.
import { formats, type FormatData } from 'voxel-view/options.json';
import type { Settings } from '../form.js';
import type { Model } from './model.js';
import { optionOf, OPTIONS } from './options.js';
import type { State } from './state.js';

export interface Plan {
  model: Model;
  /** A flag has `true` or `false`. */
  attributes: Settings;
  /** The attributes that name a file of the visitor's. */
  attached: Record<string, File>;
  /** What is wrong with a setting that the library would misread. */
  mistake?: string;
}

export const styleOf = ({ settings }: State) => /^(smooth|blocks) /.exec(settings.file)?.[1];

/** The kind of numbers that the voxels will hold, if any. */
export function fieldOf(state: State): string | undefined {
  const { content, settings } = state;
  if (applies('field', state)) return settings.field || undefined;
  const becomesBits = settings.threshold.trim() || (content !== 'distance' && hasOperations(state));
  return content === 'bits' || becomesBits ? undefined : settings.kind || content;
}

/** The entry in the list of downloads: a format of voxels, or the style and the format of a mesh. */
export const fileOf = (state: State) => state.settings.file || (fieldOf(state) ? 'vti' : 'vox');

export const formatOf = (state: State) =>
  formats.find(({ name }) => name === fileOf(state).split(' ').at(-1)) as FormatData;

const isSet = (setting: string, { settings, attached }: State) =>
  setting in attached || !['', 'false'].includes(settings[setting]?.trim() ?? '');

export const hasOperations = (state: State) =>
  OPTIONS.some(({ group, setting }) => group === 'operations' && isSet(setting, state));

const fitsGrid = (state: State) => !isSet('like', state);
const makesBits = (state: State) => !state.settings.field && styleOf(state) !== 'smooth';
const hasColors = (state: State) => isSet('color', state) && !fieldOf(state);

/** When a setting bears on the result, for those that do not always. */
const CONDITIONS: Record<string, (state: State) => boolean> = {
  size: (state) => fitsGrid(state) && !isSet('voxel-size', state),
  'voxel-size': fitsGrid,
  bounds: fitsGrid,
  padding: fitsGrid,
  tight: fitsGrid,
  space: (state) => !fitsGrid(state),
  unit: ({ loaded }) => !loaded?.unit,
  solid: (state) => makesBits(state) && !hasOperations(state),
  surface: (state) => makesBits(state) || state.settings.field === 'label',
  'keep-thin': ({ settings }) => !settings.fill,
  field: ({ content }) => content === 'mesh' || content === 'bits',
  band: (state) => applies('field', state) && ['distance', 'unsigned'].includes(state.settings.field),
  color: (state) => state.content === 'mesh' && !state.settings.field,
  format: ({ content }) => content === 'mesh',
  labels: ({ content, settings }) => content !== 'mesh' || settings.field === 'label',
  palette: hasColors,
  dither: (state) => hasColors(state) && isSet('palette', state),
  tolerance: (state) => styleOf(state) === 'smooth',
  compress: (state) => formatOf(state).packed === 'asked',
  sparse: (state) => fileOf(state) === 'npz',
  'block-table': (state) => ['schem', 'litematic'].includes(fileOf(state)),
};

/** Whether a setting bears on the result. The others are turned off, and left out. */
export function applies(setting: string, state: State): boolean {
  const option = optionOf(setting);
  const isForOtherInput = state.content === 'mesh' ? option?.functions.includes('loadVolume') : option?.needsMesh;
  return !isForOtherInput && (CONDITIONS[setting]?.(state) ?? true);
}

/** As in `0,05` or `1,5 2`, which would pass for a list. */
const DECIMAL_COMMA = /^(?=.*,)[-+]?\d*(,\d+)?(\s+[-+]?\d*(,\d+)?)*$/;

export function planOf(state: State): Plan {
  const plan: Plan = { model: state.model, attributes: {}, attached: {} };
  const { attributes } = plan;
  for (const { setting, attribute, label, type, isOnByDefault } of OPTIONS) {
    if (!attribute || !applies(setting, state)) continue;
    const text = state.settings[setting]?.trim();
    if (setting in state.attached) plan.attached[setting] = state.attached[setting];
    else if (text && (type !== 'flag' || text !== String(Boolean(isOnByDefault)))) attributes[setting] = text;
    if (type === 'numbers' && setting !== 'labels' && DECIMAL_COMMA.test(text)) {
      plan.mistake = `${label} "${text}" has a comma within a number; write it as in 0.05 or 1000`;
    }
  }
  const style = styleOf(state);
  if (style) attributes['mesh-style'] = style;
  // Beside a surface, the solid would otherwise be left out.
  if (attributes.field === 'label' && attributes.surface) attributes.solid = 'true';
  // A mesh's grid is fitted around its offset, but a file's grid stays unless it is padded.
  const room = Math.ceil(Number(attributes.offset) / (state.fileVoxel ?? Infinity));
  if (room > 0 && applies('padding', state)) attributes.padding ??= String(room);
  return plan;
}
