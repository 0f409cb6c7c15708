import { headOf } from '../../io/bytes.js';
import { formatBySignature } from '../registry.js';

export const formatOf = (bytes: Uint8Array) => formatBySignature('readVolume', bytes, headOf(bytes));

/** An `.img` is bare numbers, which only the `.hdr` beside it makes sense of. */
export const isImageOfPair = ({ name }: { name: string }) => /\.img(\.gz)?$/i.test(name);
