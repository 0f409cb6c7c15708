import { createUniformSetters, setUniforms } from 'twgl.js';
import { gpuFailed, throwIfLost } from './errors.js';
import { waitUntil } from './fences.js';
import screen from './screen.vert.glsl';

/** The sources of a program, without `#version` and precisions: all is GLSL ES 3.00 and `highp`. */
export interface Shaders {
  /** It names the program in errors and in the cache, so different sources need different names. */
  name: string;
  /** Default: one triangle over the whole viewport, drawn as three vertices. */
  vertex?: string;
  fragment: string;
}

/** A program that the driver was told to link. */
interface Linking {
  program: WebGLProgram;
  stages: WebGLShader[];
  /** Once the driver has been asked: the program's setters, or why it was refused. */
  outcome?: ReturnType<typeof createUniformSetters> | string;
}

const SAMPLERS = ['2D', '3D', '2DArray'].flatMap((shape) => ['', 'i', 'u'].map((kind) => `${kind}sampler${shape}`));
const HEAD = `#version 300 es\n${['float', 'int', ...SAMPLERS].map((type) => `precision highp ${type};`).join('')}\n`;

const programs = new WeakMap<WebGL2RenderingContext, Map<string, Linking>>();

/**
 * Has the driver link programs side by side, and waits for it without holding the thread. A driver that cannot say
 * when it is done is waited for by `useProgram`.
 */
export async function linkPrograms(gl: WebGL2RenderingContext, list: Shaders[]): Promise<void> {
  const parallel = gl.getExtension('KHR_parallel_shader_compile');
  const started = list.map((shaders) => startLinking(gl, shaders));
  const isDone = ({ program, outcome }: Linking) =>
    outcome !== undefined || !parallel || gl.getProgramParameter(program, parallel.COMPLETION_STATUS_KHR);
  await waitUntil(gl, () => started.every(isDone));
}

/** Makes a program current, linked on first use, and sets its uniforms. It throws `gpu-failed` with the driver's log. */
export function useProgram(gl: WebGL2RenderingContext, shaders: Shaders, uniforms: object): WebGLProgram {
  const linking = startLinking(gl, shaders);
  const outcome = (linking.outcome ??= outcomeOf(gl, linking));
  if (typeof outcome === 'string') throw gpuFailed(`WebGL2 refused the ${shaders.name} shader (${outcome})`);
  gl.useProgram(linking.program);
  setUniforms(outcome, uniforms);
  return linking.program;
}

/** It asks the driver nothing, since any question would wait for the answer. */
function startLinking(gl: WebGL2RenderingContext, { name, vertex = screen, fragment }: Shaders): Linking {
  const known = programs.get(gl) ?? new Map<string, Linking>();
  const started = known.get(name);
  if (started) return started;
  const program = gl.createProgram();
  const stages = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].map((type) => {
    const shader = gl.createShader(type) as WebGLShader;
    throwIfLost(gl);
    gl.shaderSource(shader, HEAD + (type === gl.VERTEX_SHADER ? vertex : fragment));
    gl.compileShader(shader);
    gl.attachShader(program, shader);
    return shader;
  });
  gl.linkProgram(program);
  const linking = { program, stages };
  programs.set(gl, known.set(name, linking));
  return linking;
}

function outcomeOf(gl: WebGL2RenderingContext, { program, stages }: Linking): NonNullable<Linking['outcome']> {
  try {
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return createUniformSetters(gl, program);
    const logs = [...stages.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
    return logs
      .join(' ')
      .replace(/[\s\0]+/g, ' ')
      .trim();
  } finally {
    for (const shader of stages) gl.deleteShader(shader);
    // A lost context answers every question with null, which is no fault of the shaders.
    throwIfLost(gl);
  }
}
