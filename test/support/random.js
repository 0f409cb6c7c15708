/** A seeded generator of numbers in [0, 1): a Weyl sequence through an integer mixer. */
export function seeded(seed) {
  let state = Math.imul(seed + 1, 0x632be5ab);
  return () => {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
}
