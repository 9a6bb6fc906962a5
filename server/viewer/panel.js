// The side panel and the bars over the map.

import { asCurl, askForToken, useToken } from './api.js';
import { brief, control, element, list, make, offer, report, write } from './page.js';
import { isRacing, runRace, stopRace } from './racers.js';
import { openMap, refreshList, refreshMap } from './session.js';
import { showWholeMap } from './stage.js';
import { changed, onChange, shownTable, state } from './state.js';
import { BRUSHES, TOOLS } from './tools.js';

const SEARCHES = ['astar', 'dijkstra', 'bfs', 'dfs', 'greedy', 'ida_star'];
/** @type {Record<string, {parts: string, algorithms: string[]}>} */
const KINDS = {
  graph: { parts: 'nodes', algorithms: ['floyd_warshall'] },
  grid: { parts: 'open cells', algorithms: ['jps'] },
  voxel: { parts: 'open voxels', algorithms: [] },
  mesh: { parts: 'polygons', algorithms: ['polyanya'] },
  quadtree: { parts: 'leaves', algorithms: [] },
};
/** @type {Record<string, string>} */
const REASONS = {
  start_not_walkable: 'The start is not walkable.',
  goal_not_walkable: 'The goal is not walkable.',
  disconnected: 'No route joins the start to the goal.',
};

/** @param {number} bytes */
function size(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

function showMap() {
  const { maps, name, summary, scene } = state;
  offer('maps', [...new Set([...(maps ?? []), ...(name ? [name] : [])])], name);
  document.title = name ? `${name} · navd` : 'navd';
  element('welcome').hidden = !!name || !maps;
  for (const id of ['path-section', 'tables-section', 'toolbar']) element(id).hidden = !scene;
  const shape = scene?.lattice ? ` ${scene.lattice.size.join('×')}` : '';
  write(
    'facts',
    !summary
      ? ''
      : `${summary.kind}${shape} · ${brief(summary.node_count)} ${KINDS[summary.kind].parts} · version\u00a0${summary.version}`,
  );
  list(
    'areas',
    scene?.lattice || scene?.geometry.polygons ? (scene.geometry.areas?.slice(0, 24) ?? []) : [],
    ({ name, color }) => {
      const swatch = make('i', {});
      swatch.style.background = color;
      return make('li', {}, swatch, name);
    },
  );
}

function showPath() {
  const { answer, problem, url } = state.path ?? {};
  for (const figure of /** @type {const} */ (['cost', 'length', 'expanded'])) {
    const value = answer?.[figure];
    write(figure, value === undefined ? '–' : brief(value));
  }
  write('used', answer?.algorithm ?? '');
  const next = state.from ? 'Now click a goal.' : 'Click a start on the map.';
  write('outcome', problem ?? (answer?.reason ? (REASONS[answer.reason] ?? answer.reason) : answer ? '' : next));
  element('outcome').classList.toggle('problem', !!(problem ?? answer?.reason));
  const special = KINDS[state.summary?.kind ?? 'graph'].algorithms;
  const field = shownTable() || state.algorithm === 'fmm' ? ['fmm'] : [];
  offer('algorithm', ['auto', ...special, ...field, ...SEARCHES], state.algorithm);
  offer('smooth', ['none', 'next', 'full'], state.smooth);
  element('request').hidden = !url;
  write('curl', url ? asCurl(url) : '');
}

/** @param {TableSummary & {shown: boolean}} table */
function tableItem(table) {
  const isUnderWay = table.state === 'building' && (table.progress > 0 || table.shown);
  const facts = {
    ready: `${size(table.bytes)} · ${table.build_ms.toFixed(1)} ms`,
    building: isUnderWay ? `${Math.floor(table.progress * 100)}%` : 'waiting',
    failed: 'failed',
  }[table.state];
  const button = make(
    'button',
    {
      disabled: table.type !== 'fmm',
      title: table.type === 'fmm' ? 'Show or hide this field' : table.type,
      onclick: () => changed({ table: table.shown ? '' : table.name }),
    },
    make('b', {}, table.name),
    make('span', { className: 'note' }, facts),
  );
  button.setAttribute('aria-pressed', String(table.shown));
  if (isUnderWay) button.append(make('progress', { value: table.progress }));
  const problem = table.error?.detail ?? table.warning;
  if (problem) button.append(make('span', { className: 'note problem' }, problem));
  return make('li', {}, button);
}

function showTables() {
  const { scene, summary } = state;
  const tables = summary?.tables ?? [];
  list(
    'tables',
    tables.map((table) => ({ ...table, shown: table.name === state.table })),
    tableItem,
  );
  const takesField = scene && TOOLS.Field.suits(scene);
  write(
    'no-tables',
    tables.some(({ type }) => type === 'fmm')
      ? ''
      : takesField
        ? 'Click a goal with the Field tool to see a flow field.'
        : tables.length
          ? ''
          : 'None.',
  );
  element('racing').hidden = !shownTable() || !!scene?.is3d;
  write('race', isRacing() ? 'Stop the race' : 'Start a race');
}

function showTools() {
  const { scene, tool } = state;
  const names = Object.keys(TOOLS).filter((name) => scene && TOOLS[name].suits(scene));
  list('tools', names, (name) => make('button', { id: `tool-${name}`, onclick: () => changed({ tool: name }) }, name));
  for (const name of names) element(`tool-${name}`).setAttribute('aria-pressed', String(name === tool));
  element('brush').hidden = element('brush-size').hidden = tool !== 'Paint';
  element('bridging').hidden = tool !== 'Remove' || !scene?.geometry.nodes || !scene.geometry.world;
  write(
    'hint',
    !scene ? '' : scene.outlined ? TOOLS[tool].hint : `This map is too large to edit here. ${TOOLS[tool].hint}`,
  );
}

function showLevel() {
  const { scene, level } = state;
  element('levels').hidden = !scene?.is3d;
  if (!scene?.is3d) return;
  const half = (scene.lattice?.step ?? 0) / 2;
  const range = {
    min: scene.bounds[0][2] + half,
    max: scene.bounds[1][2] - half,
    step: half ? 2 * half : 'any',
    value: level,
  };
  Object.assign(control('level'), range);
  write('level-name', scene.lattice ? 'Slice at z' : 'Floors up to');
  write('level-value', brief(level));
}

function copyRequest() {
  // The clipboard's API is for secure pages only, and navd may be served by plain HTTP on a private network.
  getSelection()?.selectAllChildren(element('curl'));
  write('copy', document.execCommand('copy') ? 'Copied' : 'Press Ctrl+C');
  setTimeout(() => write('copy', 'Copy as curl'), 1500);
}

export function startPanel() {
  offer('brush', Object.keys(BRUSHES), 'wall');
  offer('brush-size', ['1 cell', '3 cells', '9 cells', '27 cells'], '1 cell');
  element('maps').onchange = () => openMap(control('maps').value);
  element('algorithm').onchange = () => changed({ algorithm: control('algorithm').value });
  element('smooth').onchange = () => changed({ smooth: control('smooth').value });
  element('level').oninput = () => changed({ level: control('level').valueAsNumber });
  element('fit').onclick = showWholeMap;
  element('copy').onclick = copyRequest;
  element('race').onclick = () =>
    isRacing() ? stopRace() : runRace(control('racer-radius').valueAsNumber || 0).catch(report);
  element('open-token').onclick = () => askForToken('');
  element('token-form').onsubmit = () => {
    useToken(control('token').value.trim());
    element('alert').hidden = true;
    refreshList();
    refreshMap();
  };
  for (const show of [showMap, showPath, showTables, showTools, showLevel]) onChange(show);
}
