// The canvas: puts the layers together, and draws the path and whatever else moves.

import { camera, fit, inSight, toScreen } from './camera.js';
import { drawArrows, drawGround, groundFetcher, shownArrows } from './ground.js';
import { element } from './page.js';
import { OBSTACLE, PATH, START } from './palette.js';
import { drawRacers } from './racers.js';
import { rectangle } from './shapes.js';
import { onChange, state } from './state.js';
import { drawStructure, fill, stroke, trace } from './structure.js';

/** @typedef {import('./scene.js').Scene} Scene */

const MANY_LINES = 600; // more are too slow to draw in every frame
const REST_MS = 120;

export const canvas = /** @type {HTMLCanvasElement} */ (element('stage'));
const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const layer = /** @type {CanvasRenderingContext2D} */ (document.createElement('canvas').getContext('2d'));
/** @type {{scene: Scene, level: number, arrows: unknown, key: string, bounds: Box} | null} what the layer holds */
let layered = null;
let frame = 0;
let restTimer = 0;

/** @param {CanvasRenderingContext2D} context */
function clear(context) {
  const [width, height] = [camera.width, camera.height].map((side) => Math.ceil(side * devicePixelRatio));
  if (context.canvas.width !== width || context.canvas.height !== height)
    Object.assign(context.canvas, { width, height });
  context.setTransform(width / camera.width, 0, 0, height / camera.height, 0, 0);
  context.clearRect(0, 0, camera.width, camera.height);
  Object.assign(context, { lineCap: 'round', lineJoin: 'round' });
}

/** @param {Scene} scene */
function drawLayer(scene) {
  const { level } = state;
  const arrows = shownArrows();
  const key = JSON.stringify(camera);
  const obstacles = scene.geometry.world?.obstacles ?? [];
  const isQuick =
    scene.polygons.length + scene.edges.length + obstacles.length + 3 * (arrows?.length ?? 0) < MANY_LINES;
  const isOutdated = layered?.scene !== scene || layered.level !== level || layered.arrows !== arrows;
  if (!layered || isOutdated || (layered.key !== key && (isQuick || !restTimer))) {
    clear(layer);
    drawStructure(layer, scene, level);
    drawArrows(layer, arrows ?? []);
    layered = { scene, level, arrows, key, bounds: inSight() };
  }
  const [[left, top], [right, bottom]] = layered.bounds.map(toScreen);
  pen.imageSmoothingEnabled = layered.key !== key;
  pen.drawImage(layer.canvas, left, top, right - left, bottom - top);
}

/** @param {Scene} scene */
function drawPath(scene) {
  const { path, nodes } = state.path?.answer ?? {};
  const points = (path ?? nodes ?? []).map((place) => scene.locate(place)).flatMap((at) => (at ? [at] : []));
  for (const shown of [false, true]) {
    // what is on other floors is dashed
    pen.beginPath();
    points.slice(1).forEach((b, i) => {
      if ((scene.shows(state.level, points[i][2]) && scene.shows(state.level, b[2])) === shown)
        trace(pen, [points[i], b]);
    });
    if (shown) stroke(pen, '#fff', 6.5);
    stroke(pen, PATH, shown ? 3.5 : 2, shown ? [] : [2, 6]);
  }
  for (const [place, colour] of /** @type {const} */ ([
    [state.from, START],
    [state.to ?? path?.at(-1) ?? null, PATH],
  ])) {
    const at = scene.locate(place);
    if (!at) continue;
    pen.beginPath();
    pen.arc(...toScreen(at), 7.5, 0, 2 * Math.PI);
    if (scene.shows(state.level, at[2])) fill(pen, colour);
    stroke(pen, scene.shows(state.level, at[2]) ? '#fff' : colour, 2.5);
  }
}

/** @param {Scene} scene */
function drawDraft(scene) {
  const { origin, step } = scene.lattice ?? { origin: [0, 0], step: 1 };
  pen.beginPath();
  for (const cell of state.draft?.cells ?? []) {
    const corner = (/** @type {number} */ side) => [0, 1].map((axis) => origin[axis] + (cell[axis] + side) * step);
    trace(pen, rectangle(corner(-0.5), corner(0.5)), true);
  }
  trace(pen, state.draft?.outline ?? [], true);
  fill(pen, `${OBSTACLE}70`);
  if (state.draft?.outline) stroke(pen, OBSTACLE, 2);
}

function draw() {
  frame = 0;
  clear(pen);
  const { scene } = state;
  if (!scene) return;
  drawGround(pen);
  drawLayer(scene);
  drawDraft(scene);
  drawPath(scene);
  if (drawRacers(pen)) redraw();
}

export function redraw() {
  if (!frame) frame = requestAnimationFrame(draw);
}

const fetchGround = groundFetcher(redraw);

/** What is costly waits until the camera has come to rest. */
export function cameraMoved() {
  redraw();
  clearTimeout(restTimer);
  restTimer = setTimeout(() => {
    restTimer = 0;
    redraw();
    fetchGround();
  }, REST_MS);
}

export function showWholeMap() {
  if (state.scene) fit(state.scene.bounds);
  cameraMoved();
}

export function startStage() {
  const measure = () => {
    [camera.width, camera.height] = [canvas.clientWidth || 1, canvas.clientHeight || 1];
    cameraMoved();
  };
  measure();
  new ResizeObserver(measure).observe(canvas);
  onChange(() => {
    redraw();
    if (!restTimer) fetchGround();
  });
}
