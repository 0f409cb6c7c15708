// From the tag's properties to what a run needs.
import { checkValue, isList, oneOf } from '../core/checks.js';
import { checkOptions, isTakenBy, type OptionName } from '../pipeline/options/index.js';
import { OPERATION_ROWS } from '../pipeline/options/operations.js';
import { PARSERS, toFlag, toNumbers, typedOptions, unsetIfEmpty } from '../pipeline/options/text.js';
import type { SceneOptions, SceneOrder, SceneSource } from '../protocol/scene.js';
import { SHAPES, type ShapeName } from '../shapes/index.js';
import type { TagProperties } from './properties.js';

type Unchecked = Partial<Record<OptionName, unknown>>;

/** What to voxelize and how. Nothing in it is checked yet. */
export interface RunInput {
  mesh?: SceneSource | SceneSource[];
  /** Those of `src` or of `parts`. */
  urls?: string[];
  shape?: string;
  options: Unchecked;
  window?: unknown;
}

/** The options of a function that the tag's properties give. */
export function givenOptions(element: TagProperties, taker: 'convert' | 'encodeVolume'): Unchecked {
  const options: Unchecked = {};
  for (const [name, row] of typedOptions('tag')) {
    const value = isTakenBy(taker, row) ? PARSERS[row.text ?? 'word'](element[name as keyof TagProperties]) : undefined;
    const isOff = value === false && row.text === 'flag' && !row.isOnByDefault;
    if (value !== undefined && !isOff) options[name] = value;
  }
  return options;
}

export const hasOperation = (options: Unchecked) => Object.keys(OPERATION_ROWS).some((name) => name in options);

/** Holds only the source that wins, so that a change to another starts no run. It is `undefined` without any. */
export function runInputOf(element: TagProperties): RunInput | undefined {
  const [mesh, src, shape] = [unsetIfEmpty(element.mesh), unsetIfEmpty(element.src), unsetIfEmpty(element.shape)];
  const options = givenOptions(element, 'convert');
  options.style = unsetIfEmpty(element.meshStyle);
  options.normalize = toFlag(element.normalized) || undefined;
  // The functions default to solid, and the tag to the surface. A field and a smooth mesh are those of the solid in both.
  if (hasOperation(options)) options.solid = true;
  else if (!options.field && options.style !== 'smooth') options.solid ??= false;
  const rest = { options, window: toNumbers(element.window) };
  if (mesh !== undefined) return { mesh, ...rest };
  const parts = typeof element.parts === 'string' ? element.parts.match(/\S+/g) : element.parts;
  if (parts?.length) return { urls: Array.from(parts, String), ...rest };
  if (src !== undefined) return { urls: [String(src)], ...rest };
  return shape === undefined ? undefined : { shape, ...rest };
}

function sameValue(a: unknown, b: unknown): boolean {
  if (!Array.isArray(a) || !Array.isArray(b)) return Object.is(a, b);
  return a.length === b.length && a.every((item, i) => Object.is(item, b[i]));
}

export const sameModel = (a: RunInput, b?: RunInput) =>
  Object.is(a.mesh, b?.mesh) && sameValue(a.urls, b?.urls) && a.shape === b?.shape;

export function sameInput(a: RunInput | undefined, b: RunInput | undefined): boolean {
  if (!a || !b) return a === b;
  const names = Object.keys({ ...a.options, ...b.options }) as OptionName[];
  const sameOptions = names.every((name) => sameValue(a.options[name], b.options[name]));
  return sameModel(a, b) && sameOptions && sameValue(a.window, b.window);
}

/** Whether it need be read only once. Arrays do not count, since their owner may change them. */
export const isFile = ({ urls, mesh }: RunInput) =>
  Boolean(urls) ||
  [mesh]
    .flat(2)
    .every((item) => typeof item === 'string' || [URL, Blob, FileList].some((type) => item instanceof type));

/** A list of files is one model with its textures, and any other list has the parts of one grid. */
export function sourcesOf({ mesh, urls, shape }: RunInput): SceneSource[] {
  if (shape !== undefined) return [SHAPES[checkValue<ShapeName>('shape', oneOf(Object.keys(SHAPES)), shape)]()];
  const isSeveral = Array.isArray(mesh) && !mesh.every((item) => item instanceof Blob);
  return urls ?? (isSeveral ? (mesh as SceneSource[]) : [mesh as SceneSource]);
}

/** The checked options. The source may turn out to be a mesh or a volume file, so it has those of both. */
export function optionsOf({ options }: RunInput): SceneOptions {
  // A `band` that is left on the tag does no harm while it shows no field.
  return checkOptions('convert', options.field ? options : { ...options, band: undefined });
}

export function windowOf({ window }: RunInput): SceneOrder['window'] {
  const rises = (value: unknown) =>
    isList(value, 2, Number.isFinite) && (value as number[])[0] < (value as number[])[1];
  if (window === undefined) return undefined;
  return checkValue('window', ['the value of black and a higher one of white, as in "-160 240"', rises], window);
}
