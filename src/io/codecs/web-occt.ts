// What `#occt` stands for in a browser. The build makes it a chunk of its own.
export { default as createModule } from 'occt-import-js';
export { default as packedWasm } from 'occt-import-js.wasm.gz';
