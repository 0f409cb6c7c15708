/** A small text file's content, with no byte order mark. Notepad and PowerShell may save it as UTF-16. */
export function textOf(bytes: Uint8Array): string {
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[((bytes[0] << 8) | bytes[1]).toString(16)];
  return new TextDecoder(encoding).decode(bytes);
}
