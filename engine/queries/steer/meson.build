engine_sources += files(
  'exit.c',
  'guard.c',
  'line.c',
  'steer.c',
)
