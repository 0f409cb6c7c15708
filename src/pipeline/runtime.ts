import type { Engine, EngineChoice } from '../grid/engine.js';
import type { Host } from '../io/host.js';

/** What differs between Node and a browser's worker. All else of a public function is the same in both. */
export interface Runtime {
  host: Host;
  /** An engine for one job. It throws `gpu-failed` if `gpu` was chosen and there is none. */
  engine(choice?: EngineChoice): Engine;
}
