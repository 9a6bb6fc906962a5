engine_sources += files(
  'chain.c',
  'exit.c',
  'guard.c',
  'line.c',
  'steer.c',
)
