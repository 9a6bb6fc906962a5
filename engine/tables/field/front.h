/* The marching loop. A domain queues its seeds, and says how a band of places is accepted and what that reaches. */
#pragma once

#include "engine/tables/field/bands.h"
#include "engine/tables/table.h"

/* The first member of a domain's own state while it marches. */
typedef struct nav_front {
    /* Counts what it accepts, and queues places in later bands only. */
    nav_status (*accept)(struct nav_front *front, const nav_band *band);
    nav_view *view;
    const nav_build *build; /* for progress; may be NULL */
    size_t expected, accepted;
    bool done; /* `accept` sets it to stop early */
    nav_bands bands;
} nav_front;

nav_status nav_front_advance(nav_front *front);
/* For a domain's queue: the greatest factor by which the view multiplies a cost that it leaves finite. */
double nav_most_factor(const nav_view *view);
