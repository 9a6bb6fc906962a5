executable('navd-faults', server_main, 'faults.c', dependencies: server)
