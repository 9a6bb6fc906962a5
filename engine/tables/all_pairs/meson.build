engine_sources += files(
  'all_pairs.c',
  'blocks.c',
  'elimination.c',
  'kernels.c',
  'repair.c',
  'rough.c',
  'rows.c',
  'solve.c',
  'thinning.c',
)
