// What a STEP file says of its products, and the tessellating library does not pass on: the unit, the names of bodies
// deep in an assembly, and the parts that lie in other files. A product is a part or an assembly. A body is one solid
// or sheet of a part.
import { quote, VoxelError } from '../../core/error.js';
import { badFile } from '../../io/errors.js';
import { readEntities, type Entity } from './entities.js';

const BODY = /^(MANIFOLD_SOLID_BREP|BREP_WITH_VOIDS|FACETED_BREP|SHELL_BASED_SURFACE_MODEL|TESSELLATED_(SOLID|SHELL))$/;
const DEFINITION = /^PRODUCT_DEFINITION(_WITH_ASSOCIATED_DOCUMENTS)?$/;
const OTHERS = /^PRODUCT|^NEXT_ASSEMBLY|^DOCUMENT_FILE|^SHAPE_DEF|SHAPE_REPRESENTATION|LENGTH_UNIT|GLOBAL_UNIT/;
const WANTED = new RegExp(`${BODY.source}|${OTHERS.source}`);

/** A few lines of nested assemblies can stand for billions of bodies. */
const MOST_BODIES = 1_000_000;
const DEEPEST_ASSEMBLY = 100;

const UNITS: [RegExp, string][] = [
  [/CONVERSION_BASED_UNIT\s*\(\s*'INCH/i, 'inch'],
  [/CONVERSION_BASED_UNIT\s*\(\s*'(FOOT|FEET)/i, 'foot'],
  [/\.MICRO\.|'MICRO/i, 'micron'],
  [/\.CENTI\.|'CENTI/i, 'centimeter'],
  [/\$\s*,\s*\.METRE\.|'MET(RE|ER)/i, 'meter'],
];

export interface Products {
  unit: string;
  /** For each product's name, the names of all its bodies, in the order in which they are placed. */
  bodies: Map<string, string[]>;
  /** The files that it names, if one of its parts has no body here. */
  otherFiles: string[];
}

export function readProducts(bytes: Uint8Array): Products {
  const file = new ProductFile(readEntities(bytes, WANTED));
  const definitions = file.ofType(DEFINITION);
  const bodies = definitions.map((definition) => file.bodiesOf(definition));
  const isWhole = bodies.every((names) => names.length > 0);
  return {
    unit: file.unit(),
    bodies: new Map(definitions.map((definition, i) => [file.nameOf(definition), bodies[i]])),
    otherFiles: isWhole ? [] : [...new Set(file.ofType(/^DOCUMENT_FILE$/).flatMap(({ texts }) => texts.slice(0, 1)))],
  };
}

class ProductFile {
  readonly #entities: Map<number, Entity>;
  /** For each entity's id, those that refer to it. */
  readonly #referrers = new Map<number, Entity[]>();
  readonly #bodies = new Map<Entity, string[]>();

  constructor(entities: Map<number, Entity>) {
    this.#entities = entities;
    for (const id of entities.keys()) this.#referrers.set(id, []);
    for (const entity of entities.values()) for (const id of entity.references) this.#referrers.get(id)?.push(entity);
  }

  ofType(type: RegExp): Entity[] {
    return [...this.#entities.values()].filter((entity) => type.test(entity.type));
  }

  /** That of the first shape that states one. The library converts those of other shapes. */
  unit(): string {
    const contexts = this.ofType(/^$/).filter(({ source }) => source.includes('GLOBAL_UNIT_ASSIGNED_CONTEXT'));
    const length = contexts.flatMap((context) => this.#named(context)).find(({ source }) => /LENGTH_UNIT/.test(source));
    return UNITS.find(([words]) => words.test(length?.source ?? ''))?.[1] ?? 'millimeter';
  }

  /** A definition names a version, and that a product, which has an id and a name. */
  nameOf(definition: Entity): string {
    const products = this.#named(definition).flatMap((version) => this.#named(version));
    const [id = '', name = ''] = products.find(({ type }) => type === 'PRODUCT')?.texts ?? [];
    return name || id;
  }

  bodiesOf(definition: Entity, depth = 0): string[] {
    const known = this.#bodies.get(definition);
    if (known) return known;
    const name = this.nameOf(definition);
    if (depth > DEEPEST_ASSEMBLY) throw badFile(`its assembly ${quote(name)} contains itself`);
    const own = this.#ownBodies(definition);
    const names = own.map(({ texts: [body] }) => (own.length > 1 && body && body !== 'NONE' ? body : name));
    for (const usage of this.#naming(definition, /^NEXT_ASSEMBLY_USAGE_OCCURRENCE$/)) {
      const [parent, child] = this.#named(usage);
      if (parent !== definition || !child) continue;
      for (const body of this.bodiesOf(child, depth + 1)) names.push(body);
      if (names.length > MOST_BODIES) {
        throw new VoxelError('too-large', `its assembly ${quote(name)} has over a million bodies; export a part of it`);
      }
    }
    this.#bodies.set(definition, names);
    return names;
  }

  /** They are items of its shape's representation, or of one that is tied to that. */
  #ownBodies(definition: Entity): Entity[] {
    const representations = this.#naming(definition, /^PRODUCT_DEFINITION_SHAPE$/)
      .flatMap((shape) => this.#naming(shape, /^SHAPE_DEFINITION_REPRESENTATION$/))
      .flatMap((link) => this.#named(link));
    const tied = representations
      .flatMap((representation) => this.#naming(representation, /^SHAPE_REPRESENTATION_RELATIONSHIP$/))
      .flatMap((link) => this.#named(link));
    const items = [...new Set([...representations, ...tied])].flatMap((representation) => this.#named(representation));
    return items.filter(({ type }) => BODY.test(type));
  }

  /** The entities that one refers to. */
  #named({ references }: Entity): Entity[] {
    return references.flatMap((id) => this.#entities.get(id) ?? []);
  }

  /** The entities of a type that refer to one. */
  #naming({ id }: Entity, type: RegExp): Entity[] {
    return (this.#referrers.get(id) ?? []).filter((entity) => type.test(entity.type));
  }
}
