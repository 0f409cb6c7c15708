// 3MF, which names its unit and has z up. Each part is an object. Colours are a colour group of the materials extension.
import { IDENTITY } from '../../core/affine.js';
import type { Task } from '../../core/task.js';
import { MILLIMETERS } from '../../core/units.js';
import { writeZip } from '../../io/codecs/zip-writer.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { meshesOfParts } from '../mesh/part-meshes.js';
import { colorOfVertex, coordinateText, lines, RECORDS_PER_STEP, type MeshWriter } from '../mesh/writer.js';
import { weldVertices } from './weld.js';

const XML = '<?xml version="1.0" encoding="UTF-8"?>\n';
const MODEL_PATH = '3D/3dmodel.model';
const CONTENT_TYPES = `${XML}<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="model" ContentType="application/vnd.ms-package.3dmanufacturing-3dmodel+xml"/>
</Types>`;
const RELATIONSHIPS = `${XML}<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
<Relationship Id="rel0" Target="/${MODEL_PATH}" Type="http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel"/>
</Relationships>`;
const CORE = 'xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02"';
const MATERIALS = 'xmlns:m="http://schemas.microsoft.com/3dmanufacturing/material/2015/02"';
/** A quarter turn about x. */
const Y_UP_TO_Z_UP = [1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 0, 0];
/** Those that the format knows. Any other is scaled to millimetres. */
const UNITS = ['micron', 'millimeter', 'centimeter', 'inch', 'foot', 'meter'];

/** Its id. Those of the objects follow. */
const COLOR_GROUP = 1;

const utf8 = (text: string) => new TextEncoder().encode(text);

export const write3mf: MeshWriter = (mesh, sink, task) =>
  writeZip(
    [
      { name: '[Content_Types].xml', content: utf8(CONTENT_TYPES), compress: true },
      { name: '_rels/.rels', content: utf8(RELATIONSHIPS), compress: true },
      { name: MODEL_PATH, content: { chunks: modelXml(mesh, task) }, compress: true },
    ],
    sink,
  );

async function* modelXml(mesh: IndexedMesh, task: Task): AsyncGenerator<Uint8Array> {
  const { indices, colors, up } = mesh;
  const unit = UNITS.find((known) => known === mesh.unit) ?? 'millimeter';
  const scale = unit === mesh.unit ? 1 : (MILLIMETERS.get(mesh.unit ?? '') ?? 1);
  const turn = up === 'y' ? Y_UP_TO_Z_UP : IDENTITY;
  const transform =
    turn === IDENTITY && scale === 1 ? '' : ` transform="${Array.from(turn, (n) => n * scale).join(' ')}"`;
  const palette = colors && (await findPalette(colors, task));

  yield utf8(`${XML}<model unit="${unit}" ${CORE}${palette ? ` ${MATERIALS}` : ''}>\n<resources>\n`);
  if (palette) {
    const list = [...palette.keys()];
    const color = (n: number) => `<m:color color="#${list[n].toString(16).toUpperCase().padStart(6, '0')}"/>\n`;
    yield utf8(`<m:colorgroup id="${COLOR_GROUP}">\n`);
    yield* lines(list.length, color, task, [0, 0.05]);
    yield utf8('</m:colorgroup>\n');
  }
  let items = '';
  let [id, done] = [COLOR_GROUP, 0];
  const progress = () => 0.05 + (0.95 * done) / indices.length;
  for await (const part of meshesOfParts(mesh, task)) {
    const start = progress();
    done += part.indices.length;
    yield* objectXml(part, ++id, palette, task, [start, progress()]);
    items += `<item objectid="${id}"${transform}/>`;
  }
  yield utf8(`</resources>\n<build>${items}</build>\n</model>\n`);
}

/** `palette` gives the place of each colour in the colour group. */
async function* objectXml(
  mesh: IndexedMesh,
  id: number,
  palette: Map<number, number> | undefined,
  task: Task,
  [start, end]: number[],
) {
  const { indices, colors, parts } = mesh;
  const { kept, numberOf } = await weldVertices(mesh, task);
  const text = coordinateText(mesh);
  const placeOf = (vertex: number) => colors && palette?.get(colorOfVertex(colors, vertex));
  const name = parts ? ` name="${escapeXml(parts[0].name)}"` : '';
  const color = palette ? ` pid="${COLOR_GROUP}" pindex="${placeOf(indices[0])}"` : '';
  yield utf8(`<object id="${id}" type="model"${name}${color}>\n<mesh>\n<vertices>\n`);
  const vertex = (at: number) => `<vertex x="${text(at)}" y="${text(at + 1)}" z="${text(at + 2)}"/>\n`;
  yield* lines(kept.length, (n) => vertex(3 * kept[n]), task, [start, (start + end) / 2]);
  yield utf8('</vertices>\n<triangles>\n');
  yield* lines(indices.length / 3, (n) => triangle(indices[3 * n], indices[3 * n + 1], indices[3 * n + 2]), task, [
    (start + end) / 2,
    end,
  ]);
  yield utf8('</triangles>\n</mesh>\n</object>\n');

  function triangle(a: number, b: number, c: number): string {
    const [v1, v2, v3] = [numberOf[a], numberOf[b], numberOf[c]];
    // The format forbids a triangle that names a vertex twice.
    if (v1 === v2 || v2 === v3 || v3 === v1) return '';
    const corners = `<triangle v1="${v1}" v2="${v2}" v3="${v3}"`;
    if (!palette) return `${corners}/>\n`;
    const [p1, p2, p3] = [placeOf(a), placeOf(b), placeOf(c)];
    return `${corners} pid="${COLOR_GROUP}" p1="${p1}"${p1 === p2 && p1 === p3 ? '' : ` p2="${p2}" p3="${p3}"`}/>\n`;
  }
}

/** XML can hold no control characters, not even escaped. */
const escapeXml = (text: string) =>
  text.replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, ' ').replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** The place of each different colour, as 0xRRGGBB, in the order in which they come. */
async function findPalette(colors: Float32Array, task: Task): Promise<Map<number, number>> {
  const places = new Map<number, number>();
  await task.inSteps(colors.length / 3, RECORDS_PER_STEP, (from, to) => {
    for (let vertex = from; vertex < to; vertex++) {
      const rgb = colorOfVertex(colors, vertex);
      if (!places.has(rgb)) places.set(rgb, places.size);
    }
  });
  return places;
}
