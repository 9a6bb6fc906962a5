server_sources = files(
  'access.c',
  'files.c',
  'handlers/batch.c',
  'handlers/events.c',
  'handlers/query.c',
  'handlers/sources.c',
  'handlers/status.c',
  'handlers/writes.c',
  'http/connection.c',
  'http/listener.c',
  'http/loop.c',
  'http/reply.c',
  'http/request.c',
  'http/routes.c',
  'log.c',
  'metrics.c',
  'options.c',
  'preload.c',
  'process.c',
  'registry/builders.c',
  'registry/crew.c',
  'registry/entries.c',
  'registry/patch_map.c',
  'registry/put_map.c',
  'registry/put_table.c',
  'registry/registry.c',
  'registry/restore.c',
  'registry/saver.c',
  'registry/summaries.c',
  'registry/writers.c',
  'store/commit.c',
  'store/open.c',
  'store/snapshot.c',
  'store/table_files.c',
  'workers.c',
)

server_needs = [
  proto,
  dependency('libmicrohttpd', version: '>= 0.9.75'),
  dependency('libuv', version: '>= 1.44'),
  dependency('libzstd'),
  dependency('sqlite3', version: '>= 3.35'),
  dependency('threads'),
]
server = declare_dependency(
  link_with: static_library('server', server_sources, dependencies: server_needs),
  dependencies: server_needs,
)

server_main = files('main.c')
navd = executable('navd', server_main, dependencies: server, install: true)
