import { Uint8ArrayReader, ZipWriter } from '@zip.js/zip.js/lib/zip-core-custom.js';
import type { Sink } from '../sink.js';

export interface ZipEntry {
  name: string;
  /** The bytes, or their chunks, which may share one buffer. Without a `size`, they must stay under 4 GiB. */
  content: Uint8Array | { size?: number; chunks: AsyncIterator<Uint8Array> };
  compress?: boolean;
}

/** Writes an archive entry by entry. All have the format's first date, so that equal content gives equal files. */
export async function writeZip(entries: Iterable<ZipEntry> | AsyncIterable<ZipEntry>, sink: Sink): Promise<void> {
  const zip = new ZipWriter(new WritableStream<Uint8Array>({ write: (bytes) => sink.write(bytes) }), {
    useWebWorkers: false,
    lastModDate: new Date(1980, 0, 1),
    extendedTimestamp: false,
  });
  for await (const { name, content, compress } of entries) {
    const whole = content instanceof Uint8Array;
    const reader = whole ? new Uint8ArrayReader(content) : { size: content.size, readable: streamOf(content.chunks) };
    // For an unknown size, zip.js would choose Zip64, which some slicers refuse.
    const zip64 = whole || content.size !== undefined ? undefined : false;
    await zip.add(name, reader, { level: compress ? 6 : 0, dataDescriptor: !whole, zip64 });
  }
  await zip.close(new TextEncoder().encode('voxel-view'));
}

function streamOf(chunks: AsyncIterator<Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(stream) {
      const next = await chunks.next();
      if (next.done) stream.close();
      else stream.enqueue(new Uint8Array(next.value));
    },
    cancel: async () => void (await chunks.return?.()),
  });
}
