/* weir_advance: a run's steps, without its files. */
#include "output/advance.h"

#include "simulation/simulation.h"

double next_event(double interval, double time)
{
    if (!(interval > 0))
        return INFINITY;
    /* 3 * 0.1 is not the 0.3 that a user types as the duration, and a run that ends there should take the same steps
     * as one that passes it. Fifteen digits make the two equal. */
    char digits[32];
    snprintf(digits, sizeof digits, "%.15g", (floor(time * (1 + ROUNDING) / interval) + 1) * interval);
    return strtod(digits, NULL);
}

bool asked_to_stop(progress_listener *listener, const weir_summary *summary)
{
    if (!listener->progress || clock_seconds() < listener->next_call)
        return false;
    bool goes_on = listener->progress(listener->user, summary);
    listener->next_call = clock_seconds() + listener->seconds;
    return !goes_on;
}

/* An `until` within rounding of a run's own time is taken for that time. */
static double next_stop(const weir_case *description, const weir_summary *summary, double until)
{
    double time = summary->time;
    double stop = fmin(next_event(description->interval, time), next_event(description->series_interval, time));
    if (!reached(summary->duration, time) && reached(summary->duration, stop))
        stop = summary->duration;
    return reached(stop, until) ? stop : until;
}

bool weir_advance(weir_simulation *simulation, double until, const weir_advance_options *options, weir_error *error)
{
    weir_advance_options known = {0};
    if (options)
        memcpy(&known, options, options->size < sizeof known ? options->size : sizeof known);
    const weir_summary *summary = weir_summarise(simulation);
    if (!reached(summary->time, until))
        return fail(error, WEIR_BAD_INPUT, "cannot advance to t = %g s: the simulation is at t = %g s", until,
                    summary->time);
    progress_listener listener = {known.progress, known.user, known.progress_seconds, 0};
    for (int64_t taken = 0; !reached(until, summary->time) && (!known.steps || taken < known.steps); taken++) {
        if (!weir_step(simulation, next_stop(simulation_case(simulation), summary, until), error))
            return false;
        weir_error outcome = {0};
        if (any_rank(simulation_ranks(simulation), asked_to_stop(&listener, summary), &outcome))
            return fail(error, WEIR_INTERRUPTED, "interrupted at t = %g s", summary->time);
        if (has_failed(&outcome))
            return fail(error, outcome.status, "%s", outcome.message);
    }
    return true;
}
