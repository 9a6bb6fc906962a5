viewer_files = files(
  'api.js',
  'camera.js',
  'ground.js',
  'icon.svg',
  'index.html',
  'layout.js',
  'main.js',
  'page.js',
  'palette.js',
  'panel.js',
  'pointer.js',
  'racers.js',
  'scene.js',
  'session.js',
  'shapes.js',
  'stage.js',
  'state.js',
  'structure.js',
  'style.css',
  'tools.js',
  'upload.js',
)

embedded_files = custom_target(
  input: [viewer_files, files('../../proto/openapi.json')],
  output: 'files.c',
  command: [find_program('python3'), files('embed.py'), '@OUTPUT@', '@INPUT@'],
)
