// Places for the nodes of a graph that has no positions, such that distances on the page resemble those along edges.

const PIVOTS = 24;
const WORK = 6e6; // pulls on nodes, in all

/** @param {number[][]} neighbours @param {number} start */
function hopsFrom(neighbours, start) {
  const hops = new Float64Array(neighbours.length).fill(Infinity);
  const queue = [start];
  hops[start] = 0;
  for (const node of queue) {
    for (const next of neighbours[node]) {
      if (hops[next] === Infinity) {
        hops[next] = hops[node] + 1;
        queue.push(next);
      }
    }
  }
  const furthest = hops[queue[queue.length - 1]];
  return hops.map((count) => Math.min(count, furthest + 2)); // other parts stand just beyond
}

/**
 * Each is as far as can be from those before it.
 * @param {number[][]} neighbours
 */
function choosePivots(neighbours) {
  const nearest = new Float64Array(neighbours.length).fill(Infinity);
  const pivots = [];
  for (let node = 0; pivots.length < Math.min(neighbours.length, neighbours.length <= 300 ? 300 : PIVOTS); ) {
    const hops = hopsFrom(neighbours, node);
    pivots.push({ node, hops });
    hops.forEach((count, i) => (nearest[i] = Math.min(nearest[i], count)));
    node = nearest.reduce((best, count, i) => (count > nearest[best] ? i : best), 0);
  }
  return pivots;
}

/**
 * Stress majorisation, against neighbours and a few pivots in place of all pairs.
 * @param {number[][]} neighbours by node, both ways
 * @returns {Plan[]}
 */
export function layOut(neighbours) {
  const pivots = choosePivots(neighbours);
  const hopsOf = (/** @type {number} */ pivot, /** @type {number} */ node) => pivots[pivot % pivots.length].hops[node];
  /** @type {Plan[]} */
  const places = neighbours.map((_, i) => [
    (hopsOf(1, i) - hopsOf(2, i) + Math.cos(i * 2.4)) / 2,
    (hopsOf(3, i) - hopsOf(4, i) + Math.sin(i * 2.4)) / 2,
    0,
  ]);
  const rounds = Math.min(200, WORK / (neighbours.length * pivots.length));
  for (let round = 0; round < rounds; round++) {
    places.forEach((place, node) => {
      let [x, y, total] = [0, 0, 0];
      const pull = (/** @type {Plan} */ other, /** @type {number} */ ideal, /** @type {number} */ weight) => {
        const [across, down] = [place[0] - other[0], place[1] - other[1]];
        const stretch = ideal / (Math.sqrt(across * across + down * down) || 1);
        x += weight * (other[0] + across * stretch);
        y += weight * (other[1] + down * stretch);
        total += weight;
      };
      const standsFor = neighbours.length / pivots.length;
      for (const other of neighbours[node]) pull(places[other], 1, 1);
      for (const { node: other, hops } of pivots) {
        if (other !== node) pull(places[other], hops[node], Math.min(standsFor / hops[node] ** 2, 1));
      }
      if (total > 0) [place[0], place[1]] = [x / total, y / total];
    });
  }
  return places;
}
