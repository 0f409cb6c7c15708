// What the kernels ask of the JavaScript. `Host` in ../kernels.ts describes each.

export declare function crossing(x: i32, y: i32, z: i32, axis: i32, step: i32): f64;
export declare function color(x: i32, y: i32, z: i32): i32;
export declare function isSkin(x: i32, y: i32, z: i32): bool;
export declare function project(x: f64, y: f64, z: f64): void;
/** It throws. */
export declare function refuseSize(): void;
