import { viewOf } from '../../io/bytes.js';

/**
 * A header starts with its size, in either byte order. Its magic is "n+1" or "n+2", and in a .hdr "ni1" or "ni2". That
 * of Analyze, NIfTI's forerunner, has no magic, and is told by its count of axes.
 */
export function isNifti(bytes: Uint8Array): boolean {
  if (bytes.length < 4) return false;
  const view = viewOf(bytes);
  return [true, false].some((littleEndian) => {
    const size = view.getInt32(0, littleEndian);
    if (size !== 348 && size !== 540) return false;
    // One that is cut off is left for the reader to report.
    if (bytes.length < size) return true;
    const axes = view.getInt16(40, littleEndian);
    return size === 348 ? (axes >= 1 && axes <= 7) || hasMagic(bytes, 344) : hasMagic(bytes, 4);
  });
}

export const hasMagic = (bytes: Uint8Array, at: number) =>
  /^n[+i][12]/.test(String.fromCharCode(...bytes.subarray(at, at + 3)));
