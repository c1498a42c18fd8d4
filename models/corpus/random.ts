import { createHash } from 'node:crypto';
import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus';

/** A seeded generator. Each pair has its own, so the output is independent of generation order. */
export class Random {
  readonly #generator;

  constructor(...seed: (string | number)[]) {
    const digest = createHash('sha256').update(seed.join('/')).digest();
    this.#generator = xoroshiro128plus(digest.readInt32LE());
    this.#generator.jump();
  }

  nextFloat(min: number, max: number): number {
    return min + (max - min) * uniformFloat64(this.#generator);
  }

  /** Returns an integer from min to max, inclusive. */
  nextInteger(min: number, max: number): number {
    return Math.floor(this.nextFloat(min, max + 1));
  }

  nextBoolean(probability: number): boolean {
    return this.nextFloat(0, 1) < probability;
  }

  pickItem<T>(items: ArrayLike<T>): T {
    return items[this.nextInteger(0, items.length - 1)];
  }

  pickWeighted<T>(items: readonly (readonly [item: T, weight: number])[]): T {
    const totalWeight = items.reduce((sum, [, weight]) => sum + weight, 0);
    let remainingWeight = this.nextFloat(0, totalWeight);
    return (items.find(([, weight]) => (remainingWeight -= weight) < 0) ?? items[0])[0];
  }

  /** Returns an array whose length is from min to max, inclusive. */
  generateArray<T>(min: number, max: number, createItem: (index: number) => T): T[] {
    return Array.from({ length: this.nextInteger(min, max) }, (_, index) => createItem(index));
  }
}
