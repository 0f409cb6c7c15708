// OBJ in one file, with an object for each part. A colour follows its vertex's coordinates, as Blender, MeshLab and three.js read it.
import { partRanges } from '../../mesh/parts.js';
import { commentFor, coordinateText, lines, toByte, type MeshWriter } from '../mesh/writer.js';

/** Always with a point, since readers take whole numbers to run to 255. */
const CHANNELS = Array.from({ length: 256 }, (_, byte) => (byte / 255).toFixed(4));

export const writeObj: MeshWriter = async (mesh, sink, task) => {
  const { positions, indices, colors } = mesh;
  const text = coordinateText(mesh);
  const color = (at: number) => (colors ? ` ${CHANNELS[toByte(colors[at])]}` : '');
  const vertex = (at: number) =>
    `v ${text(at)} ${text(at + 1)} ${text(at + 2)}${color(at)}${color(at + 1)}${color(at + 2)}\n`;
  const face = (at: number) => `f ${indices[at] + 1} ${indices[at + 1] + 1} ${indices[at + 2] + 1}\n`;

  sink.write(new TextEncoder().encode(`# ${commentFor(mesh)}\n`));
  for await (const chunk of lines(positions.length / 3, (n) => vertex(3 * n), task, [0, 0.5])) sink.write(chunk);
  const progressAt = (triangle: number) => 0.5 + (1.5 * triangle) / indices.length;
  for (const { name, triangles, from, to } of partRanges(mesh)) {
    if (mesh.parts && triangles > 0) sink.write(new TextEncoder().encode(`o ${inOneLine(name)}\n`));
    const faces = lines(triangles, (n) => face(3 * (from + n)), task, [progressAt(from), progressAt(to)]);
    for await (const chunk of faces) sink.write(chunk);
  }
};

/** A `#` would start a comment, and a backslash at the end would join the next line. */
const inOneLine = (name: string) => name.replace(/[\p{Cc}\u2028\u2029#]|\\\s*$/gu, '_').trim() || '_';
