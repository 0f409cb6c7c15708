// The manual's tables of options, flags and formats. Each stands in its page between two comments that name it.
import { readFile } from 'node:fs/promises';
import { formats, options, tables } from './build/tables.js';

const { COMMAND_GROUPS, FLAG_ROWS, GROUPS, flagOf, inFlagNames } = tables;

export const code = (text) => (text ? `\`${text}\`` : '');
const row = (cells) => `| ${cells.map((cell) => cell.replace(/\s+/g, ' ').replaceAll('|', '\\|')).join(' | ')} |`;
export const table = (head, rows) => [head, head.map(() => '---'), ...rows].map(row).join('\n');

/** A table for each group that has a row. */
function byGroup(groups, columns, rowsOf) {
  return Object.entries(groups)
    .filter(([group]) => rowsOf(group).length > 0)
    .map(([group, heading]) => table([heading, ...columns], rowsOf(group)))
    .join('\n\n');
}

function takers({ functions }) {
  if (functions === 'all') return 'All';
  // Each of these takes all that the one before it does.
  const first = ['voxelize', 'voxelizeField', 'applyOperations'].find((name) => functions.includes(name));
  const others = functions.filter(
    (name) => !['voxelize', 'voxelizeField', 'applyOperations', 'convert'].includes(name),
  );
  return [...others, first].filter(Boolean).map(code).join(', ') || code('convert');
}

const optionTables = byGroup(GROUPS, ['Meaning', 'Taken by'], (group) =>
  options
    .filter((option) => option.group === group)
    .map((option) => [code(option.name), option.summary, takers(option)]),
);

const flagTables = byGroup(COMMAND_GROUPS, [''], (group) =>
  FLAG_ROWS.filter(([, flag]) => flag.group === group).map(([name, flag]) => [
    [flag.short && `-${flag.short}`, [flagOf([name, flag]), flag.value].join(' ').trim()]
      .filter(Boolean)
      .map(code)
      .join(', '),
    inFlagNames(flag.summary),
  ]),
);

const formatTable = table(
  ['Format', 'Name', 'Extensions', 'Read as', 'Written from', 'Fields', 'Colours', 'Packed'],
  formats.map((format) => [
    format.label,
    code(format.name),
    [...format.extensions, format.headerExtension].filter(Boolean).map(code).join(', '),
    format.reads.join(', '),
    format.writes.join(', '),
    format.fields.length > 1 ? 'all' : format.fields.join(),
    format.holdsColors ? 'yes' : '',
    { asked: `with ${code('compress')}`, always: 'always' }[format.packed] ?? '',
  ]),
);

const TABLES = { 'docs/api.md': optionTables, 'docs/cli.md': flagTables, 'docs/formats.md': formatTable };

/** Each page that has such tables, with them written anew. */
export async function pagesWithTables() {
  const pages = Object.entries(TABLES).map(async ([path, text]) => {
    const page = await readFile(path, 'utf8');
    return [path, page.replace(/(?<=<!-- Written by .* -->)[^]*(?=<!-- End -->)/, () => `\n\n${text}\n\n`)];
  });
  return Object.fromEntries(await Promise.all(pages));
}
