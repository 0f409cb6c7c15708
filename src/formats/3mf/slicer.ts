// A slicer's project holds meshes that are never printed: modifiers, negative parts, and support blockers and enforcers.
// PrusaSlicer joins them to the object's own triangles, and lists their ranges in a part of its own. Bambu Studio and
// OrcaSlicer make them components of the type "other", and say in a part of their own which ones are negative.
import type { XmlHandler } from '../../io/codecs/xml.js';
import type { Archive } from './archive.js';

const PRUSA_CONFIG = 'metadata/slic3r_pe_model.config';
const BAMBU_CONFIG = 'metadata/model_settings.config';

/** A piece of an object, as a slicer lists it. */
export interface SlicerVolume {
  name?: string;
  role: 'solid' | 'negative' | 'unprinted';
}

/** One that is the triangles of its object from `from` up to, and without, `to`. */
export interface TriangleVolume extends SlicerVolume {
  from: number;
  to: number;
}

export interface SlicerObject {
  name?: string;
  volumes: TriangleVolume[];
  /** In the order of the components, each with the id of its object. */
  components: { id: number; volume: SlicerVolume }[];
}

/** What a slicer says of a component. Copies of a mesh repeat its id, so the place in the list counts first. */
export function componentAt({ components }: SlicerObject, place: number, id: number): SlicerVolume | undefined {
  return (components[place]?.id === id ? components[place] : components.find((other) => other.id === id))?.volume;
}

const ROLES = new Map<string | undefined, SlicerVolume['role']>([
  [undefined, 'solid'],
  ['ModelPart', 'solid'],
  ['normal_part', 'solid'],
  ['NegativeVolume', 'negative'],
  ['negative_part', 'negative'],
]);

/** What a slicer says of the objects of the root model, by their ids. */
export async function readSlicerObjects(archive: Archive): Promise<Map<number, SlicerObject>> {
  const objects = new Map<number, SlicerObject>();
  let object: SlicerObject | undefined;
  let volume: SlicerVolume | undefined;
  const handler: XmlHandler = {
    open(tag, { id, firstid, lastid, subtype, key, value }, decode) {
      const owner = volume ?? object;
      if (tag === 'object') objects.set(Number(id), (object = { volumes: [], components: [] }));
      else if (tag === 'part')
        object?.components.push({ id: Number(id), volume: (volume = { role: ROLES.get(subtype) ?? 'unprinted' }) });
      else if (tag === 'volume') {
        const range: TriangleVolume = { role: 'solid', from: Number(firstid) >>> 0, to: (Number(lastid) >>> 0) + 1 };
        object?.volumes.push(range);
        volume = range;
      } else if (owner && key === 'name') owner.name = decode(value ?? '');
      else if (volume && key === 'volume_type') volume.role = ROLES.get(value) ?? 'unprinted';
    },
    close(tag) {
      if (tag === 'object') object = undefined;
      if (tag === 'volume' || tag === 'part') volume = undefined;
    },
  };
  for (const key of [PRUSA_CONFIG, BAMBU_CONFIG]) if (archive.has(key)) await archive.parse(key, handler);
  return objects;
}
