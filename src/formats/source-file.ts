/** A file that is being read, and the way to those beside it. */
export interface SourceFile {
  /** The file's base name, or words that stand for it in a message, such as "the data". */
  name: string;
  bytes: Uint8Array;
  /** Where it lies, if it was given by a URL or a path. */
  url?: URL;
  /** Reads a file that this one names, by a path (not percent-encoded) or a URL. Rejects with `load-failed`. */
  sibling(ref: string): Promise<Uint8Array>;
}
