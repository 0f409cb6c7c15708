// The inner loops of the fields, in AssemblyScript. The build compiles this folder to one WebAssembly module, which
// ../wasm.ts loads. Its arithmetic is exactly specified, so every machine gets the same numbers.
export { coverRows, findSlices, setSweep, startRows, touchedCells } from './coverage';
export { BLOCK_DISTANCES, measureBlock, refineBlock, setGrid } from './distance';
export { allocate, freeAll } from './memory';
export { measureToSites, newSiteStack } from './nearest-site';
export { addSites, countSites, newSites, setSiteRange } from './sites';
export { findBandSlices, setSplatting, splatTriangles, startTile, takeBlocks } from './splat';
export { boxTriangles, fitNodes, newTree, splitNodes } from './tree';
