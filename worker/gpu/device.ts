import type { Task } from '../../src/core/task.js';
import { resetState } from '../gl/context.js';
import { watchErrors } from '../gl/errors.js';
import { Pacer } from '../gl/pacer.js';
import { useProgram, type Shaders } from '../gl/programs.js';
import { checkFramebuffer, createTexture } from '../gl/textures.js';

/** The most patches in one draw. Their corners are numbered in 16 bits, where 65535 is reserved. */
export const PATCHES_PER_DRAW = 15 * 1024;

/** A texture to draw into, and for an array the layer. */
export type Attachment = [texture: WebGLTexture, layer?: number];

export interface Draw {
  shaders: Shaders;
  uniforms: object;
  /** The viewport, as x y width height. */
  area: [number, number, number, number];
  /** How many patches to draw. Default: one triangle over the viewport. */
  patches?: number;
  /** About how many fragments it costs. Default: the viewport's. */
  fragments?: number;
  /** Turns on the blending or the stencil test that it needs. */
  setState?(): void;
  /** Takes whether any fragment passed. */
  query?: WebGLQuery;
}

/** The GL objects of one pass, and the way by which it draws. */
export class Device {
  readonly gl: WebGL2RenderingContext;
  readonly task: Task;
  readonly pacer: Pacer;
  readonly #checkErrors: () => void;
  readonly #unchecked: WebGLFramebuffer[] = [];
  readonly #owned = new Map<object | null, () => void>();

  constructor(gl: WebGL2RenderingContext, task: Task) {
    this.gl = gl;
    this.task = task;
    this.pacer = new Pacer(gl, task);
    this.#checkErrors = watchErrors(gl);
  }

  /** Throws unless all calls on the context took effect since the device was made. It waits for the driver. */
  check(): void {
    for (const framebuffer of this.#unchecked.splice(0)) this.on(framebuffer, () => checkFramebuffer(this.gl));
    this.#checkErrors();
  }

  /** Has the next `check` throw if the GPU cannot draw to a framebuffer. */
  checkLater(framebuffer: WebGLFramebuffer): WebGLFramebuffer {
    this.#unchecked.push(framebuffer);
    return framebuffer;
  }

  /** Has `object` deleted by `remove` when it is released, or with the device. */
  own<T extends object | null>(object: T, remove: (object: T) => void): T {
    this.#owned.set(object, () => remove.call(this.gl, object));
    return object;
  }

  release(object: object): void {
    this.#owned.get(object)?.();
    this.#owned.delete(object);
  }

  dispose(): void {
    for (const remove of this.#owned.values()) remove();
    this.#owned.clear();
    this.pacer.dispose();
  }

  /** A texture of zeros; with `layers`, an array. */
  texture(format: GLenum, width: number, height: number, layers?: number): WebGLTexture {
    return this.own(createTexture(this.gl, format, width, height, layers), this.gl.deleteTexture);
  }

  /** A framebuffer that draws to all of `attachments`. */
  target(attachments: Attachment[]): WebGLFramebuffer {
    return this.checkLater(this.framebuffer(attachments));
  }

  /** The same, never checked. Given a framebuffer, it changes that one's attachments. */
  framebuffer(attachments: Attachment[], framebuffer?: WebGLFramebuffer): WebGLFramebuffer {
    const { gl } = this;
    framebuffer ??= this.own(gl.createFramebuffer(), gl.deleteFramebuffer);
    this.on(framebuffer, () => {
      const points = attachments.map(([texture, layer], i) => {
        const point = gl.COLOR_ATTACHMENT0 + i;
        if (layer === undefined) gl.framebufferTexture2D(gl.FRAMEBUFFER, point, gl.TEXTURE_2D, texture, 0);
        else gl.framebufferTextureLayer(gl.FRAMEBUFFER, point, texture, 0, layer);
        return point;
      });
      gl.drawBuffers(points);
    });
    return framebuffer;
  }

  /** Runs GL calls on a framebuffer, and leaves the context as its other users expect it. */
  on<T>(framebuffer: WebGLFramebuffer, calls: () => T): T {
    this.gl.bindFramebuffer(this.gl.FRAMEBUFFER, framebuffer);
    try {
      return calls();
    } finally {
      resetState(this.gl);
    }
  }

  /** Sends one draw, and waits if the GPU has fallen too far behind. */
  draw(framebuffer: WebGLFramebuffer, draw: Draw): Promise<void> {
    const { gl } = this;
    const { area, patches, query } = draw;
    this.on(framebuffer, () => {
      useProgram(gl, draw.shaders, draw.uniforms);
      gl.viewport(...area);
      bindPatchCorners(gl);
      draw.setState?.();
      if (query) gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
      if (patches) gl.drawElements(gl.TRIANGLES, patches * 6, gl.UNSIGNED_SHORT, 0);
      else gl.drawArrays(gl.TRIANGLES, 0, 3);
      if (query) gl.endQuery(gl.ANY_SAMPLES_PASSED);
    });
    return this.pacer.sent(draw.fragments ?? area[2] * area[3]);
  }
}

const patchCorners = new WeakMap<WebGL2RenderingContext, WebGLVertexArrayObject>();

/** Binds indices that make two triangles of every four vertices. There are no attributes: shaders read textures. */
function bindPatchCorners(gl: WebGL2RenderingContext): void {
  const known = patchCorners.get(gl);
  if (known) return gl.bindVertexArray(known);
  const vertexArray = gl.createVertexArray();
  const corners = [0, 1, 2, 2, 1, 3];
  const indices = new Uint16Array(PATCHES_PER_DRAW * 6).map((_, i) => Math.floor(i / 6) * 4 + corners[i % 6]);
  gl.bindVertexArray(vertexArray);
  gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
  gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, indices, gl.STATIC_DRAW);
  patchCorners.set(gl, vertexArray);
}
