// Teaches TypeScript the tag: for `querySelector`, for listeners, and for React's JSX.
import type { TaskOptions } from '../core/task.js';
import type { Measures } from '../measure/measures.js';
import type { OutputFormat, SaveOptions } from '../protocol/scene.js';
import type { Volume } from '../volume/volume.js';
import type { VoxelViewEventMap } from './events.js';
import type { TagProperties } from './properties.js';

type Events = Omit<HTMLElementEventMap, keyof VoxelViewEventMap> & VoxelViewEventMap;

type Listen = <Type extends keyof Events>(
  type: Type,
  listener: (this: VoxelViewElement, event: Events[Type]) => unknown,
  options?: boolean | AddEventListenerOptions,
) => void;

type KebabCase<Name> = Name extends `${infer Letter}${infer Rest}`
  ? `${Letter extends Lowercase<Letter> ? Letter : `-${Lowercase<Letter>}`}${KebabCase<Rest>}`
  : '';

/** The element of the tag `<voxel-view>`. */
export interface VoxelViewElement extends HTMLElement, TagProperties {
  /** The latest result. */
  readonly volume: Volume | undefined;
  /** Runs again, and reads the arrays or the file again. */
  refresh(): void;
  /** The volume of the present attributes, as soon as there is one. It rejects if their run fails. */
  finished(): Promise<Volume>;
  /** The present result as a file, in any volume or mesh format. It waits for a run that is under way. */
  toBlob(format: OutputFormat, options?: SaveOptions): Promise<File>;
  /** The measures of the model's solid, after any operations. It waits for a run that is under way. */
  measure(options?: TaskOptions): Promise<Measures>;
  addEventListener: Listen & HTMLElement['addEventListener'];
  removeEventListener: Listen & HTMLElement['removeEventListener'];
}

/** The tag's own props in JSX. React 19 listens for `volume` through `onvolume`, and so on. */
export type VoxelViewProps = TagProperties & {
  [Name in keyof TagProperties as KebabCase<Name>]: TagProperties[Name];
} & {
  [Type in keyof VoxelViewEventMap as `on${Type}`]?: (event: VoxelViewEventMap[Type]) => void;
};

declare global {
  interface HTMLElementTagNameMap {
    'voxel-view': VoxelViewElement;
  }
  interface GlobalEventHandlersEventMap {
    volume: VoxelViewEventMap['volume'];
    voxelpick: VoxelViewEventMap['voxelpick'];
    viewchange: VoxelViewEventMap['viewchange'];
  }
}

// In a project without React this is passed over, but the names in it would be missed; the directive has the one form
// that reaches the declaration file.
/* eslint-disable @typescript-eslint/no-namespace, @typescript-eslint/ban-ts-comment */
declare module 'react' {
  namespace JSX {
    interface IntrinsicElements {
      /** @ts-ignore */
      'voxel-view': Omit<React.DetailedHTMLProps<React.HTMLAttributes<VoxelViewElement>, VoxelViewElement>, 'color'> &
        VoxelViewProps;
    }
  }
}
