// Describes a three.js Object3D in plain data that shares its arrays. It runs on the page's thread, so all that can wait
// is left to src/formats/mesh/three-scene.ts.
import { VoxelError } from '../core/error.js';
import type { RgbaImage, Vec3 } from '../core/types.js';
import { fromGeometry, type Geometry } from './geometry.js';
import type { Mesh } from './mesh.js';

/** A three.js Object3D, such as a Scene, a Group or a Mesh, typed without three.js. */
export interface Object3D {
  isObject3D: true;
}

export interface SceneDescription {
  threeObjects: ObjectDescription[];
}

export interface ObjectDescription {
  name: string;
  /** 4 × 4, column by column. */
  world: number[];
  /** Of an InstancedMesh: such a matrix for each instance, and maybe r g b in linear light, and its own positions. */
  instances?: { matrices: Float32Array; colors?: Float32Array; poses?: Float64Array[] };
  /** The triangles of each material. */
  draws: { mesh: Mesh; material?: MaterialDescription }[];
}

export interface MaterialDescription {
  /** In linear light. */
  color: Vec3;
  alphaTest: number;
  map?: Pick<ThreeTexture, 'wrapS' | 'wrapT' | 'magFilter' | 'flipY'> & { image: RgbaImage; matrix: number[] };
}

// What we use of three.js's own classes.
interface ThreeObject {
  name: string;
  visible: boolean;
  children: ThreeObject[];
  /** Of an LOD, the finest first. */
  levels?: { object: ThreeObject }[];
  autoUpdate?: boolean;
  isMesh?: boolean;
  isSkinnedMesh?: boolean;
  isBatchedMesh?: boolean;
  matrixWorld: { elements: number[] };
  position: { clone(): ThreeVector };
  geometry: Geometry & {
    isLineSegmentsGeometry?: boolean;
    morphAttributes: { position?: unknown[] };
    groups: { start: number; count: number; materialIndex?: number }[];
  };
  material: ThreeMaterial | ThreeMaterial[];
  morphTargetInfluences?: number[];
  count: number;
  instanceMatrix?: { array: Float32Array };
  instanceColor?: { array: Float32Array } | null;
  updateWorldMatrix(parents: boolean, children: boolean): void;
  updateMatrixWorld(force: boolean): void;
  morphTexture?: object | null;
  getMorphAt(index: number, target: ThreeObject): void;
  getVertexPosition(index: number, target: ThreeVector): ThreeVector;
}

interface ThreeVector {
  toArray(target: Float64Array, at: number): void;
}

interface ThreeMaterial {
  visible: boolean;
  vertexColors: boolean;
  alphaTest: number;
  color?: { r: number; g: number; b: number };
  map?: ThreeTexture | null;
}

interface ThreeTexture {
  image?: (RgbaImage & ImageBitmap) | null;
  wrapS: number;
  wrapT: number;
  magFilter: number;
  flipY: boolean;
  channel: number;
  matrix: { elements: number[] };
  matrixAutoUpdate: boolean;
  isCompressedTexture?: boolean;
  updateMatrix(): void;
}

/** The meshes that three.js would draw. Like its renderer, this brings their world matrices up to date. */
export function describeScene(source: Object3D, withColor: boolean): SceneDescription {
  const root = source as unknown as ThreeObject;
  root.updateWorldMatrix(true, false);
  root.updateMatrixWorld(true);
  const images = new Map<unknown, RgbaImage | undefined>();
  const threeObjects: ObjectDescription[] = [];
  for (const object of root.visible ? drawnObjects(root) : []) {
    const { name, isMesh, isBatchedMesh, geometry, matrixWorld, instanceMatrix, instanceColor, count } = object;
    // A thick line, such as a Line2, is a mesh whose triangles only its shader puts in place.
    if (!isMesh || geometry.isLineSegmentsGeometry || !('position' in geometry.attributes)) continue;
    if (isBatchedMesh) throw new VoxelError('bad-mesh', 'a BatchedMesh is not read; use an InstancedMesh, or meshes');
    const colors = withColor ? instanceColor?.array : undefined;
    const draws = drawsOf(object, withColor, images);
    const poses = object.morphTexture && draws[0] ? instancePoses(object, draws[0].mesh.positions.length) : undefined;
    const instances = instanceMatrix && { matrices: instanceMatrix.array.subarray(0, 16 * count), colors, poses };
    threeObjects.push({ name, world: matrixWorld.elements, instances, draws });
  }
  return { threeObjects };
}

/** An object and what is visible below it. Of an LOD that is its finest level, whichever a camera last chose. */
function* drawnObjects(object: ThreeObject): Generator<ThreeObject> {
  yield object;
  const levels = object.levels?.map((level) => level.object) ?? [];
  const chosen = levels.find(({ visible }) => visible || object.autoUpdate);
  for (const child of object.children) {
    if (levels.includes(child) ? child === chosen : child.visible) yield* drawnObjects(child);
  }
}

/** The positions of each instance, with the weights that `setMorphAt` gave it. */
function instancePoses(object: ThreeObject, length: number): Float64Array[] {
  const instance: ThreeObject = Object.create(object);
  instance.morphTargetInfluences = object.geometry.morphAttributes.position?.map(() => 0) ?? [];
  return Array.from({ length: object.count }, (_, copy) => {
    object.getMorphAt(copy, instance);
    return posedPositions(instance, length);
  });
}

function drawsOf(object: ThreeObject, withColor: boolean, images: Map<unknown, RgbaImage | undefined>) {
  const { geometry, material: materials } = object;
  const { drawRange } = geometry;
  const groups = Array.isArray(materials) ? geometry.groups : [{ start: 0, count: Infinity }];
  let posed: Float64Array | undefined;
  return groups.flatMap((group) => {
    const material = [materials].flat()[group.materialIndex ?? 0];
    if (!material?.visible) return [];
    const start = Math.max(group.start, drawRange.start);
    const count = Math.min(group.start + group.count, drawRange.start + drawRange.count) - start;
    const map = withColor ? material.map : undefined;
    const uvName = map ? `uv${map.channel || ''}` : undefined;
    const mesh = fromGeometry({ ...geometry, drawRange: { start, count } }, withColor && material.vertexColors, uvName);
    if (object.isSkinnedMesh || object.morphTargetInfluences?.some(Boolean)) {
      mesh.positions = posed ??= posedPositions(object, mesh.positions.length);
    }
    return { mesh, material: withColor ? describeMaterial(material, images) : undefined };
  });
}

function posedPositions(object: ThreeObject, length: number): Float64Array {
  const positions = new Float64Array(length);
  const vertex = object.position.clone();
  for (let at = 0; at < length; at += 3) object.getVertexPosition(at / 3, vertex).toArray(positions, at);
  return positions;
}

function describeMaterial({ color, alphaTest, map }: ThreeMaterial, images: Map<unknown, RgbaImage | undefined>) {
  const described: MaterialDescription = { color: color ? [color.r, color.g, color.b] : [1, 1, 1], alphaTest };
  if (!map?.image?.width || map.isCompressedTexture) return described;
  if (!images.has(map.image)) images.set(map.image, pixelsOf(map.image));
  if (map.matrixAutoUpdate) map.updateMatrix();
  const { wrapS, wrapT, magFilter, matrix } = map;
  // WebGL cannot flip an ImageBitmap as it takes it in.
  const flipY = map.flipY && !`${map.image}`.endsWith('ImageBitmap]');
  const image = images.get(map.image);
  return { ...described, map: image && { image, wrapS, wrapT, magFilter, flipY, matrix: matrix.elements } };
}

/** Nothing for a DataTexture whose data is not r g b a in bytes. */
function pixelsOf(image: RgbaImage & ImageBitmap): RgbaImage | undefined {
  const { width, height, data } = image;
  if (data)
    return data.length === width * height * 4 && data.BYTES_PER_ELEMENT === 1 ? { width, height, data } : undefined;
  const context = new OffscreenCanvas(width, height).getContext('2d') as OffscreenCanvasRenderingContext2D;
  context.drawImage(image, 0, 0);
  return { width, height, data: context.getImageData(0, 0, width, height).data };
}

/** A scene in plain data, which can be handed to a worker. There it is so already. */
export const inPlainData = (scene: object, withColor: boolean) =>
  'isObject3D' in scene ? describeScene(scene as Object3D, withColor) : (scene as SceneDescription);
