// Terrain and fields come from image.png, so that they look as they do to curl, and a map of any size costs the same.
// One picture has the whole map, and a second has what is in sight. Both are only moved while the camera moves.

import { call, mapUrl, parameters, send } from './api.js';
import { camera, inSight, toScreen } from './camera.js';
import { BLOCKED } from './palette.js';
import { oneAtATime, shownTable, state } from './state.js';

/** @typedef {import('./scene.js').Scene} Scene */
/** @typedef {{bounds: Box, width: number}} Frame */

const LARGEST = 2048; // pixels along a side
const ARROW_GAP = 34;

/** @type {Partial<Record<'whole' | 'detail', Frame & {key: string, edition: string, image: ImageBitmap}>>} */
let pictures = {};
/** @type {{key: string, list: {at: Plan, way: Plan}[]}} */
let arrows = { key: '', list: [] };

export function forgetGround() {
  pictures = {};
  arrows = { key: '', list: [] };
}

/** Changes whenever the ground would look different. */
function currentEdition() {
  const table = shownTable();
  return JSON.stringify([state.name, state.scene?.geometry.version, state.level, table?.name, table?.build_ms]);
}

/**
 * @param {Scene} scene
 * @param {Box} wanted
 * @param {number} scale pixels for a unit
 * @returns {Frame | undefined}
 */
function frameOf(scene, wanted, scale) {
  const [least, most] = scene.bounds;
  const step = scene.lattice?.step;
  const corner = (/** @type {Point} */ point, /** @type {typeof Math.floor} */ outwards) =>
    [0, 1].map((axis) => {
      const inside = Math.max(least[axis], Math.min(point[axis], most[axis]));
      return step ? least[axis] + step * outwards((inside - least[axis]) / step) : inside;
    });
  const low = corner(wanted[0], (cells) => Math.floor(cells + 1e-6));
  const high = corner(wanted[1], (cells) => Math.ceil(cells - 1e-6));
  const [across, down] = [high[0] - low[0], high[1] - low[1]];
  if (!(across > 0 && down > 0)) return undefined;
  // A cell has a whole number of pixels; one is enough unless a field varies across it.
  if (step && scale * step > 0.3) scale = (shownTable() ? Math.max(1, Math.round(scale * step)) : 1) / step;
  const width = Math.round(across * Math.min(scale, LARGEST / Math.max(across, down)));
  return { bounds: [low, high], width: Math.max(1, width) };
}

/** @param {'whole' | 'detail'} which @param {Frame | undefined} frame @param {Scene} scene */
async function fetchPicture(which, frame, scene) {
  const { name } = state;
  const edition = currentEdition();
  const key = edition + JSON.stringify(frame);
  if (!frame || name !== state.name || pictures[which]?.key === key) return;
  const other = Object.values(pictures).find((picture) => picture.key === key);
  const url =
    mapUrl(name, '/image.png?') +
    parameters([
      ['plain', scene.outlined],
      ['table', shownTable()?.name],
      ['level', scene.is3d ? state.level : null],
      ['bounds', frame.bounds[0]],
      ['bounds', frame.bounds[1]],
      ['width', frame.width],
      ['min_version', scene.geometry.version],
    ]);
  const image = other?.image ?? (await createImageBitmap(await (await send(url)).blob()));
  if (name === state.name) pictures[which] = { ...frame, key, edition, image };
}

/** @param {Scene} scene */
async function fetchArrows(scene) {
  const table = shownTable()?.name;
  const gap = 2 ** (Math.round(2 * Math.log2(ARROW_GAP / camera.scale)) / 2);
  const [low, high] = frameOf(scene, inSight(), 1)?.bounds ?? [
    [0, 0],
    [0, 0],
  ];
  const key = JSON.stringify([currentEdition(), gap, low, high]);
  if (key === arrows.key) return;
  /** @type {Plan[]} */
  const places = [];
  for (let y = (Math.round(low[1] / gap) + 0.5) * gap; table && y < high[1] && places.length < 20000; y += gap) {
    for (let x = (Math.round(low[0] / gap) + 0.5) * gap; x < high[0] && places.length < 20000; x += gap) {
      places.push(scene.lift([x, y], state.level));
    }
  }
  const points = places.map((at) => scene.fromPlan(at));
  /** @type {Pick<FlowAnswer, 'directions'>} */
  const { directions } = points.length
    ? await call('POST', mapUrl(state.name, '/flow'), { table, points, stale: true })
    : { directions: [] };
  const list = directions.flatMap((way, i) => (way ? [{ at: places[i], way: scene.toPlan(way) }] : []));
  if (scene === state.scene) arrows = { key, list };
}

/**
 * Gives the function that fetches what is missing.
 * @param {() => void} redraw
 */
export function groundFetcher(redraw) {
  return oneAtATime(async () => {
    const { scene } = state;
    if (!scene || !(scene.lattice || scene.polygons.length || (!scene.outlined && scene.geometry.bounds))) return;
    const whole = frameOf(scene, scene.bounds, camera.fittedScale);
    const [low, high] = scene.bounds;
    const isExact =
      scene.lattice && !shownTable() && whole?.width === Math.round((high[0] - low[0]) / scene.lattice.step);
    const sharpness = shownTable() ? 1 : devicePixelRatio;
    await fetchPicture('detail', isExact ? whole : frameOf(scene, inSight(), camera.scale * sharpness), scene);
    redraw();
    if (scene === state.scene) await fetchArrows(scene);
    redraw();
    if (scene === state.scene) await fetchPicture('whole', whole, scene);
    redraw();
  });
}

/** @param {CanvasRenderingContext2D} pen */
export function drawGround(pen) {
  const { whole, detail } = pictures;
  const newest = currentEdition();
  for (const picture of new Set([whole, whole?.edition === newest && detail?.edition !== newest ? whole : detail])) {
    if (!picture || (picture === whole && whole !== detail && whole.image === detail?.image)) continue;
    const [[left, top], [right, bottom]] = picture.bounds.map(toScreen);
    pen.imageSmoothingEnabled = !state.scene?.lattice || (right - left) / picture.width < 2;
    pen.drawImage(picture.image, left, top, right - left, bottom - top);
  }
}

export function shownArrows() {
  return shownTable() ? arrows.list : null;
}

/** @param {CanvasRenderingContext2D} pen @param {typeof arrows.list} list */
export function drawArrows(pen, list) {
  pen.beginPath();
  for (const {
    at,
    way: [across, down],
  } of list) {
    const [x, y] = toScreen(at);
    pen.moveTo(x - 6 * across, y - 6 * down);
    pen.lineTo(x + 6 * across, y + 6 * down);
    pen.moveTo(x + 2 * across + 3 * down, y + 2 * down - 3 * across);
    pen.lineTo(x + 6 * across, y + 6 * down);
    pen.lineTo(x + 2 * across - 3 * down, y + 2 * down + 3 * across);
  }
  Object.assign(pen, { strokeStyle: `${BLOCKED}90`, lineWidth: 1.2 }).stroke();
}
