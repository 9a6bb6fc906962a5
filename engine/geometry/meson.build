engine_sources += files(
  'box_tree.c',
  'convex.c',
  'grow.c',
  'regions.c',
  'ring.c',
  'shape.c',
  'solid.c',
  'subtract.c',
  'triangles.c',
)
engine_sources += recast.found() ? files('recast.cpp') : []
