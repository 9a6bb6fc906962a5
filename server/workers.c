#include "server/workers.h"

#include "server/clock.h"
#include "server/process.h"

#include <stdio.h>
#include <stdlib.h>

static const double slice_seconds[] = {[NAV_LIGHT] = 0.001, [NAV_MEDIUM] = 0.025, [NAV_HEAVY] = 0};

/* A place in the pool. It keeps its scratch from one stint to the next. */
typedef struct {
    uv_work_t work;
    nav_workers *workers;
    nav_scratch scratch;
    bool taken;
} seat;

typedef struct {
    TAILQ_HEAD(, nav_job) jobs;
    size_t count;
    atomic_size_t requests; /* the jobs that are not helpers */
} job_queue;

struct nav_workers {
    uv_mutex_t lock;
    job_queue queues[NAV_WEIGHT_COUNT];
    atomic_size_t queued;
    size_t max_queue, threads, heavy_running;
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
    for (size_t weight = 0; weight < NAV_WEIGHT_COUNT; weight++)
        TAILQ_INIT(&workers->queues[weight].jobs);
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

nav_status nav_workers_admit(nav_workers *workers, nav_weight weight, nav_error *error)
{
    if (atomic_load_explicit(&workers->queues[weight].requests, memory_order_relaxed) < workers->max_queue)
        return NAV_OK;
    return NAV_FAIL(error, NAV_OVERLOADED, "too many %squeries are waiting (--max-queue); try again shortly",
                    weight == NAV_LIGHT ? "" : "long ");
}

static void enqueue(nav_workers *workers, nav_job *job)
{
    job_queue *queue = &workers->queues[job->weight];
    TAILQ_INSERT_TAIL(&queue->jobs, job, link);
    queue->count++;
    queue->requests += !job->is_helper;
    workers->queued++;
}

static void dequeue(nav_workers *workers, nav_job *job)
{
    job_queue *queue = &workers->queues[job->weight];
    TAILQ_REMOVE(&queue->jobs, job, link);
    queue->count--;
    queue->requests -= !job->is_helper;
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
    for (size_t weight = NAV_MEDIUM; weight < NAV_WEIGHT_COUNT; weight++) {
        for (nav_job *job = TAILQ_FIRST(&workers->queues[weight].jobs), *next; job; job = next) {
            next = TAILQ_NEXT(job, link);
            if (is_over(job, now)) {
                dequeue(workers, job);
                job->weight = NAV_LIGHT;
                enqueue(workers, job);
            }
        }
    }
    uv_mutex_unlock(&workers->lock);
}

static void begin_slice(nav_turn *turn, double now)
{
    double seconds = slice_seconds[turn->job->weight];
    turn->stopped = false;
    turn->slice_end = now + seconds;
    turn->thread_time_end = turn->job->weight == NAV_MEDIUM ? nav_thread_time() + seconds : 0;
}

/* A short search that the system has merely kept waiting must not be taken for a heavy one. */
static bool slice_is_spent(nav_turn *turn, double now)
{
    if (now > turn->slice_end && turn->thread_time_end > 0)
        turn->slice_end = now + (turn->thread_time_end - nav_thread_time());
    return now > turn->slice_end;
}

static bool turn_expired(void *context)
{
    nav_turn *turn = context;
    nav_workers *workers = turn->workers;
    double now = nav_now();
    if (is_over(turn->job, now))
        return true;
    if (!turn->heavy && !turn->stopped && slice_is_spent(turn, now)) {
        uv_mutex_lock(&workers->lock);
        turn->heavy = workers->heavy_running < workers->threads && workers->queues[NAV_HEAVY].count == 0;
        workers->heavy_running += turn->heavy;
        uv_mutex_unlock(&workers->lock);
        turn->stopped = !turn->heavy;
    }
    return turn->stopped;
}

void nav_turn_begin_query(nav_turn *turn, double now)
{
    nav_scratch_reset(turn->scratch);
    begin_slice(turn, now);
}

bool nav_turn_must_repeat(nav_turn *turn, nav_status *status, nav_error *error)
{
    if (turn->stopped && *status == NAV_TIMEOUT) {
        *status = nav_workers_admit(turn->workers, turn->job->weight + 1, error);
        turn->stopped = *status == NAV_OK;
    } else {
        turn->stopped = false;
    }
    return turn->stopped;
}

static nav_job *first_of(nav_workers *workers, nav_weight preferred, nav_weight otherwise)
{
    return TAILQ_FIRST(&workers->queues[workers->queues[preferred].count ? preferred : otherwise].jobs);
}

/* A free heavy place is filled first: the extra thread is there for the light jobs. */
static nav_job *take_job(nav_workers *workers, bool *heavy)
{
    nav_job *job = workers->heavy_running < workers->threads ? first_of(workers, NAV_HEAVY, NAV_MEDIUM) : NULL;
    *heavy = job != NULL;
    workers->heavy_running += *heavy;
    job = job ? job : first_of(workers, NAV_LIGHT, NAV_MEDIUM);
    if (job)
        dequeue(workers, job);
    return job;
}

static void work_off_queue(uv_work_t *work)
{
    seat *place = work->data;
    nav_workers *workers = place->workers;
    nav_name_thread("navd-worker");
    uv_mutex_lock(&workers->lock);
    workers->starting--;
    bool heavy;
    for (nav_job *job; (job = take_job(workers, &heavy));) {
        uv_mutex_unlock(&workers->lock);
        nav_turn turn = {workers, job, &place->scratch, .heavy = heavy};
        begin_slice(&turn, nav_now());
        place->scratch.deadline = (nav_deadline){turn_expired, &turn};
        bool finished = job->run(job, &turn);
        if (finished)
            job->done(job);
        /* What idle workers keep must not use up the reserve, or not even a DELETE could be read. */
        if (nav_memory_is_tight(0))
            nav_scratch_finish(&place->scratch);
        else
            nav_scratch_reset(&place->scratch);
        uv_mutex_lock(&workers->lock);
        workers->heavy_running -= turn.heavy;
        if (!finished) {
            job->weight = turn.stopped ? job->weight + 1 : NAV_LIGHT;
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
    size_t heavy_count = workers->queues[NAV_HEAVY].count, free_places = workers->threads - workers->heavy_running;
    size_t runnable = workers->queued - heavy_count + (heavy_count < free_places ? heavy_count : free_places);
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
