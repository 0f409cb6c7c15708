// The inner loops of the fields, in AssemblyScript. The build compiles this folder to one WebAssembly module, which
// ../wasm.ts loads. Its arithmetic is exactly specified, so every machine gets the same numbers.
export { coverRows, findSlices, setSweep, startRows, touchedCells } from './coverage';
export { allocate, freeAll } from './memory';
export { setSiteSifting, siftSites } from './sift-sites';
export { setTriangleSifting, siftTriangles } from './sift-triangles';
export { addSites, countSites, newSites, setSiteRange } from './sites';
export { newSlices } from './slices';
export { findBandSlices, splatTriangles } from './splat';
export { setMeasuring, startTile, takeBlocks } from './tile';
