proto_sources = files(
  'answers.c',
  'formats/dimacs.c',
  'formats/formats.c',
  'formats/graph_document.c',
  'formats/grid_document.c',
  'formats/grid_export.c',
  'formats/lines.c',
  'formats/mesh_document.c',
  'formats/movingai.c',
  'formats/polyanya.c',
  'formats/world_document.c',
  'json.c',
  'members.c',
  'parameters.c',
  'patch.c',
  'problem.c',
  'queries.c',
  'tables.c',
  'values.c',
  'writer.c',
)

proto_needs = [engine, dependency('jansson', version: '>= 2.14')]
proto = declare_dependency(
  link_with: static_library('proto', proto_sources, dependencies: proto_needs),
  dependencies: proto_needs,
)
