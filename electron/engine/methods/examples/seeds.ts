/** The growth order: breadth-first, from seeds at the corners. */
import type { Points } from '../../pixels/points.ts';
import { WINDOW_LENGTH, WINDOW_SIDE } from './patches.ts';

/** The indices of the top, left, right and bottom neighbours in a point's 3×3 neighbours. */
export const EDGE_NEIGHBOUR_SLOTS = [1, 3, 5, 7];
/**
 * In steps. All points farther from a seed share the next rank, which bounds the receptive field,
 * so that tiles leave no seams.
 */
export const MAX_SEED_DISTANCE = 4;
/** For colours from 0 to 1. */
const MIN_CORNER_SCORE = 0.002;

/** Kanade, Lucas and Tomasi's measure: the smaller eigenvalue of the 3×3 pixels' structure tensor. */
function computeCornerScore(windows: Float32Array, point: number): number {
  const stride = 3 * WINDOW_SIDE;
  let [xx, xy, yy] = [0, 0, 0];
  for (let y = 1; y < WINDOW_SIDE - 1; y++) {
    const start = point * WINDOW_LENGTH + y * stride;
    for (let i = start + 3; i < start + stride - 3; i++) {
      const dx = (windows[i + 3] - windows[i - 3]) / 2;
      const dy = (windows[i + stride] - windows[i - stride]) / 2;
      xx += dx * dx;
      xy += dx * dy;
      yy += dy * dy;
    }
  }
  return (xx + yy) / 2 - Math.sqrt(((xx - yy) / 2) ** 2 + xy * xy);
}

/** Returns each point's 4-connected distance from a seed, up to MAX_SEED_DISTANCE + 1. */
export function computeGrowthRanks({ rowCount, windows, neighbours }: Points): Int32Array {
  const scores = new Float32Array(rowCount).map((_, point) => computeCornerScore(windows, point));
  const ranks = new Int32Array(rowCount).fill(MAX_SEED_DISTANCE + 1);
  let frontier: number[] = [];
  for (let point = 1; point < rowCount; point++) {
    let isSeed = scores[point] > MIN_CORNER_SCORE;
    for (let i = 0; i < 9; i++) isSeed &&= scores[neighbours[9 * point + i]] <= scores[point];
    if (!isSeed) continue;
    ranks[point] = 0;
    frontier.push(point);
  }
  for (let rank = 1; rank <= MAX_SEED_DISTANCE; rank++) {
    const nextFrontier: number[] = [];
    for (const point of frontier) {
      for (const slot of EDGE_NEIGHBOUR_SLOTS) {
        const neighbour = neighbours[9 * point + slot];
        if (neighbour === 0 || ranks[neighbour] <= rank) continue;
        ranks[neighbour] = rank;
        nextFrontier.push(neighbour);
      }
    }
    frontier = nextFrontier;
  }
  return ranks;
}
