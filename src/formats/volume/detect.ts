import { headOf } from '../../io/bytes.js';
import { formatBySignature } from '../registry.js';

export const formatOf = (bytes: Uint8Array) => formatBySignature('readVolume', bytes, headOf(bytes));

export const isGzipped = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b;
