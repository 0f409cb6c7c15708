// 3MF, which names its unit and has z up. Colours are a colour group of the materials extension.
import { IDENTITY } from '../../core/affine.js';
import type { Task } from '../../core/task.js';
import { MILLIMETERS } from '../../core/units.js';
import { writeZip } from '../../io/codecs/zip-writer.js';
import type { IndexedMesh } from '../../mesh/mesh.js';
import { coordinateText, lines, RECORDS_PER_STEP, toByte, type MeshWriter } from '../mesh/writer.js';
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
  const { kept, numberOf } = await weldVertices(mesh, task);
  const text = coordinateText(mesh);

  yield utf8(`${XML}<model unit="${unit}" ${CORE}${palette ? ` ${MATERIALS}` : ''}>\n<resources>\n`);
  if (palette) {
    const color = (n: number) => `<m:color color="#${palette.list[n].toString(16).toUpperCase().padStart(6, '0')}"/>\n`;
    yield utf8('<m:colorgroup id="2">\n');
    yield* lines(palette.list.length, color, task, [0, 0.05]);
    yield utf8('</m:colorgroup>\n');
  }
  yield utf8(`<object id="1" type="model"${palette ? ' pid="2" pindex="0"' : ''}>\n<mesh>\n<vertices>\n`);
  const vertex = (at: number) => `<vertex x="${text(at)}" y="${text(at + 1)}" z="${text(at + 2)}"/>\n`;
  yield* lines(kept.length, (n) => vertex(3 * kept[n]), task, [0.05, 0.5]);
  yield utf8('</vertices>\n<triangles>\n');
  yield* lines(
    indices.length / 3,
    (n) => triangle(indices[3 * n], indices[3 * n + 1], indices[3 * n + 2]),
    task,
    [0.5, 1],
  );
  yield utf8('</triangles>\n</mesh>\n</object>\n</resources>\n');
  yield utf8(`<build><item objectid="1"${transform}/></build>\n</model>\n`);

  function triangle(a: number, b: number, c: number): string {
    const [v1, v2, v3] = [numberOf[a], numberOf[b], numberOf[c]];
    // The format forbids a triangle that names a vertex twice.
    if (v1 === v2 || v2 === v3 || v3 === v1) return '';
    const corners = `<triangle v1="${v1}" v2="${v2}" v3="${v3}"`;
    if (!palette) return `${corners}/>\n`;
    const [p1, p2, p3] = [palette.placeOf[a], palette.placeOf[b], palette.placeOf[c]];
    return `${corners} pid="2" p1="${p1}"${p1 === p2 && p1 === p3 ? '' : ` p2="${p2}" p3="${p3}"`}/>\n`;
  }
}

/** The different colours as 0xRRGGBB, and each vertex's place among them. */
async function findPalette(colors: Float32Array, task: Task) {
  const places = new Map<number, number>();
  const placeOf = new Uint32Array(colors.length / 3);
  await task.inSteps(placeOf.length, RECORDS_PER_STEP, (from, to) => {
    for (let n = from; n < to; n++) {
      const rgb = (toByte(colors[3 * n]) << 16) | (toByte(colors[3 * n + 1]) << 8) | toByte(colors[3 * n + 2]);
      placeOf[n] = places.get(rgb) ?? places.size;
      places.set(rgb, placeOf[n]);
    }
  });
  return { list: [...places.keys()], placeOf };
}
