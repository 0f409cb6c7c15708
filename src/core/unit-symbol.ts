export const UNIT_SYMBOLS = new Map([
  ['micron', 'µm'],
  ['millimeter', 'mm'],
  ['centimeter', 'cm'],
  ['meter', 'm'],
  ['inch', 'in'],
  ['foot', 'ft'],
]);

/** How a unit of length is written after a number. A unit that has no symbol here keeps its name. */
export const unitSymbol = (unit?: string) => unit && (UNIT_SYMBOLS.get(unit) ?? unit);
