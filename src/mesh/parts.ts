import type { IndexedMesh, MeshPart } from './mesh.js';

/** A part with its defaults filled in. Its triangles are those from `from` up to, and without, `to`. */
export interface PartRange extends Required<Omit<MeshPart, 'label'>> {
  from: number;
  to: number;
}

/** Whether a part is to be subtracted, and has triangles to do it with. */
export const isCut = ({ subtract = false, triangles }: MeshPart) => subtract && triangles > 0;

/** The parts of a checked mesh, in order. A mesh that names none is one part. */
export function partRanges({ parts, indices }: IndexedMesh): PartRange[] {
  const whole: MeshPart = { name: 'mesh', triangles: indices.length / 3 };
  let to = 0;
  return (parts ?? [whole]).map(({ name, triangles, subtract = false, object = 0 }) => {
    const from = to;
    to += triangles;
    return { name, triangles, subtract, object, from, to };
  });
}
