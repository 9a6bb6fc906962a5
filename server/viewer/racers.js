// A game's side of `steer`: it asks for controls each tick, and moves the vehicles by the model in docs/api.md.

import { call, mapUrl, sleep } from './api.js';
import { camera, toScreen } from './camera.js';
import { BLOCKED, RACERS } from './palette.js';
import { distance } from './shapes.js';
import { changed, state } from './state.js';
import { fill, stroke, trace } from './structure.js';

const DT = 1 / 30;
const TRAIL = 45; // ticks
const COMPASS = Array.from({ length: 8 }, (_, i) => (i * Math.PI) / 4);

/** @typedef {{vehicle: Vehicle, colour: string, trail: Point[]}} Racer */

/** @type {{racers: Racer[]} | null} */
let race = null;

export function isRacing() {
  return race !== null;
}

export function stopRace() {
  race = null;
}

/** @param {Point} from @param {number} angle @param {number} length */
function ray([x, y], angle, length) {
  return { from: [x, y], to: [x + length * Math.cos(angle), y + length * Math.sin(angle)] };
}

/** @param {{from: Point, to: Point}[]} rays @returns {Promise<{clear?: boolean, hit?: Point}[]>} */
async function cast(rays) {
  const queries = rays.map((ends) => ({ map: state.name, query: 'raycast', ...ends }));
  return (await call('POST', 'v1/batch', { queries })).results;
}

/** @param {Point[]} points @returns {Promise<(number | null)[]>} */
async function headingsAt(points) {
  /** @type {FlowAnswer} */
  const { directions } = await call('POST', mapUrl(state.name, '/flow'), { table: state.table, points });
  return directions.map((way) => way && Math.atan2(way[1], way[0]));
}

/**
 * Small enough for several abreast where they start, and for the map as a whole.
 * @param {Point} from
 */
async function suitableRadius(from) {
  const [low, high] = state.scene?.bounds ?? [from, from];
  const reach = distance(low, high) / 20;
  const answers = await cast(COMPASS.map((angle) => ray(from, angle, reach)));
  const clear = answers.map(({ hit }) => (hit ? distance(from, hit) : reach));
  return Math.min(reach / 8, ...clear.slice(4).map((length, i) => (length + clear[i]) / 8));
}

/**
 * A starting grid just ahead of a point. Vehicles cannot reverse, so each needs room all round it, and more in front.
 * @param {Point} from
 * @param {number} radius
 * @returns {Promise<Racer[]>}
 */
async function lineUp(from, radius) {
  const [ahead] = await headingsAt([from]);
  if (ahead === null) throw new Error('The field leads nowhere from the start.');
  const points = RACERS.flatMap((_, row) =>
    [0, 3, -3].map((aside) => ray(ray(from, ahead, 4 * row * radius).to, ahead + Math.PI / 2, aside * radius).to),
  );
  const headings = await headingsAt(points);
  const spots = points.flatMap((pos, i) => {
    const heading = headings[i];
    return heading === null ? [] : [{ pos, heading }];
  });
  const needs = spots.map(({ pos, heading }) => [
    { from, to: pos },
    ray(pos, heading, 4 * radius),
    ...COMPASS.map((angle) => ray(pos, angle, 1.5 * radius)),
  ]);
  const answers = await cast(needs.flat());
  const free = spots.filter((_, i) => answers.splice(0, needs[i].length).every(({ clear }) => clear));
  if (!free.length) throw new Error('There is no room for racers of that radius at the start.');
  const build = { radius, accel: 15 * radius, braking: 30 * radius, turn_radius: 4 * radius, grip: 40 * radius };
  return free.slice(0, RACERS.length).map((spot, i) => ({
    vehicle: { ...spot, ...build, speed: 0, max_speed: (30 - i) * radius }, // the fastest start at the back
    colour: RACERS[i],
    trail: [spot.pos],
  }));
}

/** @param {Vehicle} vehicle @param {Control} control */
function drive(vehicle, { throttle, brake, steer }) {
  const gain = (throttle * vehicle.accel - brake * vehicle.braking) * DT;
  const speed = (vehicle.speed = Math.max(0, Math.min(vehicle.speed + gain, vehicle.max_speed)));
  if (speed > 0) vehicle.heading += steer * Math.min(speed / vehicle.turn_radius, vehicle.grip / speed) * DT;
  const [x, y] = vehicle.pos;
  vehicle.pos = [x + speed * Math.cos(vehicle.heading) * DT, y + speed * Math.sin(vehicle.heading) * DT];
}

/** @param {Racer} racer */
function isStuck({ trail }) {
  return trail.length === TRAIL && distance(trail[0], trail[TRAIL - 1]) === 0;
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
      if (own.racers.length && own.racers.every(isStuck)) throw new Error('The racers that are left have no way on.');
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
