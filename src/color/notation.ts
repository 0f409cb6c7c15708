// Colours as people write them.

/** The most colours of a palette, and blocks of a table. */
export const MAX_PALETTE = 4096;

/** 0xRRGGBB of that number, or of text such as `#ff8000`, `#f80`, `0xff8000` or `FF8000`. Undefined for all else. */
export function parseColor(color: unknown): number | undefined {
  if (typeof color === 'number') return color === (color & 0xffffff) ? color : undefined;
  const [, long, short] =
    (typeof color === 'string' && /^(?:(?:#|0x)?([\da-f]{6})|#([\da-f]{3}))$/i.exec(color.trim())) || [];
  const digits = long ?? short?.replace(/./g, '$&$&');
  return digits ? parseInt(digits, 16) : undefined;
}
