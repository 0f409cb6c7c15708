import { existsSync } from 'node:fs';
import type { Task } from '../core/task.js';
import type { RgbaImage, Warning } from '../core/types.js';
import { heightLosses, lossesOf, meshLossesOf } from '../formats/losses.js';
import type { Block } from '../formats/minecraft/block.js';
import { FORMATS } from '../formats/registry.js';
import { writeFields, writeVoxels } from '../formats/volume/write.js';
import { isFieldStream, type VoxelStream, type WrittenVoxels } from '../formats/volume/writer.js';
import type { Sink } from '../io/sink.js';
import type { IndexedMesh } from '../mesh/mesh.js';
import type { NumberStream } from '../pipeline/sample.js';
import type { FieldStream } from '../volume/field-stream.js';
import { HOME_CAMERA } from '../preview/view.js';
import type { Findings } from '../volume/stream.js';
import type { Volume } from '../volume/volume.js';
import type { Conversion } from './args.js';
import { optionsFor } from './flags.js';
import type { OutputFormat } from './output-format.js';
import type { Report } from './report.js';
import { watch } from './watch.js';

const PREVIEW_PIXELS = 768;

/** What there is to write. */
export interface Made {
  /** Nothing is voxelized until this is played, unless the work needed the whole grid. */
  voxels: VoxelStream & Findings;
  /** For a list of fields, of which `voxels` is the first. */
  fields?: NumberStream[];
  /** The same voxels, where the work held them whole. */
  solid?: Volume;
  /** For a mesh output. */
  mesh?: IndexedMesh;
  /** For a schematic. */
  blocks?: Block[];
}

/** Has `fill` write the draft of an output. */
export type WriteFile = (path: string, fill: (sink: Sink) => unknown) => Promise<void>;

/** What writing has shown: the solid voxels, and what the output had no place for. */
export interface Written {
  count: number;
  /** In the file of a mesh. */
  triangles?: number;
  files?: Report['files'];
  /** How many of each a schematic needs. */
  blocks?: Record<string, number>;
  warnings: Warning[];
}

/** Writes the output, and the preview if there is one. */
export async function writeOutputs(
  { voxels, fields, solid, mesh, blocks }: Made,
  conversion: Conversion,
  format: OutputFormat,
  write: WriteFile,
  task: Task,
): Promise<Written> {
  const { output, flags } = conversion;
  const { preview } = flags;
  if (format.holds === 'mesh') {
    if (!mesh || !solid) throw new Error('a mesh output needs a mesh');
    const { writeMeshFile } = await import('../formats/mesh/write.js');
    let triangles = 0;
    await write(output, async (sink) => (triangles = await writeMeshFile(mesh, format.name, sink, task)));
    if (preview) await writePng(preview, await drawMesh(mesh, task), write);
    // The colours of labels only tell them apart, so they are no loss.
    return {
      count: solid.count,
      triangles,
      warnings: meshLossesOf(format.name, mesh, {
        colors: !preview && !!mesh.colors && !mesh.parts,
        space: flags.space,
      }),
    };
  }

  // The preview of a schematic shows its blocks.
  const showsBlocks = preview && FORMATS[format.name].holds?.includes('blocks') && !isFieldStream(voxels);
  const shown = showsBlocks ? (await import('../formats/minecraft/build.js')).inBlockColors(voxels, blocks) : voxels;
  let found = undefined as WrittenVoxels | undefined;
  const watched = await watch(shown, preview !== undefined, task);
  const warnings: Warning[] = [];
  if (format.holds === 'slices') warnings.push(...(await writeSlices(watched.stream, format.pathOf, write, task)));
  else if (fields) {
    const streams = [watched.stream as FieldStream, ...fields.slice(1)];
    await write(output, (sink) => writeFields(streams, format.name, sink, task, optionsFor('encodeVolume', flags)));
  } else {
    const options = { ...optionsFor('encodeVolume', flags), blocks, ...(/\.gz$/i.test(output) && { compress: true }) };
    await write(output, async (sink) => (found = await writeVoxels(watched.stream, format.name, sink, task, options)));
    warnings.push(...heightLosses(found?.height ?? 0));
  }
  if (preview && watched.picture) {
    const setting = (await import('./preview-setting.js')).settingOf(conversion, voxels.header);
    await writePng(preview, await watched.picture.render(PREVIEW_PIXELS, task, setting), write);
  }
  const colors = !preview && !flags.sparse && (flags.color || watched.hasColors);
  return {
    count: watched.count,
    blocks: found?.blocks,
    warnings: [...warnings, ...lossesOf(format.name, voxels.header, { colors })],
  };
}

/** Warns of slices above these, which a printer would take as part of the stack. */
async function writeSlices(
  stream: VoxelStream,
  pathOf: (z: number) => string,
  write: WriteFile,
  task: Task,
): Promise<Warning[]> {
  const { pngSlices } = await import('../formats/png/slices.js');
  let z = 0;
  for await (const png of pngSlices(stream, task)) await write(pathOf(z++), (sink) => sink.write(png));
  const message = `${pathOf(z)} and any after it are older files, not slices of this model; remove them`;
  return existsSync(pathOf(z)) ? [{ code: 'older-slices', message }] : [];
}

async function drawMesh(mesh: IndexedMesh, task: Task): Promise<RgbaImage> {
  const { renderMesh } = await import('../preview/mesh-picture.js');
  return renderMesh(mesh, { mode: 'mesh', camera: HOME_CAMERA, width: PREVIEW_PIXELS, height: PREVIEW_PIXELS }, task);
}

async function writePng(path: string, image: RgbaImage, write: WriteFile): Promise<void> {
  const [{ encodeColorPng }, { deflateSync }] = [await import('../formats/png/encode.js'), await import('node:zlib')];
  await write(path, (sink) => sink.write(encodeColorPng(image, (rows) => deflateSync(rows, { level: 1 }))));
}
