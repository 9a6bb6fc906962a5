fuzz_support = static_library(
  'fuzz_support',
  'support.c',
  c_args: '-DSEEDS="@0@"'.format(meson.current_source_dir() / 'seeds'),
  dependencies: server,
)

foreach target : ['map', 'patch', 'query', 'snapshot', 'table', 'table_file', 'tokens', 'url']
  executable(
    target,
    'targets' / target + '.c',
    link_with: fuzz_support,
    link_args: '-fsanitize=fuzzer',
    dependencies: server,
  )
endforeach
