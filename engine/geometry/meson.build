engine_sources += files(
  'box_tree.c',
  'convex.c',
  'grow.c',
  'regions.c',
  'shape.c',
  'subtract.c',
  'triangles.c',
)
