import type { Task } from '../../src/core/task.js';
import { resetState } from '../gl/context.js';
import { Pacer } from '../gl/pacer.js';
import { type Shaders, useProgram } from '../gl/programs.js';
import { checkFramebuffer, createTexture } from '../gl/textures.js';

/** Pixels, as [left, right, top, bottom]. */
export type Area = [number, number, number, number];

/** The framebuffer of one picture. It is drawn to in pieces, of which none is long enough for a driver's watchdog. */
export class Target {
  readonly pacer: Pacer;
  readonly #gl: WebGL2RenderingContext;
  readonly #framebuffer: WebGLFramebuffer;
  readonly #textures: WebGLTexture[] = [];
  #size = [0, 0];

  constructor(gl: WebGL2RenderingContext, task: Task) {
    this.#gl = gl;
    this.#framebuffer = gl.createFramebuffer();
    this.pacer = new Pacer(gl, task);
  }

  /** Draws to a new texture from now on, and returns it. */
  attach(format: GLenum, [width, height]: number[], withDepth = false): WebGLTexture {
    const gl = this.#gl;
    const color = createTexture(gl, format, width, height);
    const depth = withDepth ? createTexture(gl, gl.DEPTH_COMPONENT24, width, height) : null;
    gl.bindTexture(gl.TEXTURE_2D, null);
    this.#textures.push(color, ...(depth ? [depth] : []));
    this.#size = [width, height];
    this.on(() => {
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, color, 0);
      gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.DEPTH_ATTACHMENT, gl.TEXTURE_2D, depth, 0);
      checkFramebuffer(gl);
      gl.clear(gl.DEPTH_BUFFER_BIT);
    });
    return color;
  }

  /** Runs GL calls on the framebuffer, and leaves the context as its other users expect it. */
  on(calls: () => void): void {
    const gl = this.#gl;
    gl.bindFramebuffer(gl.FRAMEBUFFER, this.#framebuffer);
    gl.viewport(0, 0, this.#size[0], this.#size[1]);
    try {
      calls();
    } finally {
      resetState(gl);
    }
  }

  /** Runs a shader for each pixel of an area, a band of rows at a time. A pixel costs as much as `cost` plain fragments. */
  async fill(shaders: Shaders, uniforms: object, [left, right, top, bottom]: Area, cost: number): Promise<void> {
    const gl = this.#gl;
    const rowCost = (right - left) * cost;
    for (let y = top; y < bottom;) {
      const rows = Math.min(bottom - y, Math.ceil(this.pacer.stride / rowCost));
      this.on(() => {
        useProgram(gl, shaders, uniforms);
        gl.enable(gl.SCISSOR_TEST);
        gl.scissor(left, y, right - left, rows);
        gl.drawArrays(gl.TRIANGLES, 0, 3);
      });
      await this.pacer.sent(rows * rowCost);
      y += rows;
    }
  }

  dispose(): void {
    this.pacer.dispose();
    this.#gl.deleteFramebuffer(this.#framebuffer);
    for (const texture of this.#textures) this.#gl.deleteTexture(texture);
  }
}
