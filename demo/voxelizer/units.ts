/** Each unit that a file can name, with its symbol and its length in millimetres. */
const UNITS = [
  ['micron', 'µm', 0.001],
  ['millimeter', 'mm', 1],
  ['centimeter', 'cm', 10],
  ['meter', 'm', 1000],
  ['inch', 'in', 25.4],
  ['foot', 'ft', 304.8],
] as const;

export const symbolOf = (unit?: string) => UNITS.find(([name]) => name === unit)?.[1] ?? unit;

export const inMillimetres = (symbol: string) => UNITS.find(([, other]) => other === symbol)?.[2];
