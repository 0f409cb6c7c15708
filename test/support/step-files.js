// Writes STEP files (AP214) of boxes, cylinders, balls and rings, whose volumes are known exactly.

const real = (number) => (Number.isInteger(number) ? `${number}.` : `${number}`);
const list = (items) => `(${items.join(',')})`;

const LENGTH_UNITS = {
  millimeter: () => '(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))',
  meter: () => '(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT($,.METRE.))',
  inch(add) {
    const length = add(`LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),${add(LENGTH_UNITS.millimeter())})`);
    const exponents = add('DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)');
    return `(CONVERSION_BASED_UNIT('INCH',${length})LENGTH_UNIT()NAMED_UNIT(${exponents}))`;
  },
};

class StepWriter {
  lines = [];
  add = (entity) => `#${this.lines.push(`#${this.lines.length + 1}=${entity};`)}`;
  point = (at) => this.add(`CARTESIAN_POINT('',${list(at.map(real))})`);
  direction = (to) => this.add(`DIRECTION('',${list(to.map(real))})`);
  vertex = (at) => this.add(`VERTEX_POINT('',${this.point(at)})`);
  frame = (at, z = [0, 0, 1], x = [1, 0, 0]) =>
    this.add(`AXIS2_PLACEMENT_3D('',${this.point(at)},${this.direction(z)},${this.direction(x)})`);

  /** Each of `loops` lists edges, and whether the loop runs along each. */
  face(surface, ...loops) {
    const oriented = ([edge, along]) => this.add(`ORIENTED_EDGE('',*,*,${edge},${along ? '.T.' : '.F.'})`);
    const bound = (edges) => this.add(`FACE_BOUND('',${this.add(`EDGE_LOOP('',${list(edges.map(oriented))})`)},.T.)`);
    return this.add(`ADVANCED_FACE('',${list(loops.map(bound))},${this.add(surface)},.T.)`);
  }

  circle(vertex, frame, radius) {
    return this.add(`EDGE_CURVE('',${vertex},${vertex},${this.add(`CIRCLE('',${frame},${real(radius)})`)},.T.)`);
  }

  box([min, max]) {
    const corner = (bits) => [0, 1, 2].map((axis) => ((bits >> axis) & 1 ? max : min)[axis]);
    const unit = (axis, sign = 1) => [0, 1, 2].map((other) => (other === axis ? sign : 0));
    const vertices = Array.from({ length: 8 }, (_, bits) => this.vertex(corner(bits)));
    const edges = {};
    const edge = (a, b) => {
      const [low, high] = [a & b, a | b];
      const line = () =>
        `LINE('',${this.point(corner(low))},${this.add(`VECTOR('',${this.direction(unit(Math.log2(a ^ b)))},1.)`)})`;
      edges[[low, high]] ??= this.add(`EDGE_CURVE('',${vertices[low]},${vertices[high]},${this.add(line())},.T.)`);
      return [edges[[low, high]], a < b];
    };
    return [0, 1, 2, 3, 4, 5].map((side) => {
      const [axis, isHigh] = [side >> 1, side & 1];
      const [u, v] = [1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3)];
      const ring = (isHigh ? [0, u, u | v, v] : [0, v, u | v, u]).map((bits) => bits | (isHigh << axis));
      const plane = `PLANE('',${this.frame(corner(ring[0]), unit(axis, isHigh ? 1 : -1), unit((axis + 1) % 3))})`;
      return this.face(
        plane,
        ring.map((bits, i) => edge(bits, ring[(i + 1) % 4])),
      );
    });
  }

  /** It stands on the origin. */
  cylinder([radius, height]) {
    const [bottom, top] = [0, height].map((z) =>
      this.circle(this.vertex([radius, 0, z]), this.frame([0, 0, z]), radius),
    );
    return [
      this.face(`CYLINDRICAL_SURFACE('',${this.frame([0, 0, 0])},${real(radius)})`, [[bottom, true]], [[top, false]]),
      this.face(`PLANE('',${this.frame([0, 0, 0], [0, 0, -1])})`, [[bottom, false]]),
      this.face(`PLANE('',${this.frame([0, 0, height])})`, [[top, true]]),
    ];
  }

  ball(radius) {
    const bound = this.add(`FACE_BOUND('',${this.add(`VERTEX_LOOP('',${this.vertex([0, 0, -radius])})`)},.T.)`);
    const surface = this.add(`SPHERICAL_SURFACE('',${this.frame([0, 0, 0])},${real(radius)})`);
    return [this.add(`ADVANCED_FACE('',(${bound}),${surface},.T.)`)];
  }

  ring([major, minor]) {
    const vertex = this.vertex([major + minor, 0, 0]);
    const around = this.circle(vertex, this.frame([0, 0, 0]), major + minor);
    const across = this.circle(vertex, this.frame([major, 0, 0], [0, -1, 0]), minor);
    const surface = `TOROIDAL_SURFACE('',${this.frame([0, 0, 0])},${real(major)},${real(minor)})`;
    return [
      this.face(
        surface,
        [around, across, around, across].map((edge, i) => [edge, i < 2]),
      ),
    ];
  }

  /** A body is `{ name, color }` and one of `box`, `cylinder`, `ball` and `ring`. */
  body({ name = '', color, ...shape }) {
    const [[kind, size]] = Object.entries(shape);
    const solid = this.add(`MANIFOLD_SOLID_BREP('${name}',${this.add(`CLOSED_SHELL('',${list(this[kind](size))})`)})`);
    if (!color) return solid;
    const wrappers = [
      "FILL_AREA_STYLE_COLOUR('',@)",
      "FILL_AREA_STYLE('',(@))",
      'SURFACE_STYLE_FILL_AREA(@)',
      "SURFACE_SIDE_STYLE('',(@))",
      'SURFACE_STYLE_USAGE(.BOTH.,@)',
      'PRESENTATION_STYLE_ASSIGNMENT((@))',
      `STYLED_ITEM('',(@),${solid})`,
      `MECHANICAL_DESIGN_GEOMETRIC_PRESENTATION_REPRESENTATION('',(@),${this.context})`,
    ];
    wrappers.reduce(
      (inner, outer) => this.add(outer.replace('@', inner)),
      this.add(`COLOUR_RGB('',${color.map(real)})`),
    );
    return solid;
  }

  /** A product is `{ name, at }` and has `bodies`, other products as `parts`, or its shape in another `file`. */
  product({ name, bodies = [], parts = [], file }) {
    const { add, context, application } = this;
    const product = add(`PRODUCT('${name}','${name}','',(${add(`PRODUCT_CONTEXT('',${application},'mechanical')`)}))`);
    const version = add(`PRODUCT_DEFINITION_FORMATION('','',${product})`);
    const stage = add(`PRODUCT_DEFINITION_CONTEXT('part definition',${application},'design')`);
    const definition = add(`PRODUCT_DEFINITION('design','',${version},${stage})`);
    const [origin, ...places] = [[0, 0, 0], ...parts.map(({ at = [0, 0, 0] }) => at)].map((at) => this.frame(at));
    const items = list([origin, ...places, ...bodies.map((body) => this.body(body))]);
    const shape = add(`${bodies.length > 0 ? 'ADVANCED_BREP_' : ''}SHAPE_REPRESENTATION('',${items},${context})`);
    add(`SHAPE_DEFINITION_REPRESENTATION(${add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`)},${shape})`);
    if (file) {
      const document = add(`DOCUMENT_FILE('${file}','','',${add("DOCUMENT_TYPE('geometry')")},'',$)`);
      add(`APPLIED_DOCUMENT_REFERENCE(${document},'',(${definition}))`);
    }
    for (const [i, part] of parts.entries()) {
      const child = this.product(part);
      const usage = add(`NEXT_ASSEMBLY_USAGE_OCCURRENCE('${i}','','',${definition},${child.definition},$)`);
      const move = add(`ITEM_DEFINED_TRANSFORMATION('','',${child.origin},${places[i]})`);
      const tie = add(
        `(REPRESENTATION_RELATIONSHIP('','',${child.shape},${shape})` +
          `REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(${move})SHAPE_REPRESENTATION_RELATIONSHIP())`,
      );
      add(`CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(${tie},${add(`PRODUCT_DEFINITION_SHAPE('','',${usage})`)})`);
    }
    return { definition, shape, origin };
  }
}

/** The text of a file that holds one product. */
export function stepFile(product, unit = 'millimeter') {
  const writer = new StepWriter();
  const { add } = writer;
  const units = [
    LENGTH_UNITS[unit](add),
    '(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))',
    '(NAMED_UNIT(*)SI_UNIT($,.STERADIAN.)SOLID_ANGLE_UNIT())',
  ];
  writer.application = add("APPLICATION_CONTEXT('automotive design')");
  writer.context = add(
    `(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT(${list(units.map(add))})REPRESENTATION_CONTEXT('',''))`,
  );
  writer.product(product);
  const header = `FILE_DESCRIPTION((''),'2;1');\nFILE_NAME('','',(''),(''),'','','');\nFILE_SCHEMA(('AUTOMOTIVE_DESIGN'));`;
  return `ISO-10303-21;\nHEADER;\n${header}\nENDSEC;\nDATA;\n${writer.lines.join('\n')}\nENDSEC;\nEND-ISO-10303-21;\n`;
}

/** A part that is one box from the origin. */
export const stepBox = (size, unit) => stepFile({ name: 'box', bodies: [{ box: [[0, 0, 0], size] }] }, unit);

const part = (name, at, body) => ({ name, at, bodies: [body] });

/** Four parts that touch at most, two of them in an assembly of their own. */
export const PUMP = {
  name: 'pump',
  parts: [
    part('base', [-10, -10, 0], {
      box: [
        [0, 0, 0],
        [20, 20, 4],
      ],
      color: [0.2, 0.4, 0.6],
    }),
    {
      name: 'rotor',
      at: [0, 0, 4],
      parts: [part('shaft', [0, 0, 0], { cylinder: [2, 10] }), part('seal', [0, 0, 5], { ring: [6, 2] })],
    },
    part('knob', [0, 0, 17], { ball: 3, color: [1, 0, 0] }),
  ],
};

export const PUMP_VOLUMES = { base: 1600, shaft: 40 * Math.PI, seal: 48 * Math.PI ** 2, knob: 36 * Math.PI };
