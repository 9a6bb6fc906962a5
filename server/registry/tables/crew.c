#include "server/registry/tables/crew.h"

#include "engine/base/memory.h"
#include "server/process.h"

#include <sys/queue.h>
#include <uv.h>

typedef struct loop {
    nav_task *task;
    void *argument;
    size_t count, next, finished;
    TAILQ_ENTRY(loop) link; /* while some of it has not been begun */
} loop;

struct nav_crew {
    uv_mutex_t lock;
    uv_cond_t work_waiting, work_finished;
    TAILQ_HEAD(, loop) loops;
    bool stopping;
    size_t count;
    uv_thread_t threads[];
};

/* Called, and returns, with the lock held. */
static void run_one(nav_crew *crew, loop *work)
{
    size_t index = work->next++;
    if (work->next == work->count)
        TAILQ_REMOVE(&crew->loops, work, link);
    uv_mutex_unlock(&crew->lock);
    work->task(work->argument, index);
    uv_mutex_lock(&crew->lock);
    if (++work->finished == work->count)
        uv_cond_broadcast(&crew->work_finished);
}

static void help(void *context)
{
    nav_crew *crew = context;
    nav_become_background_thread("navd-crew");
    uv_mutex_lock(&crew->lock);
    while (!crew->stopping) {
        if (TAILQ_EMPTY(&crew->loops))
            uv_cond_wait(&crew->work_waiting, &crew->lock);
        else
            run_one(crew, TAILQ_FIRST(&crew->loops));
    }
    uv_mutex_unlock(&crew->lock);
}

void nav_crew_run(void *context, size_t count, nav_task *task, void *argument)
{
    nav_crew *crew = context;
    loop work = {.task = task, .argument = argument, .count = count};
    uv_mutex_lock(&crew->lock);
    TAILQ_INSERT_TAIL(&crew->loops, &work, link);
    uv_cond_broadcast(&crew->work_waiting);
    while (work.next < count)
        run_one(crew, &work);
    while (work.finished < count)
        uv_cond_wait(&crew->work_finished, &crew->lock);
    uv_mutex_unlock(&crew->lock);
}

nav_crew *nav_crew_create(size_t helpers)
{
    nav_crew *crew = nav_alloc_zeroed(1, sizeof *crew + helpers * sizeof(uv_thread_t));
    if (!crew)
        return NULL;
    uv_mutex_init(&crew->lock);
    uv_cond_init(&crew->work_waiting);
    uv_cond_init(&crew->work_finished);
    TAILQ_INIT(&crew->loops);
    while (crew->count < helpers && uv_thread_create(&crew->threads[crew->count], help, crew) == 0)
        crew->count++;
    return crew;
}

void nav_crew_destroy(nav_crew *crew)
{
    if (!crew)
        return;
    uv_mutex_lock(&crew->lock);
    crew->stopping = true;
    uv_cond_broadcast(&crew->work_waiting);
    uv_mutex_unlock(&crew->lock);
    for (size_t i = 0; i < crew->count; i++)
        uv_thread_join(&crew->threads[i]);
    uv_cond_destroy(&crew->work_waiting);
    uv_cond_destroy(&crew->work_finished);
    uv_mutex_destroy(&crew->lock);
    nav_free(crew);
}
