/** Numbers distinct keys, which are rows of integers, in the order of their first occurrence. */
export class KeyTable {
  /** The input of internKey. */
  readonly key: Int32Array;
  count = 0;
  readonly #keys: Int32Array;
  /** Open addressing. A slot is a key's hash and its index plus 1, or two zeros. */
  readonly #slots: Int32Array;

  /** capacity is the maximum count, and a power of two. */
  constructor(keyLength: number, capacity: number) {
    this.key = new Int32Array(keyLength);
    this.#keys = new Int32Array(keyLength * capacity);
    this.#slots = new Int32Array(4 * capacity);
  }

  /** Returns the index of key. A new key gets the index count, which is then incremented. */
  internKey(): number {
    const { key } = this;
    const [keys, slots] = [this.#keys, this.#slots];
    let hash = 0;
    for (let i = 0; i < key.length; i++) {
      hash = Math.imul(hash ^ key[i], 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    let slot = (hash << 1) & (slots.length - 1);
    for (; slots[slot + 1] > 0; slot = (slot + 2) & (slots.length - 1)) {
      if (slots[slot] !== hash) continue;
      const index = slots[slot + 1] - 1;
      let i = 0;
      while (i < key.length && keys[index * key.length + i] === key[i]) i++;
      if (i === key.length) return index;
    }
    keys.set(key, this.count * key.length);
    slots[slot] = hash;
    slots[slot + 1] = ++this.count;
    return this.count - 1;
  }

  clear(): void {
    this.#slots.fill(0);
    this.count = 0;
  }
}
