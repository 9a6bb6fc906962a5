engine_sources += files(
  'arena.c',
  'chunks.c',
  'limits.c',
  'marks.c',
  'memory.c',
  'scratch.c',
  'status.c',
)
