// Loads a file that is dropped on the page, or opened. A dialog comes up only if there is something to decide.

import { isProblem, mapUrl, parameters, send } from './api.js';
import { control, dialog, element, make, write } from './page.js';
import { openMap, refreshList } from './session.js';
import { changed } from './state.js';

/** @type {Record<string, string>} */
const FORMATS = {
  map: 'movingai',
  '3dmap': 'movingai3d',
  gr: 'dimacs',
  mesh: 'polyanya',
  csv: 'csv',
  tsv: 'csv',
  obj: 'obj',
  png: 'png',
  tmj: 'tiled',
};

/** @typedef {{name: string, type: string, layers?: Layer[]}} Layer */

/** @param {string} label @param {string} name @param {string} placeholder */
function textField(label, name, placeholder = '') {
  return make('label', {}, label, make('input', { name, placeholder }));
}

/** @param {string} label @param {string} name @param {string} value */
function tickBox(label, name, value) {
  return make('label', {}, make('input', { type: 'checkbox', name, value }), label);
}

/** @param {Layer[]} layers @returns {string[]} */
function layerNames(layers = []) {
  return layers.flatMap((layer) => (layer.type === 'imagelayer' ? [] : [layer.name, ...layerNames(layer.layers)]));
}

/**
 * The format, and fields for its options.
 * @param {File} file
 */
async function examine(file) {
  const ending = file.name.split('.').pop()?.toLowerCase() ?? '';
  let format = Object.hasOwn(FORMATS, ending) ? FORMATS[ending] : 'json';
  const text = format === 'json' || format === 'tiled' ? await file.text() : '';
  if (text.includes('"tilewidth"')) format = 'tiled';
  let fields = /** @type {HTMLElement[]} */ ([]);
  if (format === 'png') {
    fields = [
      textField('Pixels darker than this block, from 0 to 1', 'threshold', '0.5'),
      textField('The cost of the darkest open grey', 'max_cost', '1'),
    ];
  } else if (format === 'obj') {
    fields = [
      tickBox('Bake: the faces are level geometry', 'bake', 'true'),
      tickBox('z is up', 'up', 'z'),
      textField('For baking, the agent’s radius', 'agent_radius', '0.6'),
    ];
  } else if (format === 'tiled') {
    const layers = await Promise.resolve(text)
      .then(JSON.parse)
      .then((map) => layerNames(map.layers))
      .catch(() => []);
    fields = [
      make('p', { className: 'note' }, 'The layers that block'),
      ...[...new Set(layers)].map((name) => tickBox(name, 'layer', name)),
      textField('Or a property that is true of tiles that block', 'property'),
    ];
  }
  return { format, fields };
}

/** @param {File} file */
async function upload(file) {
  const { format, fields } = await examine(file);
  const form = /** @type {HTMLFormElement} */ (element('upload-form'));
  let mayReplace = '';
  /** @param {string} problem */
  function ask(problem) {
    write('upload-problem', problem);
    write('upload', mayReplace ? 'Replace' : 'Load');
    if (!dialog('upload-dialog').open) dialog('upload-dialog').showModal();
  }
  async function submit() {
    const name = control('upload-name').value;
    const options = /** @type {[string, string][]} */ ([['format', format], ...new FormData(form)]);
    control('upload').disabled = true;
    try {
      await send(mapUrl(name, `?${parameters(options)}`), {
        method: 'PUT',
        body: file,
        headers: name === mayReplace ? {} : { 'If-None-Match': '*' },
      });
      dialog('upload-dialog').close();
      openMap(name);
      refreshList();
    } catch (error) {
      if (isProblem(error, 'version_mismatch')) mayReplace = name;
      ask(
        isProblem(error, 'version_mismatch')
          ? `There is a map named ${name}. Replace it, or give another name.`
          : /** @type {Error} */ (error).message,
      );
    }
    control('upload').disabled = false;
  }
  write('upload-title', file.name);
  control('upload-name').value =
    file.name
      .replace(/\.[^.]*$/, '')
      .replace(/[^\w.-]+/g, '-')
      .replace(/^[._-]+/, '')
      .slice(0, 128) || 'map';
  element('upload-options').replaceChildren(...fields);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  if (fields.length) ask('');
  else submit();
}

export function startUploads() {
  element('open-file').onclick = () => element('file').click();
  element('upload-cancel').onclick = () => dialog('upload-dialog').close();
  element('file').onchange = () => {
    const file = control('file').files?.[0];
    if (file) upload(file);
    control('file').value = '';
  };
  addEventListener('dragover', (event) => {
    event.preventDefault();
    element('welcome').hidden = false;
  });
  addEventListener('dragleave', () => changed());
  addEventListener('drop', (event) => {
    event.preventDefault();
    changed();
    const file = event.dataTransfer?.files[0];
    if (file) upload(file);
  });
}
