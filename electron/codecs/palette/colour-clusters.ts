/** k-means over weighted colours, in which some centres are fixed. */

export const MAX_PALETTE_SIZE = 256;

type Vector = [red: number, green: number, blue: number, alpha: number];

/**
 * Transparent and opaque colours are moved this far from translucent ones on the alpha axis. That
 * exceeds every other distance, so the three kinds never share a cluster.
 */
const ALPHA_GAP = 1024;

function toVector(colour: number): Vector {
  const alpha = colour >>> 24;
  const shift = alpha === 255 ? ALPHA_GAP : alpha === 0 ? -ALPHA_GAP : 0;
  return [colour & 255, (colour >> 8) & 255, (colour >> 16) & 255, alpha + shift];
}

function computeSquaredDistance(a: Int16Array, i: number, b: Int16Array, j: number): number {
  let sum = 0;
  for (let axis = 0; axis < 4; axis++) {
    const difference = a[4 * i + axis] - b[4 * j + axis];
    sum += difference * difference;
  }
  return sum;
}

export class ColourClusters {
  /** For each colour, the index of its nearest centre. */
  readonly assignments: Uint8Array;
  /** For each colour, the squared distance to that centre. */
  readonly squaredErrors: Int32Array;
  centreCount = 0;
  readonly #points: Int16Array;
  readonly #centres = new Int16Array(4 * MAX_PALETTE_SIZE);
  readonly #fixedCount: number;

  /** fixedColours become the first centres, and never move. */
  constructor(colours: number[], fixedColours: number[]) {
    this.#points = new Int16Array(4 * colours.length);
    for (const [index, colour] of colours.entries()) this.#points.set(toVector(colour), 4 * index);
    this.assignments = new Uint8Array(colours.length);
    this.squaredErrors = new Int32Array(colours.length);
    this.#fixedCount = fixedColours.length;
    for (const colour of fixedColours.length > 0 ? fixedColours : [colours[0]])
      this.#centres.set(toVector(colour), 4 * this.centreCount++);
    this.#assignPoints();
  }

  /** Returns the centres as RGBA samples. */
  getPalette(): Uint8Array {
    return new Uint8Array(Uint8ClampedArray.from(this.#centres.subarray(0, 4 * this.centreCount)));
  }

  /** Adds a centre at the costliest colour of each of the maxCount costliest clusters. */
  splitClusters(maxCount: number, weights: number[]): void {
    const clusters = Array.from({ length: this.centreCount }, () => ({
      totalCost: 0,
      maxCost: 0,
      pointIndex: 0,
    }));
    for (let index = 0; index < weights.length; index++) {
      const cluster = clusters[this.assignments[index]];
      const cost = weights[index] * this.squaredErrors[index];
      cluster.totalCost += cost;
      if (cost <= cluster.maxCost) continue;
      cluster.maxCost = cost;
      cluster.pointIndex = index;
    }
    clusters.sort((a, b) => b.totalCost - a.totalCost);
    for (const { totalCost, pointIndex } of clusters.slice(0, maxCount)) {
      if (totalCost === 0 || this.centreCount === MAX_PALETTE_SIZE) break;
      const point = this.#points.subarray(4 * pointIndex, 4 * pointIndex + 4);
      this.#centres.set(point, 4 * this.centreCount++);
    }
    this.#assignPoints();
  }

  /** One iteration of Lloyd's algorithm. */
  moveCentres(weights: number[]): void {
    const sums = new Float64Array(4 * this.centreCount);
    const totalWeights = new Float64Array(this.centreCount);
    for (let index = 0; index < weights.length; index++) {
      const centre = this.assignments[index];
      const weight = weights[index];
      totalWeights[centre] += weight;
      for (let axis = 0; axis < 4; axis++)
        sums[4 * centre + axis] += weight * this.#points[4 * index + axis];
    }
    for (let offset = 4 * this.#fixedCount; offset < sums.length; offset++) {
      const totalWeight = totalWeights[offset >> 2];
      if (totalWeight > 0) this.#centres[offset] = Math.round(sums[offset] / totalWeight);
    }
    this.#assignPoints();
  }

  /** Returns the other centres within a squared distance, as 256 × squared distance + index, nearest first. */
  #listNeighbours(centre: number, maxSquaredDistance: number): Uint32Array {
    const neighbours: number[] = [];
    for (let other = 0; other < this.centreCount; other++) {
      const distance = computeSquaredDistance(this.#centres, centre, this.#centres, other);
      if (distance < maxSquaredDistance && other !== centre)
        neighbours.push(256 * distance + other);
    }
    return new Uint32Array(neighbours).sort();
  }

  /** By the triangle inequality, a nearer centre is within twice a colour's distance of its old one. */
  #assignPoints(): void {
    const { assignments, squaredErrors } = this;
    const maxErrors = new Array<number>(this.centreCount).fill(0);
    for (let index = 0; index < assignments.length; index++) {
      const centre = assignments[index];
      squaredErrors[index] = computeSquaredDistance(this.#points, index, this.#centres, centre);
      maxErrors[centre] = Math.max(maxErrors[centre], squaredErrors[index]);
    }
    const neighbourLists = maxErrors.map((error, centre) =>
      this.#listNeighbours(centre, 4 * error),
    );
    for (let index = 0; index < assignments.length; index++) {
      const maxSquaredDistance = 4 * squaredErrors[index];
      const neighbours = neighbourLists[assignments[index]];
      for (let i = 0; i < neighbours.length && neighbours[i] >>> 8 < maxSquaredDistance; i++) {
        const centre = neighbours[i] & 255;
        const error = computeSquaredDistance(this.#points, index, this.#centres, centre);
        if (error >= squaredErrors[index]) continue;
        squaredErrors[index] = error;
        assignments[index] = centre;
      }
    }
  }
}
