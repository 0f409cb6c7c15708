// Writes custom-elements.json and docs/element.md from the element's doc comments. With --check, only compares them.
import { create, ts } from '@custom-elements-manifest/analyzer';
import { litPlugin } from '@custom-elements-manifest/analyzer/src/features/framework-plugins/lit/lit.js';
import { readFile, writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';

const SOURCE = 'src/element/voxel-view.ts';
const REFERENCE = 'docs/element.md';

const source = ts.createSourceFile(SOURCE, await readFile(SOURCE, 'utf8'), ts.ScriptTarget.Latest, true);
const manifest = create({ modules: [source], plugins: litPlugin() });
const [module] = manifest.modules;
const element = module.declarations.find(({ tagName }) => tagName);
element.members = element.members.filter(({ name, description }) => description && !name.startsWith('#'));
// Users get the element by importing the bundle, which registers it.
module.path = 'dist/voxel-view.js';
module.exports = [
  {
    kind: 'custom-element-definition',
    name: element.tagName,
    declaration: { name: element.name, module: module.path },
  },
];

const code = (text) => (text ? `\`${text}\`` : '');
const row = (cells) => `| ${cells.map((cell) => cell.replace(/\s+/g, ' ').replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(row).join('\n');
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

const reference = `<!-- Written by \`npm run manifest\` from the doc comments in ${SOURCE}. -->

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

const files = {
  'custom-elements.json': `${JSON.stringify(manifest, null, 2)}\n`,
  [REFERENCE]: await format(reference, { ...(await resolveConfig(REFERENCE)), filepath: REFERENCE }),
};
for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes('--check')) await writeFile(path, text);
  else if (text !== (await readFile(path, 'utf8'))) {
    console.error(`${path} is out of date; run npm run manifest`);
    process.exitCode = 1;
  }
}
