import { minify } from 'terser';

/**
 * Minifies esbuild's output again, since Terser's names repeat more and so pack 3% smaller. Only with `compress` does it
 * rewrite code too, which hot loops are better without.
 */
export async function shrink(code, { module = false, compress = false } = {}) {
  return (await minify(code, { module, compress: compress && { passes: 2 }, ecma: 2020 })).code;
}
