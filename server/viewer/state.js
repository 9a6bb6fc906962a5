// What the viewer shows. Whoever changes it calls `changed`, and each part of the page then catches up.

import { report } from './page.js';

export const state = {
  /** @type {string[] | null} null until the server has said */
  maps: null,
  name: '',
  /** @type {MapSummary | null} */
  summary: null,
  /** @type {import('./scene.js').Scene | null} */
  scene: null,
  /** The height of the slice, or above which floors are cut away. */
  level: Infinity,
  /** The FMM table that is shown. */
  table: '',
  /** @type {Place | null} */
  from: null,
  /** @type {Place | null} */
  to: null,
  algorithm: 'auto',
  smooth: 'none',
  /** @type {{url: string, answer?: PathAnswer, problem?: string} | null} */
  path: null,
  tool: 'Path',
  /** @type {{outline?: Plan[], cells?: Point[]} | null} what a tool is in the middle of */
  draft: null,
};

/** @type {(() => void)[]} */
const listeners = [];

/** @param {() => void} listener */
export function onChange(listener) {
  listeners.push(listener);
}

/** @param {Partial<typeof state>} members */
export function changed(members = {}) {
  Object.assign(state, members);
  for (const listener of listeners) listener();
}

/** The table that is shown, once it has been built; a query on it then waits at most for a repair. */
export function shownTable() {
  return state.summary?.tables.find(
    (table) => table.name === state.table && table.type === 'fmm' && table.version > 0 && table.state !== 'failed',
  );
}

/**
 * Gives a function that starts the work, or has it run once more if it is under way. So requests never pile up.
 * @param {() => Promise<void>} work
 */
export function oneAtATime(work) {
  let running = false;
  let wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await work().catch(report);
    }
    running = false;
  };
}
