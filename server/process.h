/* The process as the system sees it: its threads and its memory. Any thread may call. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* For `top -H` and debuggers. `name` is a string constant of up to 15 bytes. */
void nav_name_thread(const char *name);
/* Makes the calling thread give way to queries, for time and for memory. */
void nav_become_background_thread(const char *name);

/* Once, before any other thread starts. */
void nav_memory_setup(size_t budget);
/* Whether this many more bytes would come out of the reserve that is kept for queries. */
bool nav_memory_is_tight(size_t more);
size_t nav_memory_resident(void);
/* Gives freed pages back to the system, if there are many. It may take some milliseconds. */
void nav_memory_trim(void);
