import type { EngineRule } from '../../src/grid/engine.js';
import { hasHalfFloats } from '../gl/context.js';
import { gpuFailed } from '../gl/errors.js';
import { waitUntil } from '../gl/fences.js';
import { isFramebufferComplete } from '../gl/textures.js';
import type { Attachment, Device, Draw } from './device.js';
import { probeShaders } from './shaders.js';

/** A half float counts exactly up to here. So fewer triangles than this cannot crowd a column. */
export const COUNTABLE = 2048;
/** The stencil stops counting here. A column with so many marks is called crowded, since it may have had any number. */
export const CROWDED = 255;
/** Slices to an attachment. */
const CHANNELS = 4;

/** Whether a rule counts crossings by facing, which takes half floats. */
export const isCounted = (rule: EngineRule): boolean => rule === 'nonzero' || rule === 'vote';

/**
 * What triangles are drawn into: a pixel for each column, with a colour channel for each slice. WebGL2 cannot combine
 * integers, so marks are added up by blending. Between uses all channels are zero.
 */
export class Slab {
  /** An array with a layer for each attachment. */
  readonly texture: WebGLTexture;
  readonly attachments: number;
  readonly size: [number, number];
  /** The most slices that it holds. */
  readonly slices: number;
  readonly #device: Device;
  readonly #rule: EngineRule;
  readonly #whole: WebGLFramebuffer;
  /** The first attachment alone, which is quicker to draw to. */
  readonly #thin: WebGLFramebuffer;

  constructor(device: Device, rule: EngineRule, size: [number, number]) {
    const { gl } = device;
    const counted = isCounted(rule);
    if (counted && !hasHalfFloats(gl)) throw gpuFailed(`this GPU cannot blend half floats, as fill "${rule}" needs`);
    const attachments = mostAttachments(device, rule);
    this.texture = device.texture(formatOf(gl, rule), ...size, attachments);
    const stencil = counted ? device.texture(gl.DEPTH24_STENCIL8, ...size) : null;
    this.attachments = attachments;
    this.size = size;
    this.slices = attachments * CHANNELS;
    this.#device = device;
    this.#rule = rule;
    this.#whole = device.checkLater(targetOf(device, this.texture, attachments, stencil));
    this.#thin = device.checkLater(targetOf(device, this.texture, 1, stencil));
  }

  /** Blends patches into the first `slices`. If they are `watched`, the stencil counts each column's marks for `probe`. */
  draw(slices: number, watched: boolean, draw: Omit<Draw, 'area'>): Promise<void> {
    const { gl } = this.#device;
    const setState = () => {
      gl.enable(gl.BLEND);
      gl.blendEquation(gl.FUNC_ADD);
      // On 0 and 1 the first is XOR. Adding is OR on bytes, which stop at 1.
      if (this.#rule === 'parity') gl.blendFunc(gl.ONE_MINUS_DST_COLOR, gl.ONE_MINUS_SRC_COLOR);
      else gl.blendFunc(gl.ONE, gl.ONE);
      if (watched) useStencil(gl, gl.ALWAYS, gl.INCR);
    };
    return this.#device.draw(this.#targetFor(slices), { ...draw, area: [0, 0, ...this.size], setState });
  }

  /** Clears a box of pixels, which may be empty. */
  clear(slices: number, [u0, v0, u1, v1]: Int32Array): void {
    const { gl } = this.#device;
    if (u0 >= u1) return;
    this.#device.on(this.#targetFor(slices), () => {
      gl.enable(gl.SCISSOR_TEST);
      gl.scissor(u0, v0, u1 - u0, v1 - v0);
      gl.clearColor(0, 0, 0, 0);
      gl.clear(gl.COLOR_BUFFER_BIT);
    });
  }

  /** Asks whether any column was crowded since the last probe, and starts the count over. `anyCrowded` has the answer. */
  async probe(): Promise<WebGLQuery> {
    const { gl } = this.#device;
    const query = this.#device.own(gl.createQuery(), gl.deleteQuery);
    const setState = () => useStencil(gl, gl.EQUAL, gl.ZERO);
    await this.#device.draw(this.#thin, {
      shaders: probeShaders,
      uniforms: {},
      area: [0, 0, ...this.size],
      setState,
      query,
    });
    gl.flush();
    return query;
  }

  #targetFor(slices: number): WebGLFramebuffer {
    return slices > CHANNELS ? this.#whole : this.#thin;
  }
}

const formatOf = (gl: WebGL2RenderingContext, rule: EngineRule) => (isCounted(rule) ? gl.RGBA16F : gl.RGBA8);

/** Some GPUs offer eight attachments, but not so many bits to a pixel. One pixel is tried, since the answer is waited for. */
export function mostAttachments(device: Device, rule: EngineRule): number {
  const { gl } = device;
  const offered = Math.min(gl.getParameter(gl.MAX_DRAW_BUFFERS), gl.getParameter(gl.MAX_COLOR_ATTACHMENTS));
  const texture = device.texture(formatOf(gl, rule), 1, 1, 8);
  const stencil = isCounted(rule) ? device.texture(gl.DEPTH24_STENCIL8, 1, 1) : null;
  for (let count = offered >= 8 ? 8 : 4; count >= 1; count /= 2) {
    if (device.on(targetOf(device, texture, count, stencil), () => isFramebufferComplete(gl))) return count;
  }
  throw gpuFailed('this GPU cannot draw to a framebuffer that is needed');
}

/** A framebuffer with the first `length` layers of a texture array. */
function targetOf(
  device: Device,
  texture: WebGLTexture,
  length: number,
  stencil: WebGLTexture | null,
): WebGLFramebuffer {
  const { gl } = device;
  const target = device.framebuffer(Array.from({ length }, (_, layer): Attachment => [texture, layer]));
  device.on(target, () =>
    gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_STENCIL_ATTACHMENT, gl.TEXTURE_2D, stencil, 0),
  );
  return target;
}

function useStencil(gl: WebGL2RenderingContext, test: GLenum, change: GLenum): void {
  gl.enable(gl.STENCIL_TEST);
  gl.stencilFunc(test, CROWDED, CROWDED);
  gl.stencilOp(change, change, change);
}

/** Waits for the answers of probes, and deletes them. */
export async function anyCrowded(device: Device, probes: WebGLQuery[]): Promise<boolean> {
  const { gl, task } = device;
  await waitUntil(
    gl,
    () => probes.every((probe) => gl.getQueryParameter(probe, gl.QUERY_RESULT_AVAILABLE)),
    task.signal,
  );
  const crowded = probes.some((probe) => gl.getQueryParameter(probe, gl.QUERY_RESULT));
  for (const probe of probes) device.release(probe);
  return crowded;
}
