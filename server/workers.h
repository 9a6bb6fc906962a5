/*
 * Runs jobs on libuv's thread pool, from a bounded queue of our own.
 *
 * Every job starts as a light one. One that outlasts its slice becomes heavy: it goes on if fewer than `threads` heavy
 * jobs are running, and is otherwise stopped and queued again among the heavy ones. The pool has one thread more than
 * that, so heavy jobs never hold up light ones.
 */
#pragma once

#include "engine/base/scratch.h"

#include <sys/queue.h>
#include <uv.h>

typedef struct nav_workers nav_workers;
typedef struct nav_job nav_job;

/* One stretch of a job on a thread. */
typedef struct {
    nav_workers *workers;
    nav_job *job;
    nav_scratch *scratch;
    double slice_end;
    bool heavy;
    bool stopped; /* its NAV_TIMEOUT means only that it must wait its turn among the heavy jobs */
} nav_turn;

struct nav_job {
    /* Returns false to be queued again. */
    bool (*run)(nav_job *job, nav_turn *turn);
    /* Called on the worker, after the last turn. */
    void (*done)(nav_job *job);
    double deadline;
    const atomic_bool *cancelled;
    bool heavy; /* known to be, so it is not worth a light turn */
    TAILQ_ENTRY(nav_job) link;
};

/* Before libuv's pool is first used. */
nav_workers *nav_workers_create(size_t threads, size_t max_queue);
/* After every loop has ended. */
void nav_workers_destroy(nav_workers *workers);

/* Any thread may call these. */
bool nav_workers_are_full(nav_workers *workers);
size_t nav_workers_queued(nav_workers *workers);
void nav_workers_submit(nav_workers *workers, nav_job *job);
/* Lets the heavy jobs that are past their deadline, or cancelled, go and fail without waiting their turn. */
void nav_workers_expire(nav_workers *workers, double now);

/* Puts threads to work on what is queued. Call it on a loop's thread, after either of the last two. */
void nav_workers_start(nav_workers *workers, uv_loop_t *loop);

/* Resets the scratch, and begins a new slice: for each of the several queries of a turn. */
void nav_turn_begin_query(nav_turn *turn, double now);
