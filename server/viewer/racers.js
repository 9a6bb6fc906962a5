// A game's side of `steer`: it asks for controls each tick, and moves the vehicles by the model in docs/api.md.

import { call, mapUrl, sleep } from './api.js';
import { camera, toScreen } from './camera.js';
import { BLOCKED, RACERS } from './palette.js';
import { distance } from './shapes.js';
import { changed, state } from './state.js';
import { fill, stroke, trace } from './structure.js';

const DT = 1 / 30;
const TRAIL = 45; // ticks

/** @typedef {{vehicle: Vehicle, colour: string, trail: Point[]}} Racer */

/** @type {{racers: Racer[]} | null} */
let race = null;

export function isRacing() {
  return race !== null;
}

export function stopRace() {
  race = null;
}

/** @param {string} query @param {object[]} each */
async function batch(query, each) {
  const queries = each.map((members) => ({ map: state.name, query, ...members }));
  return /** @type {any[]} */ ((await call('POST', 'v1/batch', { queries })).results);
}

/**
 * Small enough for several abreast where they start, and for the map as a whole.
 * @param {Point} from
 */
async function suitableRadius(from) {
  const [low, high] = state.scene?.bounds ?? [from, from];
  const reach = distance(low, high) / 20;
  const ends = Array.from({ length: 16 }, (_, i) => [
    from[0] + reach * Math.cos((i * Math.PI) / 8),
    from[1] + reach * Math.sin((i * Math.PI) / 8),
  ]);
  const rays = await batch(
    'raycast',
    ends.map((to) => ({ from, to })),
  );
  const clear = rays.map(({ hit }) => (hit ? distance(from, hit) : reach));
  return Math.min(reach / 8, ...clear.slice(8).map((length, i) => (length + clear[i]) / 12));
}

/**
 * They line up along the way down the field, clear of the walls and of each other.
 * @param {Point} from
 * @param {number} radius
 */
async function lineUp(from, radius) {
  const { table } = state;
  /** @type {PathAnswer} */
  const { path } = await call('POST', mapUrl(state.name, '/path'), { from, table });
  if (!path) throw new Error('The field leads nowhere from the start.');
  const along = await batch(
    'follow',
    RACERS.map((_, i) => ({ pos: path[0], path, distance: 4 * radius * i })),
  );
  const clearance = state.scene?.lattice ? { agent_radius: 2 * radius } : {};
  const spots = await batch(
    'nearest',
    along.map(({ pos }) => ({ point: pos, max_distance: 4 * radius, ...clearance })),
  );
  /** @type {Point[]} */
  const points = [];
  for (const { point } of spots) {
    if (point && points.every((other) => distance(point, other) > 2.5 * radius)) points.push(point);
  }
  if (!points.length) throw new Error('There is no room for racers of that radius at the start.');
  /** @type {FlowAnswer} */
  const { directions } = await call('POST', mapUrl(state.name, '/flow'), { table, points });
  return points.flatMap((pos, i) => {
    const way = directions[i];
    const vehicle = way && {
      pos,
      heading: Math.atan2(way[1], way[0]),
      speed: 0,
      radius,
      max_speed: (30 - i) * radius,
      accel: 15 * radius,
      braking: 30 * radius,
      turn_radius: 4 * radius,
      grip: 40 * radius,
    };
    return vehicle ? [{ vehicle, colour: RACERS[i], trail: [pos] }] : [];
  });
}

/** @param {Vehicle} vehicle @param {Control} control */
function drive(vehicle, { throttle, brake, steer }) {
  const gain = (throttle * vehicle.accel - brake * vehicle.braking) * DT;
  const speed = (vehicle.speed = Math.max(0, Math.min(vehicle.speed + gain, vehicle.max_speed)));
  if (speed > 0) vehicle.heading += steer * Math.min(speed / vehicle.turn_radius, vehicle.grip / speed) * DT;
  const [x, y] = vehicle.pos;
  vehicle.pos = [x + speed * Math.cos(vehicle.heading) * DT, y + speed * Math.sin(vehicle.heading) * DT];
}

/**
 * One that is about to reach the goal leaves the race.
 * @param {Racer[]} racers
 */
async function tick(racers) {
  const asked = { map: state.name, table: state.table, stale: true };
  const vehicles = racers.map(({ vehicle }) => vehicle);
  const queries = [
    { ...asked, query: 'steer', dt: DT, vehicles },
    { ...asked, query: 'flow', points: vehicles.map(({ pos }) => pos) },
  ];
  const [steering, flow] = (await call('POST', 'v1/batch', { queries })).results;
  if (steering.error ?? flow.error) throw new Error((steering.error ?? flow.error).detail);
  racers.forEach(({ vehicle, trail }, i) => {
    drive(vehicle, steering.controls[i]);
    if (trail.push(vehicle.pos) > TRAIL) trail.shift();
  });
  return racers.filter(({ vehicle }, i) => !(flow.times[i] !== null && flow.times[i] < 3 * vehicle.radius));
}

/**
 * Runs until all have finished, or it is stopped.
 * @param {number} radius 0 to suit the map
 */
export async function runRace(radius) {
  const { from, table } = state;
  if (!Array.isArray(from)) throw new Error('First click where the racers start, with the Path tool.');
  const own = (race = { racers: /** @type {Racer[]} */ ([]) });
  try {
    own.racers = await lineUp(from, radius || (await suitableRadius(from)));
    changed();
    for (let due = performance.now(); race === own && own.racers.length && table === state.table; ) {
      own.racers = await tick(own.racers);
      due = Math.max(due + DT * 1000, performance.now());
      await sleep(due - performance.now());
    }
  } finally {
    if (race === own) race = null;
    changed();
  }
}

/**
 * True while there is a race.
 * @param {CanvasRenderingContext2D} pen
 */
export function drawRacers(pen) {
  for (const { colour, trail } of race?.racers ?? []) {
    pen.beginPath();
    trace(pen, trail);
    stroke(pen, `${colour}80`, 2);
  }
  for (const { vehicle, colour } of race?.racers ?? []) {
    const size = Math.max(5, vehicle.radius * camera.scale * 1.2);
    pen.save();
    pen.translate(...toScreen(vehicle.pos));
    pen.rotate(vehicle.heading);
    pen.beginPath();
    for (const [x, y] of [
      [1.2, 0],
      [-1, 0.8],
      [-0.5, 0],
      [-1, -0.8],
    ])
      pen.lineTo(x * size, y * size);
    pen.closePath();
    stroke(pen, BLOCKED, 2);
    fill(pen, colour);
    pen.restore();
  }
  return isRacing();
}
