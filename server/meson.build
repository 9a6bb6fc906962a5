subdir('install')
subdir('viewer')

server_sources = files(
  'access.c',
  'copy.c',
  'files.c',
  'handlers/batch.c',
  'handlers/events.c',
  'handlers/fetching.c',
  'handlers/pages.c',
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
  'http/url.c',
  'log.c',
  'machine.c',
  'metrics.c',
  'options.c',
  'preload.c',
  'process.c',
  'registry/entries.c',
  'registry/pins.c',
  'registry/receipts.c',
  'registry/reclaim.c',
  'registry/registry.c',
  'registry/replay.c',
  'registry/restore.c',
  'registry/shared/catch_up.c',
  'registry/shared/fetches.c',
  'registry/shared/follower.c',
  'registry/shared/readings.c',
  'registry/slots.c',
  'registry/summaries.c',
  'registry/tables/build.c',
  'registry/tables/builders.c',
  'registry/tables/crew.c',
  'registry/tables/indexers.c',
  'registry/tables/saver.c',
  'registry/watches.c',
  'registry/writes/copy_source.c',
  'registry/writes/patch_map.c',
  'registry/writes/preconditions.c',
  'registry/writes/put_map.c',
  'registry/writes/put_table.c',
  'registry/writes/turns.c',
  'registry/writes/writers.c',
  'store/copy.c',
  'store/records.c',
  'store/shared.c',
  'store/snapshot.c',
  'store/sqlite.c',
  'store/sqlite_open.c',
  'store/store.c',
  'store/table_cache.c',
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
libpq = dependency('libpq', version: '>= 14', required: get_option('postgres'))
if libpq.found()
  server_sources += files('store/postgres.c', 'store/postgres_open.c')
  server_needs += declare_dependency(compile_args: '-DNAVD_POSTGRES', dependencies: libpq.as_system())
endif

server = declare_dependency(
  link_with: static_library('server', server_sources, embedded_files, dependencies: server_needs),
  dependencies: server_needs,
)

server_main = files('main.c')
navd = executable('navd', server_main, dependencies: server, install: true)
