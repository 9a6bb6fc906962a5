/* `navd copy`: moves a store between SQLite and PostgreSQL. */
#pragma once

#include "server/options.h"

nav_status nav_copy_store(const nav_options *options, nav_error *error);
