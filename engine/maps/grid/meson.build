engine_sources += files(
  'agent.c',
  'clearance.c',
  'grid.c',
  'save.c',
  'sight.c',
  'steps.c',
  'walls.c',
)
