if get_option('tests')
  subdir('faults')
  subdir('unit')
endif
if get_option('bench')
  subdir('bench')
endif
if get_option('fuzz')
  subdir('fuzz')
endif
if recast.found() and (get_option('tests') or get_option('bench'))
  subdir('peers')
endif
