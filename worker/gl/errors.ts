// `getError` clears a flag that all users of a context share, so one job could take another's error. Only this file
// calls it, and an error counts against everyone who was at work when it may have happened.
import { VoxelError } from '../../src/core/error.js';
import { say } from '../../src/core/wording.js';

/** WebGL2 has a flag for each of its six errors, and each call of `getError` clears one. */
const ERROR_FLAGS = 6;

/** The last error of each context. Each is a new object, so that a second error of one kind is noticed. */
const lastErrors = new WeakMap<WebGL2RenderingContext, { code: GLenum }>();

export function gpuFailed(cause: string): VoxelError {
  return new VoxelError('gpu-failed', say`${cause}; try again, or use {engine: "cpu"}`);
}

/**
 * Call this before a piece of work. It returns a check that throws `gpu-failed` unless all calls since then took effect.
 * Check before trusting any result: a lost context reads as zeros, and a failed draw changes nothing.
 */
export function watchErrors(gl: WebGL2RenderingContext): () => void {
  const before = collectErrors(gl);
  return () => {
    const last = collectErrors(gl);
    throwIfLost(gl);
    if (!last || last === before) return;
    const outOfMemory = last.code === gl.OUT_OF_MEMORY;
    throw gpuFailed(outOfMemory ? 'the GPU ran out of memory' : `WebGL2 gave the error 0x${last.code.toString(16)}`);
  };
}

export function throwIfLost(gl: WebGL2RenderingContext): void {
  if (gl.isContextLost()) throw gpuFailed('the WebGL2 context was lost');
}

function collectErrors(gl: WebGL2RenderingContext): { code: GLenum } | undefined {
  for (let flag = 0; flag < ERROR_FLAGS; flag++) {
    const code = gl.getError();
    if (code === gl.NO_ERROR) break;
    lastErrors.set(gl, { code });
  }
  return lastErrors.get(gl);
}
