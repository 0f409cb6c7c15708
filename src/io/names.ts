/** The last part of a path, with either kind of slash. */
export function baseName(path: string): string {
  return path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
}

/** A path without its last part, but with the slash before that. */
export const folderOf = (path: string) => path.slice(0, path.length - baseName(path).length);

/** In lower case and without the dot; empty where there is none. */
export function extensionOf(name: string): string {
  return /\.(\w+)$/.exec(name)?.[1].toLowerCase() ?? '';
}

/** Undoes percent-encoding. Writers often leave a name such as `100%.png` unencoded, and it stays as it is. */
export function unescapeName(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** The file name in a URL. */
export function nameOf(url: URL): string {
  if (url.protocol === 'data:' || url.protocol === 'blob:') return `the ${url.protocol} URL`;
  // In a URL every folder ends with a slash, so a backslash is a part of the name, as it may be on Linux.
  return unescapeName(url.pathname.slice(url.pathname.lastIndexOf('/') + 1)) || url.host;
}

/** A file's name as Windows and macOS compare it. */
export const foldCase = (name: string) => name.normalize().toLowerCase();

const utf8 = new TextDecoder();

/**
 * A name from a file's bytes. Where they are not UTF-8, those above 127 are written as %XX: the encoding cannot be
 * known, but names that differ stay different.
 */
export function decodeName(bytes: Uint8Array): string {
  const text = utf8.decode(bytes);
  if (!text.includes('\uFFFD')) return text;
  const spell = (byte: number) => (byte < 128 ? String.fromCharCode(byte) : `%${byte.toString(16).toUpperCase()}`);
  return Array.from(bytes, spell).join('');
}
