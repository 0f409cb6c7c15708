// What the WebAssembly of ./kernels offers. Each function and each list is described there.

/** A list in the kernels' memory, or a number of theirs. */
export type Global = WebAssembly.Global;
/** Does a part of a pass. */
type Pass<More extends unknown[] = []> = (from: number, to: number, ...more: More) => void;
type Point = [x: number, y: number, z: number];

interface Cubes {
  fieldSlices: Global;
  sliceBits: Global;
  solidWords: Global;
  startCubes(ofField: boolean, withColors: boolean, withDebts: boolean, withDiagonals: boolean): void;
  startField(ofDistances: boolean, unit: number): void;
  startSlice(): void;
  firstWordOf(y: number): number;
  markField: Pass;
  noteSolid: Pass;
  addVertices: Pass;
  addCubes: Pass;
  followCut: Pass;
}

interface Cuts {
  pieceVertices: Global;
  pieceTriangles: Global;
  borrowedTriangles: Global;
  takenVertices: Global;
  takenCorners: Global;
  borrowedCorners: Global;
  cutSeams: Global;
  newSeam(): number;
  startCut(): void;
  sortTriangles: Pass<[height: number]>;
  moveVertices: Pass;
  moveTriangles: Pass;
  endCut(): void;
}

interface Debts {
  startRepaying(): void;
  noteSmoothing: Pass;
  bookMoves: Pass<[height: number]>;
  addGradients: Pass;
  findRates: Pass<[top: number]>;
  sumAreas: Pass;
  offerDebts: Pass;
  takeDebts: Pass;
  moveByDebts: Pass;
}

interface Hits {
  sourcePoints: Global;
  sourceCorners: Global;
  startHits(): void;
  queueTriangles: Pass;
  startRefining(firstVertex: number, mayBeSkin: boolean): void;
  findHits(count: number): boolean;
  closeAtBorder(): void;
  setProjection(...awayAndDistances: [...Point, fromMesh: number, level: number]): void;
}

interface Sharpening {
  features: Global;
  startBends(): void;
  sumNormals: Pass;
  findBends: Pass;
  moveOntoLevels: Pass<[done: number, top: number]>;
  startSharpening(): void;
  findFeatures: Pass<[height: number]>;
  findFanPoints: Pass;
  startAttempt(): number;
  markFeatures: Pass;
  keepNearFeatures: Pass;
  addFans: Pass;
  startJoining(): void;
  joinFans: Pass;
}

interface Uncrossing {
  nearby: Global;
  undoneCount: Global;
  startEdits(): void;
  startUncrossing(): void;
  startRound(): void;
  findSuspects: Pass;
  startSearch(): void;
  search(work: number): boolean;
}

interface Simplifying {
  exact: Global;
  anchors: Global;
  owners: Global;
  errors: Global;
  isForgotten: Global;
  setTolerance(tolerance: number, hasColors: boolean): void;
  setPieceBounds(front: number, back: number, bottom: number, top: number): void;
  startLinks(): void;
  linkTriangles: Pass;
  keepOriginal(): void;
  startPiece(hasHistory: boolean): void;
  startSweep(): number;
  collapseVertices: Pass<[allowed: number]>;
  repayDebts: Pass;
  markFlatFaces(firstTriangle: number, width: number): void;
  endSweeps(): void;
  endPiece(): void;
}

export interface Wasm extends Cubes, Cuts, Debts, Hits, Sharpening, Uncrossing, Simplifying {
  memory: WebAssembly.Memory;
  vertices: Global;
  corners: Global;
  resize(list: number, length: number): void;
  setFrame(...numbers: [...dims: Point, ...spacing: Point, margin: number, clearance: number]): void;
}
