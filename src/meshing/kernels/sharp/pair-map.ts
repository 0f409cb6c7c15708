import { List } from '../list';

@unmanaged
class Entry {
  second: i32 = 0;
  value: i32 = 0;
  next: i32 = 0;
}

/** Numbers by ordered pairs of vertices. Each vertex has a linked list of the pairs that it starts. */
@unmanaged
export class PairMap {
  private firstEntries: List<i32> = new List<i32>();
  private entries: List<Entry> = new List<Entry>();

  reset(vertexCount: i32): void {
    this.firstEntries.reset(vertexCount, 255);
    this.entries.length = 0;
  }

  /** −1 if it has none. */
  get(first: i32, second: i32): i32 {
    for (let at = this.firstEntries[first]; at >= 0; at = this.entries[at].next) {
      if (this.entries[at].second == second) return this.entries[at].value;
    }
    return -1;
  }

  set(first: i32, second: i32, value: i32): void {
    const entry = this.entries.add();
    entry.second = second;
    entry.value = value;
    entry.next = this.firstEntries[first];
    this.firstEntries[first] = this.entries.length - 1;
  }
}
