#include "server/workers.h"

#include "server/clock.h"

#include <stdio.h>
#include <stdlib.h>

#define SLICE_SECONDS 0.001

/* A place in the pool. It keeps its scratch from one stint to the next. */
typedef struct {
    uv_work_t work;
    nav_workers *workers;
    nav_scratch scratch;
    bool taken;
} seat;

TAILQ_HEAD(job_queue, nav_job);

struct nav_workers {
    uv_mutex_t lock;
    struct job_queue light, heavy;
    atomic_size_t queued;
    size_t light_count, max_queue, threads, heavy_running;
    size_t starting; /* seats that have been handed to the pool, and have yet to take a job */
    seat seats[];
};

nav_workers *nav_workers_create(size_t threads, size_t max_queue)
{
    nav_workers *workers = nav_alloc_zeroed(1, sizeof *workers + (threads + 1) * sizeof(seat));
    if (!workers)
        return NULL;
    char size[24];
    snprintf(size, sizeof size, "%zu", threads + 1);
    setenv("UV_THREADPOOL_SIZE", size, 1);
    uv_mutex_init(&workers->lock);
    TAILQ_INIT(&workers->light);
    TAILQ_INIT(&workers->heavy);
    workers->threads = threads;
    workers->max_queue = max_queue;
    return workers;
}

void nav_workers_destroy(nav_workers *workers)
{
    if (!workers)
        return;
    for (size_t i = 0; i <= workers->threads; i++)
        nav_scratch_finish(&workers->seats[i].scratch);
    uv_mutex_destroy(&workers->lock);
    nav_free(workers);
}

size_t nav_workers_queued(nav_workers *workers)
{
    return atomic_load_explicit(&workers->queued, memory_order_relaxed);
}

bool nav_workers_are_full(nav_workers *workers)
{
    return nav_workers_queued(workers) >= workers->max_queue;
}

static void enqueue(nav_workers *workers, nav_job *job)
{
    struct job_queue *queue = job->heavy ? &workers->heavy : &workers->light;
    TAILQ_INSERT_TAIL(queue, job, link);
    workers->light_count += !job->heavy;
    workers->queued++;
}

static void dequeue(nav_workers *workers, nav_job *job)
{
    struct job_queue *queue = job->heavy ? &workers->heavy : &workers->light;
    TAILQ_REMOVE(queue, job, link);
    workers->light_count -= !job->heavy;
    workers->queued--;
}

void nav_workers_submit(nav_workers *workers, nav_job *job)
{
    uv_mutex_lock(&workers->lock);
    enqueue(workers, job);
    uv_mutex_unlock(&workers->lock);
}

static bool is_over(const nav_job *job, double now)
{
    return now >= job->deadline || atomic_load_explicit(job->cancelled, memory_order_relaxed);
}

void nav_workers_expire(nav_workers *workers, double now)
{
    uv_mutex_lock(&workers->lock);
    for (nav_job *job = TAILQ_FIRST(&workers->heavy), *next; job; job = next) {
        next = TAILQ_NEXT(job, link);
        if (is_over(job, now)) {
            dequeue(workers, job);
            job->heavy = false;
            enqueue(workers, job);
        }
    }
    uv_mutex_unlock(&workers->lock);
}

static bool turn_expired(void *context)
{
    nav_turn *turn = context;
    nav_workers *workers = turn->workers;
    double now = nav_now();
    if (is_over(turn->job, now))
        return true;
    if (!turn->heavy && !turn->stopped && now > turn->slice_end) {
        uv_mutex_lock(&workers->lock);
        turn->heavy = workers->heavy_running < workers->threads && TAILQ_EMPTY(&workers->heavy);
        workers->heavy_running += turn->heavy;
        uv_mutex_unlock(&workers->lock);
        turn->stopped = !turn->heavy;
    }
    return turn->stopped;
}

void nav_turn_begin_query(nav_turn *turn, double now)
{
    nav_scratch_reset(turn->scratch);
    turn->slice_end = now + SLICE_SECONDS;
}

/* A free heavy place is filled first: the extra thread is there for the light jobs. */
static nav_job *take_job(nav_workers *workers)
{
    nav_job *job = workers->heavy_running < workers->threads ? TAILQ_FIRST(&workers->heavy) : NULL;
    workers->heavy_running += job != NULL;
    job = job ? job : TAILQ_FIRST(&workers->light);
    if (job)
        dequeue(workers, job);
    return job;
}

static void work_off_queue(uv_work_t *work)
{
    seat *place = work->data;
    nav_workers *workers = place->workers;
    uv_mutex_lock(&workers->lock);
    workers->starting--;
    for (nav_job *job; (job = take_job(workers));) {
        uv_mutex_unlock(&workers->lock);
        nav_turn turn = {workers, job, &place->scratch, nav_now() + SLICE_SECONDS, job->heavy, false};
        place->scratch.deadline = (nav_deadline){turn_expired, &turn};
        bool finished = job->run(job, &turn);
        if (finished)
            job->done(job);
        nav_scratch_reset(&place->scratch);
        uv_mutex_lock(&workers->lock);
        workers->heavy_running -= turn.heavy;
        if (!finished) {
            job->heavy = turn.stopped;
            enqueue(workers, job);
        }
    }
    uv_mutex_unlock(&workers->lock);
}

static void leave_seat(uv_work_t *work, int status)
{
    seat *place = work->data;
    nav_workers *workers = place->workers;
    uv_loop_t *loop = work->loop;
    uv_mutex_lock(&workers->lock);
    place->taken = false;
    uv_mutex_unlock(&workers->lock);
    nav_workers_start(workers, loop);
}

void nav_workers_start(nav_workers *workers, uv_loop_t *loop)
{
    if (nav_workers_queued(workers) == 0)
        return;
    uv_mutex_lock(&workers->lock);
    size_t heavy_count = workers->queued - workers->light_count,
           free_places = workers->threads - workers->heavy_running;
    size_t runnable = workers->light_count + (heavy_count < free_places ? heavy_count : free_places);
    for (seat *place = workers->seats; place <= workers->seats + workers->threads && workers->starting < runnable;
         place++) {
        if (place->taken)
            continue;
        place->taken = true;
        place->workers = workers;
        place->work.data = place;
        workers->starting++;
        uv_queue_work(loop, &place->work, work_off_queue, leave_seat);
    }
    uv_mutex_unlock(&workers->lock);
}
