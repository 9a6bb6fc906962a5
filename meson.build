project(
  'navd',
  'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3', 'b_pie=true'],
)

cc = meson.get_compiler('c')

add_project_arguments(
  '-D_GNU_SOURCE',
  '-DNAVD_VERSION="@0@"'.format(meson.project_version()),
  # The first two let loops be vectorised and change no result. The third keeps results alike on every processor.
  '-fno-math-errno',
  '-fno-trapping-math',
  '-ffp-contract=off',
  cc.get_supported_arguments(
    '-Wconversion',
    '-Wformat=2',
    '-Wmissing-prototypes',
    '-Wshadow',
    '-Wstrict-prototypes',
    '-Wvla',
    '-Wno-sign-conversion',
    # Callbacks share signatures, and tables leave their last columns at zero.
    '-Wno-unused-parameter',
    '-Wno-missing-field-initializers',
  ),
  language: 'c',
)

root = include_directories('.')
xxhash = dependency('libxxhash')

subdir('engine')
subdir('proto')
subdir('server')
subdir('tests')
