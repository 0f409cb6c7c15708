// The names and colours of labels, which NIfTI has no field for. Programs keep them in extensions of the header.
import type { Label } from '../../volume/labels.js';
import { colorOf, jsonIn } from '../volume/notes.js';

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The first table among the extensions' texts. Their codes tell nothing: TotalSegmentator writes 0. */
export function labelTableIn(extensions: string[]): { names?: unknown; labels?: unknown } | undefined {
  for (const text of extensions) {
    const { names, labels } = { ...(jsonIn(text) as object) } as Record<string, unknown>;
    if (Array.isArray(names) || Array.isArray(labels)) return { names, labels };
    const listed = caretLabels(text) ?? afniLabels(text);
    if (listed?.length) return { labels: listed };
  }
  return undefined;
}

/** Connectome Workbench's XML, which TotalSegmentator writes too: `<Label Key="1" Red="0.5" …>name</Label>`. */
function caretLabels(text: string): Label[] | undefined {
  const table = between(text, '<LabelTable', '</LabelTable>');
  return table
    ?.split(/<Label\s/)
    .slice(1)
    .map((element) => {
      const attributes = element.slice(0, element.indexOf('>'));
      const numberOf = (name: string) => Number(new RegExp(`\\b${name}=["']([^"']*)`).exec(attributes)?.[1]);
      const name = between(element, '<![CDATA[', ']]>') ?? decoded(between(element, '>', '</Label') ?? '');
      return { value: numberOf('Key'), name: name.trim(), color: colorOf(['Red', 'Green', 'Blue'].map(numberOf)) };
    });
}

/** AFNI's table is XML within an attribute, whose rows are `"1" "name"`. */
function afniLabels(text: string): Label[] | undefined {
  const table = between(text, '&lt;VALUE_LABEL_DTABLE', '&lt;/VALUE_LABEL_DTABLE');
  const rows = table && [...decoded(between(`${table}\0`, '&gt;', '\0') ?? '').matchAll(/"(-?\d+)"\s+"([^"]*)"/g)];
  return rows ? rows.map(([, value, name]) => ({ value: Number(value), name })) : undefined;
}

function between(text: string, start: string, end: string): string | undefined {
  const from = text.indexOf(start);
  const to = from < 0 ? -1 : text.indexOf(end, from + start.length);
  return to < 0 ? undefined : text.slice(from + start.length, to);
}

const decoded = (text: string) =>
  text.replace(/&(?:#(\d{1,5})|#x([\da-f]{1,4})|(amp|lt|gt|quot|apos));/gi, (all, decimal, hex, name) =>
    name ? (ENTITIES[name] ?? all) : String.fromCodePoint(decimal ? Number(decimal) : parseInt(hex, 16)),
  );
