engine_sources += files(
  'attempt.c',
  'descent.c',
  'ends.c',
  'escape.c',
  'flee.c',
  'flow.c',
  'follow.c',
  'hide.c',
  'indexed.c',
  'matrix.c',
  'nearest.c',
  'over_ground.c',
  'partial.c',
  'path.c',
  'path_options.c',
  'polyline.c',
  'random.c',
  'raycast.c',
  'reach.c',
  'stop_within.c',
)

subdir('steer')
