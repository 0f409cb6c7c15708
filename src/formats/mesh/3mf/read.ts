import { quote } from '../../../error.js';
import type { Task } from '../../../task.js';
import { setByCorner } from '../corners.js';
import { badFile } from '../errors.js';
import type { Reader } from '../reader.js';
import { flatten, type Group, type Part, place } from '../scene.js';
import { Archive } from './archive.js';
import { Model, type ModelObject, type Reference } from './model.js';

const DEFAULT_UNIT = 'millimeter';
const MILLIMETERS = new Map(
  Object.entries({ micron: 0.001, millimeter: 1, centimeter: 10, inch: 25.4, foot: 304.8, meter: 1000 }),
);

export const read3mf: Reader = async ({ file, color, task }) => {
  const archive = await Archive.open(file.bytes, task);
  const models = new Map<string, { model: Model; colors?: Float32Array }>();
  const modelAt = async (key: string) => {
    let found = models.get(key);
    if (!found) {
      const model = new Model(key, color);
      await archive.parse(key, model);
      models.set(key, (found = { model, colors: model.palette?.colors.toArray() }));
    }
    return found;
  };
  const { model: main } = await modelAt(await archive.findRoot());
  const unit = main.unit ?? DEFAULT_UNIT;
  millimetersIn(unit);

  const root: Group = { name: 'the build', children: [] };
  const groups = new Map<ModelObject, Group>();
  const pending: [Group, Reference[], string][] = [[root, main.items, unit]];
  for (const [parent, references, outerUnit] of pending) {
    for (const { part, id, transform } of references) {
      const { model, colors } = await modelAt(part);
      const object = model.objects.get(id);
      if (!object) throw badFile(`${parent.name} uses object ${id}, which ${quote(part)} does not define`);
      const innerUnit = model.unit ?? unit;
      let group = groups.get(object);
      if (!group) {
        groups.set(object, (group = { name: object.name, part: await partOf(object, colors, task), children: [] }));
        pending.push([group, object.components, innerUnit]);
      }
      const scale = millimetersIn(innerUnit) / millimetersIn(outerUnit);
      parent.children.push(
        place(
          group,
          Array.from(transform, (value, i) => (i < 9 ? value * scale : value)),
        ),
      );
      await task.pause();
    }
  }
  return { ...(await flatten(root, task)), up: 'z', unit };
};

function millimetersIn(unit: string): number {
  const length = MILLIMETERS.get(unit);
  if (!length) throw badFile(`its unit ${quote(unit)} is not one of ${[...MILLIMETERS.keys()].join(', ')}`);
  return length;
}

async function partOf(object: ModelObject, colors: Float32Array | undefined, task: Task): Promise<Part | undefined> {
  if (object.indices.length === 0) return undefined;
  const part = { positions: object.coordinates.toArray(), indices: object.indices.toArray() };
  const rows = object.colorRows.toArray();
  return colors && rows.some((row) => row >= 0) ? setByCorner(part, 'colors', colors, rows, task) : part;
}
