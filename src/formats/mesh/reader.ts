import type { IndexedMesh, Mesh } from '../../mesh/mesh.js';
import type { Host } from '../../io/host.js';
import type { SourceFile } from '../source-file.js';
import type { Task } from '../../core/task.js';
import type { Warning } from '../../core/types.js';

/** How far a triangle may lie from its surface, or nothing for the reader's usual. */
export type ChooseDeflection = (voxelSize: number) => number | undefined;

/** One file being read. */
export interface Reading {
  file: SourceFile;
  /** Whether to read colours, materials and textures. */
  color: boolean;
  /** For a format of exact surfaces: has `choose` pick a deflection for the shortest side of the voxels that a mesh is read for. */
  deflectionFor?: (mesh: IndexedMesh, choose: ChooseDeflection) => Promise<number | undefined>;
  host: Host;
  task: Task;
  /** What had to be left out. */
  warnings: Warning[];
}

export type Reader = (reading: Reading) => Promise<Mesh>;

/** Warns of bytes that follow all that the header counts. `counted` is that, as in "12 faces". */
export function warnOfUncounted({ warnings }: Reading, counted: string, bytes: number): void {
  const message = `its header counts ${counted}, and the ${bytes} bytes after those are left out; if the model looks incomplete, export it again`;
  warnings.push({ code: 'left-out', message });
}
