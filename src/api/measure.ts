import type { ConvertOptions } from '../pipeline/options/index.js';
import type { Source } from '../pipeline/read.js';
import { run } from '../pipeline/run.js';
import type { Runtime } from '../pipeline/runtime.js';

export async function measure(runtime: Runtime, options: ConvertOptions, ...sources: Source[]) {
  return (await run(runtime, sources, { ...options, style: undefined })).measure();
}
