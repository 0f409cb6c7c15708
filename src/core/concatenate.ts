/** Lists of numbers, one after another in a new array. */
export function concatenate<T extends { set(list: ArrayLike<number>, at: number): void }>(
  Type: new (length: number) => T,
  lists: ArrayLike<number>[],
): T {
  const all = new Type(lists.reduce((length, list) => length + list.length, 0));
  let at = 0;
  for (const list of lists) {
    all.set(list, at);
    at += list.length;
  }
  return all;
}
