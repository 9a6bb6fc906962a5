/* Keeps the loaded maps in step with a shared store, by its news of other servers' writes. */
#pragma once

#include "server/registry/registry.h"

void nav_follower_main(void *registry);
/* Has a writer bring the map up to the store, if it is loaded by then. */
void nav_follow_map(nav_registry *registry, const char *name);
