// What the pointer does on the map.

import { call, mapUrl } from './api.js';
import { camera, rounded } from './camera.js';
import { control, report } from './page.js';
import { edit, refreshMap } from './session.js';
import { boundsOf, circle, distance, rectangle } from './shapes.js';
import { changed, oneAtATime, state } from './state.js';

/** @typedef {import('./scene.js').Scene} Scene */
/** @typedef {{move: (at: Plan) => void, end?: (at: Plan) => unknown}} Drag */
/**
 * @typedef {object} Tool
 * @property {string} hint
 * @property {(scene: Scene) => unknown} suits
 * @property {(scene: Scene, at: Plan, event: PointerEvent) => Drag | undefined} [grab] if it declines, a drag pans
 * @property {(scene: Scene, at: Plan) => unknown} [click]
 */

/** @type {Record<string, object>} */
export const BRUSHES = {
  wall: { blocked: true },
  ground: { blocked: false, cost: 1, area: '' },
  road: { blocked: false, cost: 0.5, area: 'road' },
  mud: { blocked: false, cost: 3, area: 'mud' },
  water: { blocked: false, cost: 5, area: 'water' },
};

/** @param {number} count */
const pixels = (count) => count / camera.scale;

/** @param {Scene} scene @param {Plan} at */
function pointAt(scene, at) {
  return scene.fromPlan([rounded(at[0]), rounded(at[1]), scene.lattice ? at[2] : Number(at[2].toFixed(3))]);
}

/** @param {Scene} scene @param {Plan} at @returns {Place} */
function placeAt(scene, at) {
  const node = scene.nodeNear(at, scene.polygons.length ? pixels(10) : Infinity, state.level);
  if (node || !scene.lattice) return node?.id ?? pointAt(scene, at);
  const { origin, step } = scene.lattice;
  return scene.cellAt(at).map((cell, axis) => Number((origin[axis] + cell * step).toFixed(6)));
}

/** @param {string} stem @param {{id: string}[]} taken */
function freeId(stem, taken = []) {
  const ids = new Set(taken.map(({ id }) => id));
  let number = 1;
  while (ids.has(`${stem}-${number}`)) number++;
  return `${stem}-${number}`;
}

/**
 * A drag that shows an outline, and ends in an edit unless it was a slip.
 * @param {Plan} start
 * @param {(at: Plan) => Plan[]} outline
 * @param {(at: Plan) => object | undefined} editAt
 * @returns {Drag}
 */
function sketch(start, outline, editAt) {
  return {
    move: (at) => changed({ draft: { outline: outline(at) } }),
    end(at) {
      const wanted = distance(start, at) > pixels(4) && editAt(at);
      return wanted && edit(wanted);
    },
  };
}

/** @param {Scene} scene @param {Plan} start @returns {Drag} */
function paint(scene, start) {
  const { size, step } = scene.lattice ?? { size: [], step: 1 };
  const reach = (parseInt(control('brush-size').value) - 1) / 2;
  const terrain = BRUSHES[control('brush').value];
  const seen = new Set();
  /** @type {Point[]} */
  const cells = [];
  let [sent, last] = [0, start];
  const flush = oneAtATime(async () => {
    const fresh = cells.slice(sent);
    sent = cells.length;
    if (fresh.length) await edit({ op: 'set_cells', cells: fresh, ...terrain });
  });
  /** @param {Plan} to */
  function move(to) {
    const steps = Math.max(1, Math.ceil((2 * distance(last, to)) / step));
    for (let i = 0; i <= steps; i++) {
      const [x, y, ...z] = scene.cellAt([
        last[0] + ((to[0] - last[0]) * i) / steps,
        last[1] + ((to[1] - last[1]) * i) / steps,
        to[2],
      ]);
      for (let down = -reach; down <= reach; down++) {
        for (let across = -reach; across <= reach; across++) {
          const cell = [x + across, y + down, ...z];
          if (Math.hypot(across, down) > reach + 0.5 || seen.has(String(cell))) continue;
          seen.add(String(cell));
          if (cell.every((index, axis) => index >= 0 && index < size[axis])) cells.push(cell);
        }
      }
    }
    last = to;
    changed({ draft: { cells } });
    flush();
  }
  move(start);
  return { move };
}

/** @param {Scene} scene @param {Plan} start @param {PointerEvent} event */
function drawObstacle(scene, start, { shiftKey: round }) {
  const isSolid = scene.is3d && scene.lattice;
  const half = (scene.lattice?.step ?? 0) / 2;
  const corner = (/** @type {Plan} */ at, /** @type {number} */ side) => [
    rounded(at[0]),
    rounded(at[1]),
    ...(isSolid ? [state.level + side * half] : []),
  ];
  return sketch(
    start,
    (at) => (round ? circle(start, distance(start, at)) : rectangle(start, at)),
    (at) => {
      const [low, high] = boundsOf([start, at]);
      return {
        op: 'add_obstacle',
        id: freeId('obstacle', scene.geometry.world?.obstacles),
        ...(round
          ? { circle: { center: corner(start, 0), radius: rounded(distance(start, at)) } }
          : { box: [corner(low, -1), corner(high, 1)] }),
        ...(scene.is3d && !isSolid && { heights: [start[2] - 1, start[2] + 1] }),
      };
    },
  );
}

/** @type {Record<string, Tool>} */
export const TOOLS = {
  Path: {
    hint: 'Click a start, then a goal. Drag either of them, or drag the map to pan. Scroll to zoom.',
    suits: () => true,
    grab(scene, at) {
      const end = /** @type {const} */ (['to', 'from']).find((each) => {
        const marker = scene.locate(state[each]);
        return marker && distance(marker, at) < pixels(10);
      });
      return end && { move: (to) => changed({ [end]: placeAt(scene, to) }) };
    },
    click: (scene, at) =>
      changed(state.from && !state.to ? { to: placeAt(scene, at) } : { from: placeAt(scene, at), to: null }),
  },
  Field: {
    hint: 'Click a goal to build a Fast Marching table named “viewer”. A start without a goal then descends it.',
    suits: (scene) => ['grid', 'voxel', 'mesh'].includes(scene.geometry.kind),
    async click(scene, at) {
      const definition = { type: 'fmm', goals: [placeAt(scene, at)] };
      await call('PUT', mapUrl(state.name, '/tables/viewer'), definition, { Prefer: 'respond-async' });
      Object.assign(state, { table: 'viewer', to: null });
      await refreshMap();
    },
  },
  Paint: {
    hint: 'Drag to paint cells. Drag with the right button to pan.',
    suits: (scene) => scene.lattice,
    grab: paint,
  },
  Obstacle: {
    hint: 'Drag out a box, or with Shift a circle. Drag with the right button to pan.',
    suits: (scene) => scene.geometry.bounds && scene.outlined,
    grab: drawObstacle,
  },
  Node: {
    hint: 'Click to add a node. Drag a node to move it.',
    suits: (scene) => scene.geometry.nodes,
    grab(scene, start) {
      const node = scene.hasPositions ? scene.nodeNear(start, pixels(10), state.level) : undefined;
      return (
        node &&
        sketch(
          start,
          (at) => [node.at, at],
          (at) => ({ op: 'set_node', id: node.id, pos: pointAt(scene, [at[0], at[1], node.at[2]]) }),
        )
      );
    },
    click: (scene, at) =>
      edit({
        op: 'add_node',
        id: freeId('node', scene.geometry.nodes),
        pos: scene.hasPositions ? pointAt(scene, at) : null,
        link: scene.polygons.length ? 'sight' : null,
      }),
  },
  Edge: {
    hint: 'Drag from one node to another to join them; with Shift, one way only.',
    suits: (scene) => scene.geometry.nodes,
    grab(scene, start, { shiftKey: directed }) {
      const from = scene.nodeNear(start, pixels(14), state.level);
      return (
        from &&
        sketch(
          start,
          (at) => [from.at, at],
          (at) => {
            const to = scene.nodeNear(at, pixels(14), state.level);
            return to && to !== from ? { op: 'add_edge', from: from.id, to: to.id, directed } : undefined;
          },
        )
      );
    },
  },
  Link: {
    hint: 'Drag from one point to another to add a jump; with Shift, one way only.',
    suits: (scene) => scene.geometry.kind === 'mesh' && scene.outlined,
    grab: (scene, start, { shiftKey: directed }) =>
      sketch(
        start,
        (at) => [start, at],
        (at) => ({
          op: 'add_link',
          id: freeId('link', scene.links),
          from: pointAt(scene, start),
          to: pointAt(scene, at),
          directed,
        }),
      ),
  },
  Remove: {
    hint: 'Click an obstacle, region, node, edge or link to remove it.',
    suits: (scene) => scene.outlined,
    click(scene, at) {
      const removal = scene.removalAt(at, pixels(6), state.level);
      const bridge = removal?.op === 'remove_obstacle' && !!scene.geometry.nodes && control('bridge').checked;
      return removal ? edit({ ...removal, ...(bridge && { bridge }) }) : report('There is nothing to remove there.');
    },
  },
};
