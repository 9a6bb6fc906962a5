engine_sources += files(
  'areas.c',
  'edit.c',
  'ids.c',
  'map.c',
  'view.c',
  'world.c',
  'world_edit.c',
  'world_save.c',
)

subdir('graph')
subdir('grid')
subdir('mesh')
subdir('tiles')
subdir('voxel')
