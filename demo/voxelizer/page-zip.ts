import { zip } from 'fflate';
import { stemOf } from './model.js';
import { ownFiles } from './named-files.js';
import type { Plan } from './plan.js';

const pageAround = (snippet: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Voxels</title>
<link rel="icon" href="data:,">
<style>voxel-view { width: 100%; height: 90vh; }</style>

<p id="serve" hidden>
  A browser loads no module or model into a page that is opened as a file. Put this folder on any web server,
  or run <code>python3 -m http.server</code> in it and open http://localhost:8000/.
</p>
<script>document.getElementById("serve").hidden = location.protocol !== "file:";</script>

${snippet}
</html>
`;

async function fetched(path: string): Promise<Response> {
  const response = await fetch(path).catch(() => undefined);
  if (!response?.ok) throw new Error(`${path} could not be fetched; check the connection, and try again`);
  return response;
}

/** A folder that works on any web server: a page with the snippet, the library and the model. */
export async function pageZip(snippet: string, { model, attached }: Plan): Promise<File> {
  const own = await ownFiles(model);
  const library: string[] = await (await fetched('library.json')).json();
  const contents: [string, Blob | Promise<Response>][] = [
    ...[...own, ...Object.values(attached)].map((file): [string, Blob] => [file.name, file]),
    ...[...library, ...(own.length ? [] : model.paths)].map((path): [string, Promise<Response>] => [
      path,
      fetched(path),
    ]),
    ['index.html', new Blob([pageAround(snippet)])],
  ];
  const entries = await Promise.all(
    contents.map(async ([path, body]) => [path, new Uint8Array(await (await body).arrayBuffer())] as const),
  );
  const bytes = await new Promise<Uint8Array>((resolve, reject) =>
    zip(Object.fromEntries(entries), { level: 1 }, (error, data) => (error ? reject(error) : resolve(data))),
  );
  return new File([bytes as Uint8Array<ArrayBuffer>], `${stemOf(model)}-page.zip`);
}
