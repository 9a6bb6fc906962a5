engine_sources += files(
  'agent.c',
  'save.c',
  'sight.c',
  'steps.c',
  'voxel.c',
)
