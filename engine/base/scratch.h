/* A thread's working memory and its deadline, reused from one job to the next. All zeros is ready for use. */
#pragma once

#include "engine/base/arena.h"
#include "engine/base/heap.h"
#include "engine/base/marks.h"

typedef NAV_ARRAY(nav_node) nav_nodes;

/* A node in one of the lists of search/frontier.h. */
typedef struct {
    double key;
    nav_node node;
    uint32_t next;
} nav_waiter;

/* Long work asks `expired` every few dozen microseconds, and returns NAV_TIMEOUT if it says so. NULL never expires. */
typedef struct {
    bool (*expired)(void *context);
    void *context;
} nav_deadline;

typedef struct {
    nav_arena arena; /* views and answers, until the next reset */
    nav_marks marks;
    nav_heap heap;
    nav_nodes stack;
    NAV_ARRAY(nav_waiter) waiters;
    NAV_ARRAY(double) infinities;
    nav_deadline deadline;
    size_t effort;
} nav_scratch;

static inline nav_status nav_deadline_check(const nav_deadline *deadline)
{
    return deadline->expired && deadline->expired(deadline->context) ? NAV_TIMEOUT : NAV_OK;
}

/* Counts work, in units of about one arc looked at, and consults the deadline when enough has been done. */
static inline nav_status nav_scratch_spend(nav_scratch *scratch, size_t effort)
{
    scratch->effort += effort;
    if (scratch->effort < 4096)
        return NAV_OK;
    scratch->effort = 0;
    return nav_deadline_check(&scratch->deadline);
}

/* That many infinite numbers, which the caller must make infinite again. NULL when memory runs out. */
double *nav_scratch_infinities(nav_scratch *scratch, size_t count);

/* Ends the last job's answers, and gives memory back if the job took an unusual share of the budget. */
void nav_scratch_reset(nav_scratch *scratch);
void nav_scratch_finish(nav_scratch *scratch);
