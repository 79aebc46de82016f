/* The times that steps meet, and the program that follows them. */
#ifndef WEIR_ADVANCE_H
#define WEIR_ADVANCE_H

#include "base/base.h"

/* Times that differ by less than this part of themselves are one time. */
static const double ROUNDING = 1e-10;

static inline bool reached(double event, double time)
{
    return time * (1 + ROUNDING) >= event;
}

double next_event(double interval, double time); /* the first multiple of the interval that has not been reached */

typedef struct progress_listener {
    weir_progress *progress; /* may be NULL */
    void *user;
    double seconds, next_call;
} progress_listener;

bool asked_to_stop(progress_listener *listener, const weir_summary *summary); /* calls it, if its time has come */

#endif
