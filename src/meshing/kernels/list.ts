// Arrays without bounds checks. An item is a number, or a record of an unmanaged class that lies in the array itself.
import { refuseSize } from './host';

/** The allocator has no larger block, and WebAssembly no more memory in all. */
const MOST_BYTES: u64 = (1 << 30) - 64;
const MOST_PAGES: u64 = 1 << 16;
const PAGE_BITS: u64 = 16;
/** A list doubles until it has this many bytes, and then grows by a quarter. */
const LARGE_BYTES: u64 = 1 << 25;

function bytesOf<T>(): usize {
  return isReference<T>() ? offsetof<T>() : sizeof<T>();
}

/** An array of a fixed size. It has no header, so it is the quickest to read. */
@unmanaged
export class Table<T> {
  @inline
  @operator('[]')
  get(index: i32): T {
    const at = changetype<usize>(this) + usize(index) * bytesOf<T>();
    return isReference<T>() ? changetype<T>(at) : load<T>(at);
  }

  @inline
  @operator('[]=')
  set(index: i32, value: T): void {
    const at = changetype<usize>(this) + usize(index) * bytesOf<T>();
    if (isReference<T>()) memory.copy(at, changetype<usize>(value), bytesOf<T>());
    else store<T>(at, value);
  }
}

/** A table of zeros. */
export function newTable<T>(length: i32): Table<T> {
  const start = heap.alloc(usize(length) * bytesOf<T>());
  memory.fill(start, 0, usize(length) * bytesOf<T>());
  return changetype<Table<T>>(start);
}

/** What every list has. ../kernels.ts reads the first three fields. */
@unmanaged
export class Block {
  start: usize = 0;
  length: i32 = 0;
  itemBytes: usize = 0;
  capacity: i32 = 0;

  grow(length: i32): void {
    const needed = u64(length) * this.itemBytes;
    const bytes = max(needed, min(MOST_BYTES, needed < LARGE_BYTES ? 2 * needed : needed + needed / 4));
    if (bytes > MOST_BYTES || u64(memory.size()) + (bytes >> PAGE_BITS) >= MOST_PAGES) refuseSize();
    if (this.length > 0) this.start = heap.realloc(this.start, usize(bytes));
    else {
      // Moving the block would copy all of it, used or not.
      heap.free(this.start);
      this.start = heap.alloc(usize(bytes));
    }
    this.capacity = i32(bytes / this.itemBytes);
  }
}

/** Keeps the items that there are. New ones hold anything. */
export function resize(list: Block, length: i32): void {
  if (length > list.capacity) list.grow(length);
  list.length = length;
}

/** An array that can grow. Growing moves it, so a record that was taken from it before must be taken again. */
@unmanaged
export class List<T> extends Block {
  constructor() {
    super();
    this.itemBytes = bytesOf<T>();
  }

  @inline
  @operator('[]')
  get(index: i32): T {
    return changetype<Table<T>>(this.start)[index];
  }

  @inline
  @operator('[]=')
  set(index: i32, value: T): void {
    changetype<Table<T>>(this.start).set(index, value);
  }

  /** Adds items that hold anything, and gives the index of the first. */
  @inline
  extend(count: i32): i32 {
    const first = this.length;
    if (first + count > this.capacity) this.grow(first + count);
    this.length = first + count;
    return first;
  }

  @inline
  push(value: T): void {
    const index = this.extend(1);
    this.set(index, value);
  }

  /** Adds a record that holds anything. */
  @inline
  add(): T {
    const index = this.extend(1);
    return this.get(index);
  }

  /** Makes it this long, with `byte` in every byte: 0 gives zeros, and 255 gives integers of −1. */
  reset(length: i32, byte: u8 = 0): void {
    this.length = 0;
    resize(this, length);
    memory.fill(this.start, byte, usize(length) * bytesOf<T>());
  }
}
