// The platform's own deflate, in a gzip or a zlib (`deflate`) wrapper.
import { Inflater } from '#inflater';
import { messageOf } from '../core/error.js';
import { badFile } from './errors.js';

export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

type Wrapper = 'gzip' | 'deflate';

/** Unpacks no further than is read, and checks the checksum at the end. */
export async function* inflate(bytes: Uint8Array, wrapper: Wrapper): AsyncGenerator<Uint8Array> {
  let at = 0;
  // Small pieces, since a browser unpacks each one whole. They are copied, as a stream takes no shared memory.
  const packed = new ReadableStream<BufferSource>({
    pull: (stream) => (at < bytes.length ? stream.enqueue(bytes.slice(at, (at += 1 << 13))) : stream.close()),
  });
  const reader = packed.pipeThrough(new Inflater(wrapper)).getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
  } catch (error) {
    throw badFile(`its compressed data is damaged or cut off (${messageOf(error)})`);
  } finally {
    await reader.cancel().catch(() => {});
  }
}

/** Packs `chunks`, which may share one buffer, and hands the result to `take` piece by piece. */
export async function deflate(chunks: Chunks, wrapper: Wrapper, take: (packed: Uint8Array) => void): Promise<void> {
  const { readable, writable } = new CompressionStream(wrapper);
  const writer = writable.getWriter();
  const drained = readable.pipeTo(new WritableStream({ write: take }));
  // Each write is awaited, since Node would queue thousands of chunks from a pipe.
  const feed = async () => {
    for await (const chunk of chunks) await writer.write(new Uint8Array(chunk));
    await writer.close();
  };
  try {
    await Promise.all([feed(), drained]);
  } catch (error) {
    await Promise.allSettled([writer.abort(error), drained]);
    throw error;
  }
}
