// Plane geometry, for finding what is under the pointer.

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(a[0] - b[0], a[1] - b[1]);
}

/** @param {Point} point @param {Point} a @param {Point} b */
export function distanceToSegment([x, y], a, b) {
  const [across, down] = [b[0] - a[0], b[1] - a[1]];
  const share = Math.max(0, Math.min(1, ((x - a[0]) * across + (y - a[1]) * down) / (across ** 2 + down ** 2 || 1)));
  return Math.hypot(a[0] + across * share - x, a[1] + down * share - y);
}

/** @param {Point[]} ring @param {Point} point */
export function encloses(ring, [x, y]) {
  let inside = false;
  for (let i = 0, a = ring[ring.length - 1]; i < ring.length; a = ring[i++]) {
    const b = ring[i];
    if (a[1] > y !== b[1] > y && x < a[0] + ((y - a[1]) * (b[0] - a[0])) / (b[1] - a[1])) inside = !inside;
  }
  return inside;
}

/** @param {Point[]} ring @param {Point} point @param {number} slack */
export function touches(ring, point, slack) {
  return (
    encloses(ring, point) || ring.some((a, i) => distanceToSegment(point, a, ring[(i + 1) % ring.length]) <= slack)
  );
}

/**
 * The height of a flat polygon's plane, whose normal is found by Newell's method.
 * @param {Plan[]} ring
 * @param {Point} point
 */
export function heightOn(ring, [x, y]) {
  let [towardsX, towardsY, upwards] = [0, 0, 0];
  ring.forEach((a, i) => {
    const b = ring[(i + 1) % ring.length];
    towardsX += (a[1] - b[1]) * (a[2] + b[2]);
    towardsY += (a[2] - b[2]) * (a[0] + b[0]);
    upwards += (a[0] - b[0]) * (a[1] + b[1]);
  });
  return ring[0][2] - (towardsX * (x - ring[0][0]) + towardsY * (y - ring[0][1])) / (upwards || 1);
}

/** @param {Point} a @param {Point} b @returns {Plan[]} */
export function rectangle(a, b) {
  return [
    [a[0], a[1], 0],
    [b[0], a[1], 0],
    [b[0], b[1], 0],
    [a[0], b[1], 0],
  ];
}

/** @param {Point} centre @param {number} radius @returns {Plan[]} */
export function circle([x, y], radius) {
  return Array.from({ length: 48 }, (_, i) => [
    x + radius * Math.cos((i * Math.PI) / 24),
    y + radius * Math.sin((i * Math.PI) / 24),
    0,
  ]);
}

/** @param {Plan[]} points @returns {[Plan, Plan]} */
export function boundsOf(points) {
  const corner = (/** @type {typeof Math.min} */ pick) =>
    points.reduce((a, b) => [pick(a[0], b[0]), pick(a[1], b[1]), pick(a[2], b[2])]);
  return points.length
    ? [corner(Math.min), corner(Math.max)]
    : [
        [-1, -1, 0],
        [1, 1, 0],
      ];
}
