/** The length in millimetres of each unit that we know. The names are 3MF's, and are the only spelling past a reader. */
export const MILLIMETERS = new Map(
  Object.entries({
    nanometer: 1e-6,
    micron: 0.001,
    millimeter: 1,
    centimeter: 10,
    inch: 25.4,
    foot: 304.8,
    meter: 1000,
    kilometer: 1e6,
  }),
);

/** Scans name their units in their own words, mostly by symbol. Micro has two signs in Unicode. */
const OTHER_NAMES = new Map(
  Object.entries({
    nm: 'nanometer',
    um: 'micron',
    '\u00b5m': 'micron',
    '\u03bcm': 'micron',
    micrometer: 'micron',
    mm: 'millimeter',
    cm: 'centimeter',
    in: 'inch',
    inche: 'inch',
    ft: 'foot',
    feet: 'foot',
    m: 'meter',
    km: 'kilometer',
  }),
);

/** Our spelling of a unit. One that we do not know stays as it is. */
export function unitNamed(text: string): string {
  const singular = text
    .trim()
    .toLowerCase()
    .replace('metre', 'meter')
    .replace(/(..)s$/, '$1');
  return OTHER_NAMES.get(singular) ?? (MILLIMETERS.has(singular) ? singular : text);
}

/** The length in millimetres of a unit in any spelling, if we know it. */
export const millimetresIn = (unit = '') => MILLIMETERS.get(unitNamed(unit));
