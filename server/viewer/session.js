// Keeps the state in step with the server: the list of maps, the open map, and the path on it.

import { call, isProblem, mapUrl, parameters, send, sleep, watch } from './api.js';
import { forgetGround } from './ground.js';
import { stopRace } from './racers.js';
import { Scene } from './scene.js';
import { showWholeMap } from './stage.js';
import { changed, onChange, oneAtATime, shownTable, state } from './state.js';

const MOST_OUTLINED = 150000; // nodes or polygons
const MOST_OUTLINED_BYTES = 50e6;
const FRESH = { table: '', from: null, to: null, path: null, algorithm: 'auto', smooth: 'none', tool: 'Path' };

let watching = new AbortController();

/** @param {Scene} scene */
function firstLevel(scene) {
  if (!scene.is3d) return Infinity;
  if (!scene.lattice) return scene.bounds[1][2];
  const { origin, size, step } = scene.lattice;
  return scene.locate(state.from)?.[2] ?? origin[2] + Math.floor(size[2] / 2) * step;
}

/** @param {MapSummary} summary */
async function fetchScene(summary) {
  const isModest = summary.node_count <= MOST_OUTLINED && summary.bytes <= MOST_OUTLINED_BYTES;
  const outlined = isModest || summary.kind === 'grid' || summary.kind === 'voxel';
  const url = mapUrl(summary.name, `/geometry?min_version=${summary.version}`);
  return new Scene(outlined ? await call('GET', url) : summary, outlined);
}

export const refreshMap = oneAtATime(async () => {
  const { name, scene: old } = state;
  if (!name) return;
  try {
    /** @type {MapSummary} */
    const summary = await call('GET', mapUrl(name));
    const scene = old && old.geometry.version === summary.version ? old : await fetchScene(summary);
    if (name !== state.name) return;
    // A clone builds a table only when it is wanted, and asking for the table's own summary says so.
    const chosen = summary.tables.find((table) => table.name === state.table);
    if (chosen?.state === 'building') send(mapUrl(name, `/tables/${chosen.name}`)).catch(() => {});
    const isOther =
      !old ||
      old.geometry.kind !== scene.geometry.kind ||
      old.is3d !== scene.is3d ||
      (!scene.nodes.size && String(old.bounds) !== String(scene.bounds));
    if (isOther && old) {
      forgetGround();
      Object.assign(state, FRESH);
    }
    Object.assign(state, { summary, scene, level: isOther ? firstLevel(scene) : state.level });
    if (isOther || (scene !== old && !scene.hasPositions)) showWholeMap();
    changed();
  } catch (error) {
    if (!isProblem(error, 'not_found')) throw error;
    if (name === state.name) openMap('');
    refreshList();
    throw new Error(`There is no map named ${name}.`);
  }
});

/** A browser has only six connections to a server, so a tab that is out of sight gives up its stream. */
function watchIfVisible() {
  watching.abort();
  watching = new AbortController();
  if (state.name && !document.hidden) watch(state.name, watching.signal, refreshMap);
}

/** @param {string} name empty for none @param {Partial<typeof state>} members */
export function openMap(name, members = {}) {
  stopRace();
  forgetGround();
  changed({ name, summary: null, scene: null, ...FRESH, ...members });
  watchIfVisible();
  refreshMap();
}

export const refreshList = oneAtATime(async () => {
  try {
    /** @type {{maps: MapSummary[]}} */
    const { maps } = await call('GET', 'v1/maps');
    changed({ maps: maps.map(({ name }) => name) });
    if (!state.name && maps.length) openMap(maps[0].name);
  } catch (error) {
    if (!isProblem(error, 'unauthorized')) throw error;
  }
});

function pathUrl() {
  const { name, from, to, algorithm, smooth } = state;
  const descends = !to || algorithm === 'fmm';
  if (!from || (descends && !shownTable())) return '';
  return (
    mapUrl(name, '/path?') +
    parameters([
      ['from', from],
      descends ? ['table', state.table] : ['to', to],
      ['algorithm', descends || algorithm === 'auto' ? null : algorithm],
      ['smooth', smooth === 'none' ? null : smooth],
    ])
  );
}

let pathAsked = '';

const refreshPath = oneAtATime(async () => {
  const { name } = state;
  const url = state.scene ? pathUrl() : '';
  const key = JSON.stringify([url, state.scene?.geometry.version, shownTable()?.build_ms]);
  if (key === pathAsked) return;
  pathAsked = key;
  const path = !url
    ? null
    : await call('GET', url).then(
        (answer) => ({ url, answer }),
        (error) => ({ url, problem: error.message }),
      );
  if (name === state.name) changed({ path });
});

/** Serialises edits, so that they arrive in the order in which they were made. */
let editing = Promise.resolve();

/** @param {object[]} edits */
export function edit(...edits) {
  const url = mapUrl(state.name);
  const done = editing.then(() => call('PATCH', url, { edits }));
  editing = done.then(refreshMap, () => {});
  return done;
}

/** The address names what is shown, so that it can be reloaded or passed on. */
function keepAddress() {
  const { name, table, from, to } = state;
  const hash = `#${parameters(Object.entries({ map: name, table, from, to }))}`;
  if (name && hash !== location.hash) history.replaceState(null, '', hash);
}

function followAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  const [from, to] = ['from', 'to']
    .map((end) => given.get(end))
    .map((text) => (text?.includes(',') ? text.split(',').map(Number) : text));
  openMap(given.get('map') ?? '', { table: given.get('table') ?? '', from, to });
}

export async function startSession() {
  let addressTimer = 0;
  onChange(refreshPath);
  onChange(() => {
    clearTimeout(addressTimer); // browsers limit how often it may change
    addressTimer = setTimeout(keepAddress, 200);
  });
  document.addEventListener('visibilitychange', watchIfVisible);
  addEventListener('hashchange', followAddress);
  followAddress();
  // Tables and the list of maps have no events.
  for (let turn = 0; ; turn++) {
    const isBuilding = state.summary?.tables.some(
      (table) => table.state === 'building' && (table.progress > 0 || table.name === state.table),
    );
    if (turn === 0 || (!document.hidden && turn % 20 === 0)) refreshList();
    if (!document.hidden && state.summary && (isBuilding || turn % 5 === 0)) refreshMap();
    await sleep(200);
  }
}
