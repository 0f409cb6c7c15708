// Links the worker's modules when it runs from a blob, where it has no URL to import from. scripts/build/embed.js
// wraps each module in `define`, and turns each `import()` into this file's `import`, which asks the page for the code.

import type * as Main from './main.js';

declare function importScripts(...urls: string[]): void;

/** What the worker posts to the page, with a port for the answer. */
export interface ChunkRequest {
  /** The numbers of the modules that it needs. */
  chunks: number[];
}

/** Scripts, gzipped and in base64, or why the page could not load them. */
export type ChunkAnswer = string[] | string;

/** By the modules' numbers. A factory runs its module and returns the exports, none of which is ever reassigned. */
const factories: (() => object | undefined)[] = [];
const modules: object[] = [];
let main: typeof Main;

export function define(number: number, factory: () => object | undefined): void {
  factories[number] = factory;
}

export function start(number: number): void {
  main = link(number) as typeof Main;
}

function link(number: number): object {
  return (modules[number] ??= factories[number]() ?? {});
}

/** `needed` are the other late modules that this one is made of. */
async function importLate(number: number, needed: number[]): Promise<object> {
  const chunks = [...needed, number].filter((other) => !factories[other]);
  if (chunks.length > 0) {
    const answer = await askPage({ chunks });
    if (typeof answer === 'string') {
      throw notLoaded(answer, 'reload the page, and check that dist/chunks is served beside voxel-view.js');
    }
    const urls = (await Promise.all(answer.map(unpack))).map((script) => URL.createObjectURL(script));
    try {
      importScripts(...urls);
    } catch {
      // The scripts only define modules, so nothing but a policy can make them fail.
      const advice = 'add blob: to script-src, or name the worker file with configure({ workerUrl })';
      throw notLoaded("the page's Content Security Policy forbids blob: scripts", advice);
    } finally {
      urls.forEach((url) => URL.revokeObjectURL(url));
    }
  }
  return link(number);
}

function notLoaded(why: string, advice: string): Error {
  return new main.VoxelError('worker-failed', `a part of voxel-view could not be loaded (${why}); ${advice}`);
}

function askPage(request: ChunkRequest): Promise<ChunkAnswer> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
    postMessage(request, { transfer: [port2] });
  });
}

function unpack(packed: string): Promise<Blob> {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  const script = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Response(script, { headers: { 'content-type': 'text/javascript' } }).blob();
}

export { importLate as import, link as require };
