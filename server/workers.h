/*
 * Runs jobs on libuv's thread pool, from bounded queues of our own: one for each weight.
 *
 * A job that outlasts its slice goes on if one of the `threads` heavy places is free. Otherwise it is stopped, and
 * queued again at the next weight. The pool has one thread more than that, which runs only slices, so heavy jobs
 * neither hold up the others nor take their room in a queue.
 */
#pragma once

#include "engine/base/scratch.h"

#include <sys/queue.h>
#include <uv.h>

typedef struct nav_workers nav_workers;
typedef struct nav_job nav_job;

/* A light job gets a slice of 1 ms, a medium one 25 ms, and a heavy one waits for a heavy place. */
typedef enum { NAV_LIGHT, NAV_MEDIUM, NAV_HEAVY, NAV_WEIGHT_COUNT } nav_weight;

/* One stretch of a job on a thread. */
typedef struct {
    nav_workers *workers;
    nav_job *job;
    nav_scratch *scratch;
    double slice_end, thread_time_end;
    bool heavy; /* it has a heavy place */
    bool stopped;
} nav_turn;

struct nav_job {
    /* Returns false to be queued again. */
    bool (*run)(nav_job *job, nav_turn *turn);
    /* Called on the worker, after the last turn. */
    void (*done)(nav_job *job);
    double deadline;
    const atomic_bool *cancelled;
    nav_weight weight;
    bool is_helper; /* a further job of the same request, which takes no room in a queue */
    TAILQ_ENTRY(nav_job) link;
};

/* Before libuv's pool is first used. */
nav_workers *nav_workers_create(size_t threads, size_t max_queue);
/* After every loop has ended. */
void nav_workers_destroy(nav_workers *workers);

/* Any thread may call these. */
nav_status nav_workers_admit(nav_workers *workers, nav_weight weight, nav_error *error);
size_t nav_workers_queued(nav_workers *workers);
void nav_workers_submit(nav_workers *workers, nav_job *job);
/* Lets the waiting jobs that are past their deadline, or cancelled, go and fail without waiting their turn. */
void nav_workers_expire(nav_workers *workers, double now);

/* Puts threads to work on what is queued. Call it on a loop's thread, after either of the last two. */
void nav_workers_start(nav_workers *workers, uv_loop_t *loop);

/* Resets the scratch, and begins a new slice: for each of the several queries of a turn. */
void nav_turn_begin_query(nav_turn *turn, double now);
/* After a query: whether it was only stopped, to be run again. If there is no room for that, it fails as overloaded. */
bool nav_turn_must_repeat(nav_turn *turn, nav_status *status, nav_error *error);
