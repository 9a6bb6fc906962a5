engine_sources += files(
  'carve.c',
  'cones.c',
  'faces.c',
  'ground.c',
  'link.c',
  'locate.c',
  'mesh.c',
  'parts.c',
  'pieces.c',
  'quadtree.c',
  'save.c',
  'seal.c',
  'sight.c',
  'stitch.c',
  'trail.c',
  'weld.c',
)
engine_sources += recast.found() ? files('bake.c', 'level.c') : files('no_bake.c')
