// One version of a map's geometry, turned so that the ground is the page.

import { layOut } from './layout.js';
import { boundsOf, circle, distance, distanceToSegment, encloses, heightOn, rectangle, touches } from './shapes.js';

const SAME_HEIGHT = 0.001;

export class Scene {
  /**
   * @param {Geometry} geometry
   * @param {boolean} outlined false for a map too large to fetch, of which only pictures are shown
   */
  constructor(geometry, outlined) {
    this.geometry = geometry;
    this.outlined = outlined;
    this.hasPositions = !geometry.nodes?.length || !!geometry.nodes[0].pos;
    this.is3d = geometry.bounds?.[0].length === 3;
    const { size, origin, cell_size: step } = geometry;
    this.lattice = size && origin && step ? { size, origin, step } : null;
    /** Lowest first, which is the order to draw them in. */
    this.polygons = (geometry.polygons ?? [])
      .map((points) => points.map((point) => this.toPlan(point)))
      .map((ring) => ({ ring, bounds: boundsOf(ring) }))
      .sort((a, b) => a.bounds[0][2] + a.bounds[1][2] - b.bounds[0][2] - b.bounds[1][2]);
    const nodes = geometry.nodes ?? [];
    const numbers = new Map(nodes.map(({ id }, number) => [id, number]));
    const ends = (geometry.edges ?? []).map(({ from, to }) => [numbers.get(from) ?? 0, numbers.get(to) ?? 0]);
    const places = this.hasPositions
      ? nodes.map(({ pos }) => this.toPlan(pos ?? []))
      : layOut(neighboursOf(nodes.length, ends));
    this.nodes = new Map(nodes.map((node, i) => [node.id, { ...node, at: places[i] }]));
    this.edges = (geometry.edges ?? []).map((edge, i) => ({ ...edge, a: places[ends[i][0]], b: places[ends[i][1]] }));
    this.links = (geometry.links ?? []).map((link) => ({
      ...link,
      a: this.toPlan(link.from),
      b: this.toPlan(link.to),
    }));
    this.bounds = boundsOf(geometry.bounds?.map((corner) => this.toPlan(corner)) ?? places);
  }

  /** @param {Point} point @returns {Plan} */
  toPlan([x, y, z = 0]) {
    return this.geometry.up === 'y' ? [x, z, y] : [x, y, z];
  }

  /** @param {Plan} at @returns {Point} */
  fromPlan(at) {
    return this.toPlan(at).slice(0, this.is3d ? 3 : 2);
  }

  /** @param {Place | null} place */
  locate(place) {
    return typeof place === 'string' ? this.nodes.get(place)?.at : place ? this.toPlan(place) : undefined;
  }

  /**
   * Whether something between two heights is in the slice, or else not above the level.
   * @param {number} level
   * @param {number} low
   */
  shows(level, low, high = low) {
    if (!this.is3d) return true;
    const half = this.lattice ? this.lattice.step / 2 : SAME_HEIGHT;
    return low < level + half && (!this.lattice || high > level - half);
  }

  /**
   * Gives a point of the page its height: that of the slice, of the floor that shows there, or of the nearest node.
   * @param {Point} at
   * @param {number} level
   * @returns {Plan}
   */
  lift([x, y], level) {
    if (!this.is3d) return [x, y, 0];
    let height = this.nodeNear([x, y], Infinity, level)?.at[2] ?? -Infinity;
    for (const {
      ring,
      bounds: [low, high],
    } of this.polygons) {
      if (x < low[0] || x > high[0] || y < low[1] || y > high[1] || !encloses(ring, [x, y])) continue;
      const own = heightOn(ring, [x, y]);
      if (own > height && this.shows(level, own)) height = own;
    }
    return [x, y, height > -Infinity ? height : level];
  }

  /** @param {Plan} at */
  cellAt(at) {
    const { size, origin, step } = this.lattice ?? { size: [], origin: [], step: 1 };
    return size.map((_, axis) => Math.floor((at[axis] - origin[axis]) / step + 0.5));
  }

  /** @param {Point} at @param {number} radius @param {number} level */
  nodeNear(at, radius, level) {
    let nearest;
    for (const node of this.nodes.values()) {
      if (distance(node.at, at) <= radius && this.shows(level, node.at[2])) {
        [nearest, radius] = [node, distance(node.at, at)];
      }
    }
    return nearest;
  }

  /**
   * The obstacles or regions that show at a level, each with its outline there.
   * @param {'obstacles' | 'regions'} sort
   * @param {number} level
   */
  overlays(sort, level) {
    return (this.geometry.world?.[sort] ?? []).flatMap((overlay) => {
      const { box, circle: round, heights } = overlay;
      let ring = (overlay.polygon ?? overlay.segment ?? []).map(
        (point) => /** @type {Plan} */ ([point[0], point[1], 0]),
      );
      let [low, high] = heights ?? [box?.[0][2] ?? -Infinity, box?.[1][2] ?? Infinity];
      if (box) ring = rectangle(...box);
      if (round) {
        const squared = round.radius ** 2 - (round.center.length === 3 ? (round.center[2] - level) ** 2 : 0);
        if (squared <= 0) low = high = Infinity;
        ring = circle(round.center, Math.sqrt(squared));
      }
      return this.shows(level, low, high) ? [{ ...overlay, ring }] : [];
    });
  }

  /**
   * The edit that removes what is under the pointer, small things before large.
   * @param {Point} at
   * @param {number} slack
   * @param {number} level
   */
  removalAt(at, slack, level) {
    const crosses = (/** @type {{a: Plan, b: Plan}} */ { a, b }) =>
      this.shows(level, Math.min(a[2], b[2])) && distanceToSegment(at, a, b) <= slack;
    const covers = (/** @type {{ring: Plan[]}} */ { ring }) => touches(ring, at, slack);
    const node = this.nodeNear(at, slack * 1.5, level);
    const link = this.links.find(crosses);
    const obstacle = this.overlays('obstacles', level).reverse().find(covers);
    const edge = this.edges.find(crosses);
    const region = this.overlays('regions', level).reverse().find(covers);
    if (node) return { op: 'remove_node', id: node.id };
    if (link) return { op: 'remove_link', id: link.id };
    if (obstacle && !(edge && edge.enabled !== false)) return { op: 'remove_obstacle', id: obstacle.id };
    if (edge) return { op: 'remove_edge', from: edge.from, to: edge.to, directed: edge.directed };
    return region && { op: 'remove_region', id: region.id };
  }
}

/** @param {number} count @param {number[][]} ends */
function neighboursOf(count, ends) {
  const neighbours = Array.from({ length: count }, () => /** @type {number[]} */ ([]));
  for (const [from, to] of ends) {
    neighbours[from].push(to);
    neighbours[to].push(from);
  }
  return neighbours;
}
