/** The buffers of all typed arrays in `value`, which can be handed over and need no second copy. */
export function buffersIn(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) found.add(value.buffer as ArrayBuffer);
  else if (typeof value === 'object' && value) for (const item of Object.values(value)) buffersIn(item, found);
  return found;
}

/** A copy with twice the room. */
export function doubled<T extends Int32Array | Uint32Array | Uint16Array | Float32Array | Float64Array>(array: T): T {
  const larger = new (array.constructor as new (length: number) => T)(2 * array.length);
  larger.set(array);
  return larger;
}

/** 0, 1, 2 and so on. */
export function counting(length: number): Uint32Array {
  const numbers = new Uint32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}
