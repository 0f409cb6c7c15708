// Files that the build inlines.
declare module '*.glsl' {
  const source: string;
  export default source;
}
declare module '*.css' {
  const text: string;
  export default text;
}
declare module '*.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
declare module '*-kernels.js' {
  /** Gives the exports of a new instance. */
  export default function instantiate(imports: WebAssembly.Imports): WebAssembly.Exports;
}
declare module '*.wasm.gz' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
declare module '*.so' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
declare module 'embedded-worker' {
  /** The worker, as a classic script. */
  export const script: string;
  /** The packed script of each module that the worker imports late, by its number. */
  export const chunks: (() => Promise<{ default: string }>)[];
}
// The factory behind h5wasm's one shared instance.
declare module '*/hdf5_util.js' {
  export default function createInstance(settings: object): Promise<typeof import('h5wasm').Module>;
}
declare module 'comlink/dist/esm/node-adapter.mjs' {
  export { default } from 'comlink/dist/esm/node-adapter.js';
}

/** AssemblyScript's whole number, in the files that the kernels compile too. */
type i32 = number;
