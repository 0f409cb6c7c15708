// Writes custom-elements.json and docs/element.md from the element's doc comments and the table of options, and the
// manual's other tables. With --check, only compares them.
import { create, ts } from '@custom-elements-manifest/analyzer';
import { litPlugin } from '@custom-elements-manifest/analyzer/src/features/framework-plugins/lit/lit.js';
import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { tables } from './build/tables.js';
import { code, pagesWithTables, table } from './manual-tables.js';

const SOURCE = 'src/element/voxel-view.ts';
const PROPERTIES = 'src/element/properties.ts';
const REFERENCE = 'docs/element.md';

const parse = async (path) => ts.createSourceFile(path, await readFile(path, 'utf8'), ts.ScriptTarget.Latest, true);

const { kebabCase, typedOptions } = tables;

async function ownProperties() {
  const { members } = (await parse(PROPERTIES)).statements.find(({ name }) => name?.text === 'TagProperties');
  return members.map(({ name, type, jsDoc }) => ({
    name: name.text,
    type: { text: type.getText() },
    description: jsDoc[0].comment,
  }));
}

const TYPES = {
  flag: 'boolean | string',
  word: 'string',
  words: 'string | string[]',
  numbers: 'number | ArrayLike<number> | string',
};

const optionProperties = typedOptions('tag').map(([name, { text, summary }]) => ({
  name,
  type: { text: `${TYPES[text]} | null` },
  description: summary,
}));

/** The properties with no attribute, or with one of another name. */
const UNLIKE_NAMES = { mesh: undefined, normalized: 'normalize' };

const properties = [...(await ownProperties()), ...optionProperties].map((property) => ({
  kind: 'field',
  ...property,
  attribute: property.name in UNLIKE_NAMES ? UNLIKE_NAMES[property.name] : kebabCase(property.name),
}));

const source = await parse(SOURCE);
const manifest = create({ modules: [source], plugins: litPlugin() });
const [module] = manifest.modules;
const element = module.declarations.find(({ tagName }) => tagName);
const isPublic = ({ name, description }) => description && !name.startsWith('#');
element.members = [...properties, ...element.members.filter(isPublic)];
element.attributes = properties
  .filter(({ attribute }) => attribute)
  .map(({ attribute, name, type, description }) => ({ name: attribute, type, description, fieldName: name }));
element.superclass = { name: 'LitElement', package: 'lit' };
// Users get the element by importing the bundle, which registers it.
module.path = 'dist/voxel-view.js';
module.exports = [
  {
    kind: 'custom-element-definition',
    name: element.tagName,
    declaration: { name: element.name, module: module.path },
  },
];

const listing = (what, items) =>
  table(
    [what, 'Meaning'],
    items.map(({ name, description }) => [code(name), description]),
  );

const members = element.members.map(({ kind, name, attribute, description }) => [
  code(attribute),
  code(kind === 'method' ? `${name}()` : name),
  description,
]);

const reference = `<!-- Written by \`npm run manifest\` from the doc comments in src/element and from src/pipeline/options. -->

# The \`<${element.tagName}>\` tag

${element.description}

## Attributes, properties and methods

${table(['Attribute', 'Property', 'Meaning'], members)}

## Events

${listing('Event', element.events)}

## Styling

${listing('CSS property', element.cssProperties)}

${listing('Part', element.cssParts)}
`;

const files = { 'custom-elements.json': `${JSON.stringify(manifest, null, 2)}\n` };
for (const [path, text] of Object.entries({ [REFERENCE]: reference, ...(await pagesWithTables()) })) {
  files[path] = await format(text, { ...(await resolveConfig(path)), filepath: path });
}
for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes('--check')) await writeFile(path, text);
  else if (text !== (await readFile(path, 'utf8'))) {
    console.error(`${path} is out of date; run npm run manifest`);
    process.exitCode = 1;
  }
}
