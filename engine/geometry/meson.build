engine_sources += files(
  'box_tree.c',
  'grow.c',
  'regions.c',
  'shape.c',
  'subtract.c',
)
