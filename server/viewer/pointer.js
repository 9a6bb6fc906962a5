// Turns the mouse, fingers and keys into the camera's moves and the tools' actions.

import { call, mapUrl } from './api.js';
import { camera, fromScreen, pan, rounded, zoom } from './camera.js';
import { brief, report, write } from './page.js';
import { distance } from './shapes.js';
import { cameraMoved, canvas, showWholeMap } from './stage.js';
import { changed, oneAtATime, shownTable, state } from './state.js';
import { TOOLS } from './tools.js';

const SLIP = 4; // pixels that a click may move

/** @type {Map<number, Point>} where each pointer that is down was last */
const down = new Map();
/** @type {{start: Point, isClick: boolean, drag?: import('./tools.js').Drag} | null} */
let gesture = null;
/** @type {Point} */
let hovered = [0, 0];

/** @param {MouseEvent} event */
function pixelOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

/** @param {Point} pixel @returns {Plan} */
function planAt(pixel) {
  return state.scene?.lift(fromScreen(pixel), state.level) ?? [0, 0, 0];
}

const showPosition = oneAtATime(async () => {
  const { scene } = state;
  const point = scene?.hasPositions ? scene.fromPlan(planAt(hovered)) : [];
  let text = point.map(rounded).join(', ');
  if (shownTable()) {
    /** @type {FlowAnswer} */
    const {
      times: [time],
    } = await call('POST', mapUrl(state.name, '/flow'), { table: state.table, points: [point], stale: true });
    if (time !== null) text += ` · ${brief(time)} to the goal`;
  }
  write('position', text);
});

/** @param {PointerEvent} event */
function press(event) {
  const start = pixelOf(event);
  down.set(event.pointerId, start);
  canvas.setPointerCapture(event.pointerId);
  const isForTool = event.button === 0 && down.size === 1;
  const drag = isForTool && state.scene ? TOOLS[state.tool].grab?.(state.scene, planAt(start), event) : undefined;
  gesture = { start, isClick: isForTool, drag };
}

/** @param {PointerEvent} event */
function move(event) {
  const pixel = (hovered = pixelOf(event));
  const last = down.get(event.pointerId);
  if (!last || !gesture) {
    showPosition();
    return;
  }
  gesture.isClick &&= distance(gesture.start, pixel) <= SLIP;
  if (gesture.isClick) return;
  down.set(event.pointerId, pixel);
  if (gesture.drag) {
    gesture.drag.move(planAt(pixel));
    return;
  }
  const other = [...down.values()].find((each) => each !== pixel);
  pan((pixel[0] - last[0]) / down.size, (pixel[1] - last[1]) / down.size);
  if (other)
    zoom([(pixel[0] + other[0]) / 2, (pixel[1] + other[1]) / 2], distance(pixel, other) / (distance(last, other) || 1));
  cameraMoved();
}

/** @param {PointerEvent} event */
async function release(event) {
  const ended = event.type === 'pointerup' ? gesture : null;
  down.delete(event.pointerId);
  if (down.size) return;
  gesture = null;
  const at = planAt(pixelOf(event));
  try {
    if (ended?.drag) await ended.drag.end?.(at);
    else if (ended?.isClick && state.scene) await TOOLS[state.tool].click?.(state.scene, at);
  } catch (error) {
    report(error);
  }
  if (!gesture) changed({ draft: null });
}

/** @param {WheelEvent} event */
function scroll(event) {
  event.preventDefault();
  const perUnit = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002; // a pinch on a touchpad comes with Ctrl
  zoom(pixelOf(event), Math.exp(-event.deltaY * perUnit));
  cameraMoved();
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => pan(60, 0),
  ArrowRight: () => pan(-60, 0),
  ArrowUp: () => pan(0, 60),
  ArrowDown: () => pan(0, -60),
  '+': () => zoom([camera.width / 2, camera.height / 2], 1.25),
  '-': () => zoom([camera.width / 2, camera.height / 2], 0.8),
  0: showWholeMap,
  Escape: () => changed({ from: null, to: null }),
};

export function startPointer() {
  canvas.addEventListener('pointerdown', press);
  canvas.addEventListener('pointermove', move);
  canvas.addEventListener('pointerup', release);
  canvas.addEventListener('pointercancel', release);
  canvas.addEventListener('wheel', scroll, { passive: false });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('keydown', (event) => {
    if (event.ctrlKey || event.metaKey || !Object.hasOwn(KEYS, event.key)) return;
    KEYS[event.key]();
    cameraMoved();
  });
}
