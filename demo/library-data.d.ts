declare module 'voxel-view/options.json' {
  export interface OptionData {
    name: string;
    attribute?: string;
    functions: string[] | 'all';
    type?: 'flag' | 'word' | 'words' | 'numbers';
    choices?: string[];
    isOnByDefault?: boolean;
    isSource?: boolean;
    needsMesh?: boolean;
    group?: string;
    summary?: string;
  }

  export interface FormatData {
    name: string;
    label: string;
    extensions: string[];
    headerExtension?: string;
    reads: ('mesh' | 'voxels')[];
    writes: ('mesh' | 'voxels')[];
    /** The kinds of field that a written file holds. */
    fields: string[];
    packed?: 'asked' | 'always';
  }

  export const options: OptionData[];
  export const formats: FormatData[];
}
