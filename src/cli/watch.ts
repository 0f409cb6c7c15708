import type { Task } from '../core/task.js';
import type { RgbaImage } from '../core/types.js';
import { isFieldStream, type VoxelStream } from '../formats/volume/writer.js';
import type { Setting } from '../preview/numbers.js';
import { countSolid } from '../volume/field.js';
import type { Stream } from '../volume/stream.js';
import type { GridHeader } from '../volume/voxel-grid.js';

/** What is learnt of a stream while a writer plays it, so that it need not be made twice. */
export interface Watched {
  stream: VoxelStream;
  /** The solid voxels that have passed. */
  count: number;
  /** Whether any of them had a colour. */
  hasColors: boolean;
  picture?: { render(pixels: number, task: Task, setting: Setting): Promise<RgbaImage> };
}

export async function watch(voxels: VoxelStream, withPicture: boolean, task: Task): Promise<Watched> {
  const watched: Watched = { stream: voxels, count: 0, hasColors: false };
  function tap<Header extends GridHeader, Slab>(stream: Stream<Header, Slab>, see: (slab: Slab) => Promise<void>) {
    async function* slabs() {
      // A writer may start over.
      watched.count = 0;
      for await (const slab of stream.slabs()) {
        await see(slab);
        yield slab;
      }
    }
    return { header: stream.header, slabs };
  }

  if (isFieldStream(voxels)) {
    const picture = withPicture
      ? new (await import('../preview/field-picture.js')).FieldPicture(voxels.header)
      : undefined;
    watched.picture = picture;
    watched.stream = tap(voxels, async (slab) => {
      watched.count += countSolid(voxels.header.kind, slab.data);
      await picture?.add(slab, task);
    });
  } else {
    const picture = withPicture ? new (await import('./volume-picture.js')).VolumePicture(voxels.header) : undefined;
    watched.picture = picture;
    watched.stream = tap(voxels, async (layer) => {
      watched.count += layer.count;
      watched.hasColors ||= layer.colors !== undefined;
      await picture?.add(layer, task);
    });
  }
  return watched;
}
