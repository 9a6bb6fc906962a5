// Draws what a map is built of: cells' sides, polygons, nodes, edges, obstacles and links.

import { camera, inSight, toScreen } from './camera.js';
import { BLOCKED, LINK, NETWORK, OBSTACLE } from './palette.js';
import { rectangle } from './shapes.js';

/** @typedef {import('./scene.js').Scene} Scene */
/** @typedef {CanvasRenderingContext2D} Pen */

/** @param {Pen} pen @param {Point[]} points @param {boolean} closed */
export function trace(pen, points, closed = false) {
  points.forEach((point, i) => (i ? pen.lineTo(...toScreen(point)) : pen.moveTo(...toScreen(point))));
  if (closed && points.length) pen.lineTo(...toScreen(points[0])); // closePath takes time with all that came before
}

/** @param {Pen} pen @param {string} strokeStyle @param {number} lineWidth @param {number[]} dashes */
export function stroke(pen, strokeStyle, lineWidth, dashes = []) {
  pen.setLineDash(dashes);
  Object.assign(pen, { strokeStyle, lineWidth }).stroke();
  pen.setLineDash([]);
}

/** @param {Pen} pen @param {string} fillStyle */
export function fill(pen, fillStyle) {
  Object.assign(pen, { fillStyle }).fill();
}

/** Gives a test of whether the box between two points reaches the page. */
function sight() {
  const [low, high] = inSight();
  return (/** @type {Point} */ a, /** @type {Point} */ b) =>
    Math.max(a[0], b[0]) >= low[0] &&
    Math.min(a[0], b[0]) <= high[0] &&
    Math.max(a[1], b[1]) >= low[1] &&
    Math.min(a[1], b[1]) <= high[1];
}

/** @param {Pen} pen @param {Scene} scene */
function drawLattice(pen, scene) {
  if (!scene.lattice) return;
  const { step } = scene.lattice;
  const [low, high] = scene.bounds;
  const [first, last] = inSight();
  pen.beginPath();
  for (let axis = 0; axis < 2 && step * camera.scale >= 10; axis++) {
    const start = low[axis] + step * Math.max(1, Math.ceil((first[axis] - low[axis]) / step));
    for (let at = start; at < Math.min(high[axis], last[axis]); at += step) {
      trace(
        pen,
        axis
          ? [
              [low[0], at],
              [high[0], at],
            ]
          : [
              [at, low[1]],
              [at, high[1]],
            ],
      );
    }
  }
  stroke(pen, `${BLOCKED}16`, 1);
  pen.beginPath();
  for (const wall of scene.geometry.walls ?? []) trace(pen, wall);
  stroke(pen, BLOCKED, Math.max(1, Math.min(4, (step * camera.scale) / 6)));
  pen.beginPath();
  trace(pen, rectangle(low, high), true);
  stroke(pen, '#3a4663', 1);
}

/** @param {Pen} pen @param {Scene} scene @param {number} level */
function drawPolygons(pen, scene, level) {
  const isInSight = sight();
  pen.beginPath();
  for (const { ring, bounds } of scene.nodes.size ? [] : scene.polygons) {
    if (!isInSight(...bounds) || !scene.shows(level, bounds[0][2])) continue;
    trace(pen, ring, true);
    if (scene.is3d) {
      // a floor rubs out the lines of those below
      pen.globalCompositeOperation = 'destination-out';
      fill(pen, BLOCKED);
      pen.globalCompositeOperation = 'source-over';
      stroke(pen, `${BLOCKED}50`, 1);
      pen.beginPath();
    }
  }
  stroke(pen, `${BLOCKED}26`, 1);
}

/** @param {Pen} pen @param {{a: Plan, b: Plan, directed?: boolean}} line */
function traceLine(pen, { a, b, directed }) {
  trace(pen, [a, b]);
  const [[x, y], [toX, toY]] = [toScreen(a), toScreen(b)];
  const length = Math.hypot(toX - x, toY - y);
  if (!directed || length < 24) return;
  const [across, down] = [(toX - x) / length, (toY - y) / length];
  const [tipX, tipY] = [x + across * length * 0.65, y + down * length * 0.65];
  pen.moveTo(tipX - 7 * across + 4 * down, tipY - 7 * down - 4 * across);
  pen.lineTo(tipX, tipY);
  pen.lineTo(tipX - 7 * across - 4 * down, tipY - 7 * down + 4 * across);
}

/** @param {Pen} pen @param {Scene} scene @param {number} level */
function drawNetwork(pen, scene, level) {
  const isInSight = sight();
  const nodes = [...scene.nodes.values()].filter(({ at }) => isInSight(at, at) && scene.shows(level, at[2]));
  const edges = scene.edges.filter(({ a, b }) => isInSight(a, b) && scene.shows(level, Math.min(a[2], b[2])));
  const radius = Math.max(1, Math.min(6, 60 / Math.sqrt(nodes.length)));
  for (const enabled of [false, true]) {
    pen.beginPath();
    for (const edge of edges) if ((edge.enabled ?? true) === enabled) traceLine(pen, edge);
    stroke(pen, NETWORK + (enabled ? 'b0' : '50'), edges.length > 150 ? 1 : 2, enabled ? [] : [4, 5]);
  }
  for (const enabled of [false, true]) {
    pen.beginPath();
    for (const node of nodes.filter((each) => (each.enabled ?? true) === enabled)) {
      const [x, y] = toScreen(node.at);
      pen.moveTo(x + radius, y);
      pen.arc(x, y, radius, 0, 2 * Math.PI);
    }
    fill(pen, enabled ? NETWORK : BLOCKED);
    if (radius > 3) stroke(pen, enabled ? '#dbe5f7' : NETWORK, 1.5);
  }
  const [text, halo] = scene.polygons.length ? [BLOCKED, '#e6e1d3'] : ['#dbe5f7', BLOCKED];
  Object.assign(pen, { font: '12px Inter, system-ui, sans-serif', fillStyle: text, strokeStyle: halo, lineWidth: 3 });
  for (const { id, at } of nodes.length <= 80 ? nodes.filter((node) => !node.id.startsWith('@')) : []) {
    const [x, y] = toScreen(at);
    const label = id.length > 24 ? `${id.slice(0, 23)}…` : id;
    pen.strokeText(label, x + 10, y - 10);
    pen.fillText(label, x + 10, y - 10);
  }
}

/** @param {Pen} pen @param {Scene} scene @param {number} level */
export function drawStructure(pen, scene, level) {
  drawLattice(pen, scene);
  drawPolygons(pen, scene, level);
  for (const enabled of [false, true]) {
    pen.beginPath();
    for (const obstacle of scene.overlays('obstacles', level)) {
      if ((obstacle.enabled ?? true) === enabled) trace(pen, obstacle.ring, true);
    }
    if (enabled) fill(pen, `${NETWORK}22`);
    stroke(pen, OBSTACLE, 1.5, enabled ? [] : [4, 5]);
  }
  drawNetwork(pen, scene, level);
  for (const link of scene.links.filter(({ a, b }) => scene.shows(level, Math.min(a[2], b[2])))) {
    pen.beginPath();
    traceLine(pen, link);
    stroke(pen, LINK, 2, link.enabled === false ? [4, 5] : []);
  }
}
