install_man('navd.1')

configure_file(
  input: 'navd.service.in',
  output: 'navd.service',
  configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  install_dir: 'lib/systemd/system',
)
