// Files that the build inlines.
declare module '*.glsl' {
  const source: string;
  export default source;
}
declare module '*.wasm' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
declare module '*.so' {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}
