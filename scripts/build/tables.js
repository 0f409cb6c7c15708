// The table of options and the registry of formats as plain data: for the manual, and as dist/options.json.
import { build } from 'esbuild';
import { withoutFormatCode } from './options.js';

const { outputFiles } = await build({
  bundle: true,
  format: 'esm',
  platform: 'node',
  stdin: {
    contents: `export { optionRows } from './pipeline/options/index.js';
      export { GROUPS } from './pipeline/options/row.js';
      export { kebabCase, typedOptions } from './pipeline/options/text.js';
      export { FORMATS, formatsFor } from './formats/registry.js';
      export { FIELD_KINDS } from './volume/field.js';
      export { COMMAND_GROUPS, FLAG_ROWS, flagOf, inFlagNames } from './cli/flags.js';`,
    resolveDir: 'src',
  },
  plugins: [withoutFormatCode],
  write: false,
});

/** What those modules export. */
export const tables = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const { FIELD_KINDS, FORMATS, flagOf, formatsFor, kebabCase, optionRows, typedOptions } = tables;
const isIn = (where, name) => typedOptions(where).some(([other]) => other === name);

/** Every element has a property `style` and a method `normalize`, so the tag declares these two itself. */
const OWN_ATTRIBUTES = { style: 'mesh-style', normalize: 'normalize' };

export const options = optionRows().map(([name, row]) => ({
  name,
  attribute: isIn('tag', name) ? kebabCase(name) : OWN_ATTRIBUTES[name],
  flag: isIn('command', name) ? flagOf([name, row]) : undefined,
  functions: row.takenBy,
  type: row.text,
  expects: row.rule[0],
  choices: row.rule[3],
  isOnByDefault: row.isOnByDefault,
  isSource: row.isSource,
  needsMesh: row.needsMesh,
  group: row.group,
  summary: row.summary,
}));

export const formats = Object.entries(FORMATS).map(([name, format]) => {
  const contents = (verb) => [`${verb}Mesh` in format && 'mesh', `${verb}Volume` in format && 'voxels'].filter(Boolean);
  return {
    name,
    label: format.label,
    extensions: format.extensions,
    headerExtension: format.headerExtension,
    reads: contents('read'),
    writes: contents('write'),
    fields: FIELD_KINDS.filter((kind) => formatsFor(kind).includes(name)),
    holdsColors: format.holds?.includes('colors') ?? false,
    packed: format.packed,
  };
});
