// The inner loops of smooth meshes, in AssemblyScript. The build compiles this folder to one WebAssembly module, which
// ../kernels.ts loads. A function that takes `from` and `to` does that part of a pass, so that its caller can pause.
export { startEdits } from './edits';
export { fieldSlices, startField } from './field';
export { setFrame } from './frame';
export {
  addGradients,
  bookMoves,
  findRates,
  moveByDebts,
  noteSmoothing,
  offerDebts,
  startRepaying,
  sumAreas,
  takeDebts,
} from './keep-volume';
export { resize } from './list';
export {
  addCubes,
  addVertices,
  firstWordOf,
  followCut,
  markField,
  sliceBits,
  startCubes,
  startSlice,
} from './marching-cubes';
export { findHits, queueTriangles, startHits } from './sharp/edge-hits';
export { closeAtBorder, startRefining } from './sharp/exact-crossings';
export {
  addFans,
  joinFans,
  keepNearFeatures,
  markFeatures,
  startAttempt,
  startJoining,
  startSharpening,
} from './sharp/fans';
export { findFanPoints } from './sharp/feature-points';
export { features, findFeatures } from './sharp/features';
export { findBends, moveOntoLevels, startBends, sumNormals } from './sharp/level-crossings';
export { setProjection, sourceCorners, sourcePoints } from './sharp/sources';
export { exact, setTolerance } from './simplify/limits';
export { linkTriangles, startLinks } from './simplify/links';
export { anchors, keepOriginal } from './simplify/original-edges';
export { owners } from './simplify/original-vertices';
export { endPiece, endSweeps, startPiece } from './simplify/piece';
export { setPieceBounds } from './simplify/repay';
export { errors, isForgotten } from './simplify/replace';
export { collapseVertices, markFlatFaces, repayDebts, startSweep } from './simplify/sweeps';
export { noteSolid, solidWords } from './solid';
export { corners, vertices } from './surface';
export { findSuspects, nearby, search, startRound, startSearch, startUncrossing, undoneCount } from './uncross';
export {
  borrowedCorners,
  borrowedTriangles,
  cutSeams,
  endCut,
  moveTriangles,
  moveVertices,
  newSeam,
  pieceTriangles,
  pieceVertices,
  sortTriangles,
  startCut,
  takenCorners,
  takenVertices,
} from './workpiece';
