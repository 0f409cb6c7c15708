import { isAbsolute, relative, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Task } from '../core/task.js';
import type { SourceFile } from '../formats/source-file.js';
import type { Host } from '../io/host.js';
import { nodeHost } from '../io/node-host.js';
import { readOrPassOn } from '../pipeline/pass-on.js';
import { readEach, readOne, type Loaded, type ReadOptions } from '../pipeline/read.js';
import type { NumberStream } from '../pipeline/sample.js';

export interface NamedFiles {
  /** Hears of the files that an input names, such as textures or a header's data. */
  onNamedFile(url: URL, by: string): void;
  /** Whether it also hears of those that are not read. That takes another pass over a mesh's file. */
  listsUnread: boolean;
  /** Whether the numbers of a volume file are left unread, as a stream. */
  passesOn: boolean;
}

/** The pipeline's first stage, watching for the files that no output may replace. */
export function readInputs(
  inputs: string[],
  options: ReadOptions,
  named: NamedFiles,
): Promise<(Loaded | NumberStream)[]> {
  return readEach(inputs, options, (input, own) => {
    const host: Host = {
      ...nodeHost,
      read(url, ...rest) {
        named.onNamedFile(url, input);
        return nodeHost.read(url, ...rest);
      },
    };
    async function onMeshFile(file: SourceFile, task: Task) {
      if (!named.listsUnread) return;
      const { namedFiles } = await import('../formats/mesh/named-files.js');
      for (const url of await namedFiles(file, nodeHost, task)) named.onNamedFile(url, input);
    }
    return (named.passesOn ? readOrPassOn : readOne)(host, input, {
      ...own,
      root: own.root ?? defaultRoot(input),
      onMeshFile,
    });
  });
}

/** The current folder, if the input lies within it. */
function defaultRoot(input: string): string | undefined {
  const url = nodeHost.locate(input);
  if (url.protocol !== 'file:' || url.host) return undefined;
  const path = relative('.', fileURLToPath(url));
  return isAbsolute(path) || path.split(sep)[0] === '..' ? undefined : process.cwd();
}
