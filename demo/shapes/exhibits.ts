import { cone, cylinder, ringSphere, uvSphere, type IndexedMesh, type Vec3 } from 'voxel-view';
import { rounded } from '../page.js';
import { labelTexture } from './texture.js';

export type Slider = [value: number, min: number, max: number, step: number];
export type Values = Record<string, number | boolean>;

export interface Exhibit {
  title: string;
  parameters: Record<string, Slider | boolean>;
  /** The mesh for the parameters' values, and the code that makes it. */
  make(values: Values, seconds: number): [mesh: IndexedMesh, code: string];
  /** Whether the mesh changes with the time. */
  moves?: boolean;
  /** The colour of a mesh that has none of its own. */
  tint?: string;
}

const radius: Slider = [1, 0.1, 1, 0.05];
const segments: Slider = [64, 3, 200, 1];
const rings: Slider = [32, 2, 100, 1];
const height: Slider = [2, 0.1, 2, 0.1];

function call(name: string, options: object): string {
  const angle = (value: number) => ({ [Math.PI]: 'Math.PI', [2 * Math.PI]: '2 * Math.PI' })[value] ?? rounded(value);
  const text = (value: unknown) => (Array.isArray(value) ? `[${value.map(angle).join(', ')}]` : value);
  const entries = Object.entries(options).map(([key, value]) => `${key}: ${text(value)}`);
  return `${name}({ ${entries.join(', ')} })`;
}

const radians = (degrees: unknown) => (Number(degrees) / 180) * Math.PI;

export const EXHIBITS: Exhibit[] = [
  {
    title: 'Moving ring sphere',
    parameters: { waves: [5, 1, 9, 1], depth: [0.15, 0, 0.3, 0.01] },
    moves: true,
    make({ waves, depth }, seconds) {
      const wave = ([x, y, z]: Vec3) =>
        Math.sin(+waves * x + 2 * seconds) * Math.cos(+waves * y - seconds) * Math.cos(+waves * z + seconds);
      const mesh = ringSphere({
        circles: 49,
        displace: (position) => position.map((value) => value * (1 - +depth * (1 - wave(position)))),
        color: (position) => [0.9 + 0.1 * wave(position), 0.45 + 0.45 * wave(position), 0.45 - 0.35 * wave(position)],
      });
      return [mesh, 'ringSphere({ displace, color })\n// Move its positions, then:\nview.refresh()'];
    },
  },
  {
    title: 'Textured sphere',
    parameters: { radius, rings, segments },
    make: (values) => [
      { ...uvSphere(values), materials: { list: [{ texture: labelTexture }] } },
      `{ ...${call('uvSphere', values)}, materials: { list: [{ texture }] } }`,
    ],
  },
  {
    title: 'Ring sphere',
    tint: '#35c2a5',
    parameters: { radius, circles: [7, 3, 100, 1], segments: [8, 3, 200, 1] },
    make: (values) => [ringSphere(values), call('ringSphere', values)],
  },
  {
    title: 'UV sphere, whole or a patch',
    tint: '#5b9bf5',
    parameters: {
      radius,
      rings,
      segments,
      'latitude from': [30, 0, 85, 5],
      'latitude to': [180, 90, 180, 5],
      'longitude from': [90, 0, 175, 5],
      'longitude to': [360, 180, 360, 5],
    },
    make(values) {
      const range = (name: string): [number, number] => [
        radians(values[`${name} from`]),
        radians(values[`${name} to`]),
      ];
      const options = {
        radius: +values.radius,
        rings: +values.rings,
        segments: +values.segments,
        latitude: range('latitude'),
        longitude: range('longitude'),
      };
      return [uvSphere(options), call('uvSphere', options)];
    },
  },
  {
    title: 'Cone',
    tint: '#ff9f45',
    parameters: { radius, height, segments, caps: true },
    make: (values) => [cone(values), call('cone', values)],
  },
  {
    title: 'Cylinder',
    tint: '#b08cff',
    parameters: { radius, height, segments, caps: true },
    make: (values) => [cylinder(values), call('cylinder', values)],
  },
];
