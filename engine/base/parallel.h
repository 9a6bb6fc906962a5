/* The engine has no threads of its own: its caller lends it some. */
#pragma once

#include <stddef.h>

typedef void nav_task(void *argument, size_t index);

/* All zeros runs the tasks on the calling thread. */
typedef struct {
    /* Runs task(argument, 0) to task(argument, count - 1), on any threads, and returns when all have. */
    void (*run)(void *context, size_t count, nav_task *task, void *argument);
    void *context;
} nav_threads;

static inline void nav_parallel_for(nav_threads threads, size_t count, nav_task *task, void *argument)
{
    if (threads.run && count > 1) {
        threads.run(threads.context, count, task, argument);
        return;
    }
    for (size_t index = 0; index < count; index++)
        task(argument, index);
}
