/* Threads that help with the parallel loops of builds and bakes, at the builders' low priority. */
#pragma once

#include "engine/base/parallel.h"

typedef struct nav_crew nav_crew;

/* With fewer helpers than asked for if the system has no more threads. */
nav_crew *nav_crew_create(size_t helpers);
void nav_crew_destroy(nav_crew *crew);
/* The `run` of a nav_threads. The caller works too, and several may call at once. */
void nav_crew_run(void *crew, size_t count, nav_task *task, void *argument);
