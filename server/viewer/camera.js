// Which part of the map is on the page. Pixels are CSS pixels.

export const camera = {
  /** The point of the map that is in the middle. */
  x: 0,
  y: 0,
  /** Pixels for a unit. */
  scale: 1,
  fittedScale: 1,
  width: 1,
  height: 1,
};

/** @param {Point} at @returns {[number, number]} */
export function toScreen([x, y]) {
  return [(x - camera.x) * camera.scale + camera.width / 2, (y - camera.y) * camera.scale + camera.height / 2];
}

/** @param {Point} pixel @returns {[number, number]} */
export function fromScreen([x, y]) {
  return [(x - camera.width / 2) / camera.scale + camera.x, (y - camera.height / 2) / camera.scale + camera.y];
}

/** @returns {Box} */
export function inSight() {
  return [fromScreen([0, 0]), fromScreen([camera.width, camera.height])];
}

/** @param {Box} bounds */
export function fit([low, high]) {
  const [across, down] = [high[0] - low[0], high[1] - low[1]];
  const scale = Math.min(Math.max(camera.width - 120, 50) / across, Math.max(camera.height - 170, 50) / down);
  camera.scale = camera.fittedScale = Number.isFinite(scale) ? scale : 40;
  [camera.x, camera.y] = [low[0] + across / 2, low[1] + down / 2];
}

/** @param {number} across @param {number} down in pixels */
export function pan(across, down) {
  camera.x -= across / camera.scale;
  camera.y -= down / camera.scale;
}

/** @param {Point} pixel which stays over the same point @param {number} factor */
export function zoom(pixel, factor) {
  const anchor = fromScreen(pixel);
  camera.scale = Math.max(camera.fittedScale / 8, Math.min(camera.scale * factor, camera.fittedScale * 2000));
  const [x, y] = toScreen(anchor);
  pan(pixel[0] - x, pixel[1] - y);
}

/**
 * To as few decimals as tell one pixel from the next.
 * @param {number} coordinate
 */
export function rounded(coordinate) {
  return Number(coordinate.toFixed(Math.max(0, Math.min(6, Math.ceil(Math.log10(camera.scale))))));
}
