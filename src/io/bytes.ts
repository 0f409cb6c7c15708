/** How much of a file's start is looked at to tell what it is. */
const HEAD = 1 << 16;

export const viewOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);

/** The start of a file as text, without a byte order mark. */
export const headOf = (bytes: Uint8Array) => new TextDecoder().decode(bytes.subarray(0, HEAD));

/** Whether a file starts like text in any 8-bit encoding. Some writers end a name with a zero byte, so a few pass. */
export function isText(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 1024);
  const controls = head.filter((byte) => byte < 9 || (byte > 13 && byte < 32)).length;
  return controls <= head.length / 100;
}

export const isGzipped = (bytes: Uint8Array) => bytes[0] === 0x1f && bytes[1] === 0x8b;
