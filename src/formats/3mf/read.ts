import { quote, VoxelError } from '../../core/error.js';
import type { Task } from '../../core/task.js';
import type { Triangles } from '../../core/types.js';
import { MILLIMETERS } from '../../core/units.js';
import { badFile } from '../../io/errors.js';
import type { Material, Mesh, MeshPart } from '../../mesh/mesh.js';
import { Images } from '../mesh/images.js';
import type { Reader, Reading } from '../mesh/reader.js';
import { flatten, type Group, partsOf, place, type Run } from '../mesh/scene.js';
import { Archive, partKey } from './archive.js';
import { settleInwardParts } from './inward.js';
import { ModelParser, type Reference } from './model.js';
import { groupsOf, turnPartsOutward } from './object.js';
import type { PaletteTables } from './palette.js';
import { componentAt, readSlicerObjects, type SlicerObject } from './slicer.js';

const DEFAULT_UNIT = 'millimeter';
const MODIFIERS = "a slicer's modifiers and support blockers or enforcers";

export const read3mf: Reader = async (reading) =>
  new BuildReader(await Archive.open(reading.file.bytes, reading.task), reading).read();

/** An object whose components are still to be placed, or the build with its items. */
interface Parent {
  group: Group;
  references: Reference[];
  unit: string;
  /** Where it has one of its own, or from an object above it. */
  name?: string;
  slicer?: SlicerObject;
  negative?: boolean;
}

/** Follows the build's items down to their meshes. */
class BuildReader {
  readonly #archive: Archive;
  readonly #reading: Reading;
  readonly #images: Images;
  readonly #materials: Material[] = [];
  readonly #models = new Map<string, { model: ModelParser; palette?: PaletteTables }>();
  /** What is not printed or not read, in words. */
  readonly #leftOut = new Set<string>();

  constructor(archive: Archive, reading: Reading) {
    this.#archive = archive;
    this.#reading = reading;
    this.#images = new Images(reading);
  }

  async read(): Promise<Mesh> {
    const { task, warnings } = this.#reading;
    const { model } = await this.#modelAt(await this.#archive.findRoot());
    const unit = model.unit ?? DEFAULT_UNIT;
    millimetersIn(unit);
    const { runs, ofTriangle, ...mesh } = await flatten(await this.#readBuild(model, unit), task);
    for (const what of this.#leftOut) {
      if (mesh.indices.length === 0) throw new VoxelError('bad-mesh', `it has no triangles, only ${what}`);
      warnings.push({ code: 'left-out', message: `the voxels take no account of ${what}` });
    }
    const materials = ofTriangle && { list: this.#materials, ofTriangle };
    return { ...mesh, materials, parts: await partsOfBuild(runs, mesh, task), up: 'z', unit };
  }

  async #modelAt(key: string) {
    let found = this.#models.get(key);
    if (!found) {
      const model = new ModelParser(key, this.#reading.color);
      await this.#archive.parse(key, model);
      const load = (path: string) => this.#images.load(path, () => this.#archive.bytesOf(partKey(path)));
      this.#models.set(key, (found = { model, palette: await model.palette?.finish(this.#materials, load) }));
    }
    return found;
  }

  async #readBuild(main: ModelParser, unit: string): Promise<Group> {
    const { task } = this.#reading;
    const slicerObjects = await readSlicerObjects(this.#archive);
    const root: Group = { name: 'the build', children: [] };
    const groups = new Map<string, Group>();
    const parents: Parent[] = [{ group: root, references: main.items, unit }];
    for (const parent of parents) {
      for (const [index, { part, id, transform, printable }] of parent.references.entries()) {
        const { model, palette } = await this.#modelAt(part);
        const object = model.objects.get(id);
        if (!object) throw badFile(`${parent.group.name} uses object ${id}, which ${quote(part)} does not define`);
        const component = parent.slicer && componentAt(parent.slicer, index, id);
        const negative = parent.negative || component?.role === 'negative';
        const isModifier = component
          ? component.role === 'unprinted'
          : object.type === 'other' && parent.group !== root;
        const unprinted = whyUnprinted(printable, object.type, isModifier && !negative);
        if (unprinted) {
          this.#leftOut.add(unprinted);
          continue;
        }

        const innerUnit = model.unit ?? unit;
        const key = `${part} ${id} ${negative} ${component?.name}`;
        let group = groups.get(key);
        if (!group) {
          const slicer = model === main ? slicerObjects.get(id) : undefined;
          const name = object.givenName || slicer?.name || component?.name || parent.name;
          const volumes = slicer?.volumes ?? [];
          if (volumes.some(({ role }) => role === 'unprinted')) this.#leftOut.add(MODIFIERS);
          for (const shape of object.unread) this.#leftOut.add(`${shape}; export it as plain triangles`);
          if (component ?? slicer) await turnPartsOutward(object, volumes, task);
          const own = await groupsOf(object, { name: name ?? object.name, negative, volumes, palette }, task);
          group = { name: object.name, children: own.map((piece) => place(piece)) };
          groups.set(key, group);
          parents.push({ group, references: object.components, unit: innerUnit, name, slicer, negative });
        }
        const scale = millimetersIn(innerUnit) / millimetersIn(parent.unit);
        const scaled = Array.from(transform, (value, i) => (i < 9 ? value * scale : value));
        parent.group.children.push(place(group, scaled));
        await task.pause();
      }
    }
    return root;
  }
}

function whyUnprinted(printable: boolean, type: string | undefined, isModifier: boolean): string | undefined {
  if (!printable) return 'objects that are marked as not printable';
  if (type === 'support' || type === 'solidsupport') return 'support structures';
  return isModifier ? MODIFIERS : undefined;
}

function millimetersIn(unit: string): number {
  const length = MILLIMETERS.get(unit);
  if (!length) throw badFile(`its unit ${quote(unit)} is not one of ${[...MILLIMETERS.keys()].join(', ')}`);
  return length;
}

/** Each item of the build is one object, whose `subtract` parts spare the others. */
async function partsOfBuild(runs: Run[], { positions, indices }: Triangles, task: Task): Promise<MeshPart[]> {
  if (!runs.some(({ subtract, inward }) => subtract || inward)) return partsOf(runs);
  const items = new Map<number, Run[]>();
  for (const run of runs) (items.get(run.object) ?? items.set(run.object, []).get(run.object))?.push(run);
  let [start, nextObject] = [0, runs[runs.length - 1].object + 1];
  for (const item of items.values()) {
    const end = item.reduce((corner, { triangles }) => corner + 3 * triangles, start);
    const islands = await settleInwardParts(item, { positions, indices: indices.subarray(start, end) }, task);
    for (const island of islands) island.object = nextObject++;
    start = end;
  }
  return partsOf(runs);
}
