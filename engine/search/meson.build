engine_sources += files(
  'any_angle.c',
  'best_first.c',
  'course.c',
  'depth_first.c',
  'drape.c',
  'estimate.c',
  'frontier.c',
  'goals.c',
  'jump_points.c',
  'labelled.c',
  'roots.c',
  'steps.c',
)
