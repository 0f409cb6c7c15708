import { worded, type Wording } from './wording.js';

export type VoxelErrorCode =
  /** A wrong value, or an unknown option name. */
  | 'bad-option'
  /** The bytes could not be had: network, HTTP status, CORS, a missing path or buffer. */
  | 'load-failed'
  /** No reader knows the bytes. */
  | 'unknown-format'
  /** A known format, damaged. */
  | 'bad-file'
  /** Read, but with no triangles, a vertex that is not finite or an index out of range. */
  | 'bad-mesh'
  /** Past one of the limits. */
  | 'too-large'
  /** WebGL2 is missing, or its context was lost for good. */
  | 'gpu-failed'
  /** The worker could not start, or died. */
  | 'worker-failed';

/** Every failure that input or the platform can cause. The message names the thing, the value and the way out. */
export class VoxelError extends Error {
  override readonly name = 'VoxelError';
  readonly code: VoxelErrorCode;
  /** The message in pieces, if it names options. `reword` spells those another way. */
  declare readonly wording?: Wording;

  constructor(code: VoxelErrorCode, said: string | Wording, options?: ErrorOptions) {
    const { message, wording } = worded(said);
    super(message, options);
    this.code = code;
    if (wording) this.wording = wording;
  }
}

/** The message of anything thrown. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** A user's value, short enough for a message. */
export function quote(value: unknown): string {
  if (Array.isArray(value) || ArrayBuffer.isView(value)) {
    const items = Array.prototype.slice.call(value, 0, 17) as unknown[];
    const shown = items.slice(0, 16).map((item) => (Array.isArray(item) ? '[…]' : quote(item)));
    return `[${shown.join(', ')}${items.length > 16 ? ', …' : ''}]`;
  }
  if (typeof value === 'string') return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
  if (typeof value === 'function') return 'a function';
  return typeof value === 'object' && value !== null ? 'an object' : String(value);
}
