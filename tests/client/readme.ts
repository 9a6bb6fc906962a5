// The README's example, through a client that is generated from the schema. Its argument is a fresh demo server's URL.

import assert from 'node:assert/strict';
import createClient from 'openapi-fetch';
import type { paths } from './navd.js';

const navd = createClient<paths>({ baseUrl: process.argv[2] });
const roads = { path: { map: 'roads' } };

const before = await navd.GET('/v1/maps/{map}/path', {
  params: { ...roads, query: { from: 'harbour', to: 'castle' } },
});
assert(before.data?.nodes?.includes('bridge'));

const edit = await navd.PATCH('/v1/maps/{map}', {
  params: roads,
  body: { edits: [{ op: 'set_node', id: 'bridge', enabled: false }] },
});
assert.equal(edit.data?.version, 2);

const after = await navd.POST('/v1/maps/{map}/path', { params: roads, body: { from: 'harbour', to: 'castle' } });
assert.deepEqual(after.data?.nodes, ['harbour', 'mill', 'ford', 'mine', 'castle']);
assert.equal(after.data.cost, 240);

const table = await navd.PUT('/v1/maps/{map}/tables/{table}', {
  params: { path: { map: 'town', table: 'gate' } },
  body: { type: 'fmm', goals: [[31, 5]] },
});
assert.equal(table.data?.state, 'ready');

const flow = await navd.GET('/v1/maps/{map}/flow', {
  params: { path: { map: 'town' }, query: { table: 'gate', points: ['0,0', '12,14'] } },
});
assert.deepEqual(
  flow.data?.times.map((time) => time !== null && time > 0),
  [true, true],
);

// What the types refuse, the server refuses too.
// @ts-expect-error: there is no such algorithm
const refused = await navd.POST('/v1/maps/{map}/path', { params: roads, body: { from: 'mill', algorithm: 'guess' } });
assert.equal(refused.error?.pointer, '/algorithm');
const short = await navd.PATCH('/v1/maps/{map}', {
  params: roads,
  // @ts-expect-error: an edge has two ends
  body: { edits: [{ op: 'add_edge', from: 'mill' }] },
});
assert.equal(short.error?.pointer, '/edits/0/to');

console.log('The generated client ran the example.');
