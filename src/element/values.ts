// Each property holds an option's value or an attribute's text. These bring both to the value.

/** Empty text unsets, as a cleared form field would want. */
export const unsetIfEmpty = <T>(value: T) => (value === '' || value === null ? undefined : value);

export function toFlag(value: unknown): unknown {
  return typeof value === 'string' ? value.trim().toLowerCase() !== 'false' : (value ?? undefined);
}

/** A number, or a new array. Text that holds anything else stays text, for the error to quote. */
export function toNumbers(value: unknown): unknown {
  if (typeof value === 'object' && value && 'length' in value) return Array.from(value as ArrayLike<unknown>);
  if (typeof value !== 'string') return value ?? undefined;
  if (!value.trim()) return undefined;
  const words = value.trim().split(/\s*,\s*|\s+/);
  const numbers = words.map((word) => (word ? Number(word) : NaN));
  if (numbers.some(Number.isNaN)) return value;
  return numbers.length === 1 ? numbers[0] : numbers;
}
