// What we use of the libraries that ship no types.
declare module 'saxen' {
  export class Parser {
    on(
      event: 'openTag',
      listener: (
        name: string,
        attributes: () => Record<string, string> | false,
        decode: (text: string) => string,
      ) => void,
    ): void;
    on(event: 'closeTag' | 'text', listener: (nameOrText: string) => void): void;
    write(xml: string): void;
    end(): void;
  }
}
declare module 'draco3dgltf/draco_decoder_gltf_nodejs.js' {
  interface DracoMesh {
    num_faces(): number;
    num_points(): number;
  }
  interface DracoDecoder {
    DecodeArrayToMesh(bytes: Uint8Array, length: number, mesh: DracoMesh): { ok(): boolean; error_msg(): string };
    GetTrianglesUInt32Array(mesh: DracoMesh, bytes: number, pointer: number): boolean;
    GetAttributeByUniqueId(mesh: DracoMesh, id: number): { ptr: number };
    GetAttributeDataArrayForAllPoints(
      mesh: DracoMesh,
      attribute: object,
      dataType: number,
      bytes: number,
      pointer: number,
    ): boolean;
  }
  interface Draco {
    Decoder: new () => DracoDecoder;
    Mesh: new () => DracoMesh;
    HEAPU8: Uint8Array;
    [dataType: `DT_${string}`]: number;
    _malloc(bytes: number): number;
    _free(pointer: number): void;
    destroy(object: object): void;
  }
  export default function createModule(settings: object): Promise<Draco>;
}
declare module 'occt-import-js' {
  export default function createModule(
    settings: object,
  ): Promise<{ ReadStepFile(bytes: Uint8Array, settings: object): object }>;
}
