/* weir_run: the step loop, and when each kind of output is due.
 * Every rank comes through here, and the first writes all but their pieces. One that fails goes straight to the end of
 * the run, where the others learn of it. */
#include "output/run_state.h"

static bool step(run_state *run, double until, weir_error *error)
{
    book_output_time(run);
    bool stepped = weir_step(run->simulation, until, error);
    run->clock = clock_seconds();
    if (!stepped)
        frames_add(&run->frames, run->simulation, &(weir_error){0}); /* to show what went wrong */
    return stepped;
}

static bool step_to_end(run_state *run, weir_error *error)
{
    enum { FRAME, ROW, SAVE, EVENTS };
    const weir_summary *summary = run->summary;
    const double intervals[EVENTS] = {run->output.interval, run->output.series_interval,
                                      run->description->checkpoint_interval};
    progress_listener listener = {run->options.progress, run->options.user, run->options.progress_seconds, 0};
    double next[EVENTS];
    for (int event = 0; event < EVENTS; event++)
        next[event] = next_event(intervals[event], summary->time);

    while (!at_end(run)) {
        /* Checkpoints wait for a step to end, so that they never change the result. */
        double until = fmin(next[FRAME], next[ROW]);
        if (!step(run, reached(summary->duration, until) ? summary->duration : until, error))
            return false;
        bool due[EVENTS];
        for (int event = 0; event < EVENTS; event++) {
            due[event] = reached(next[event], summary->time);
            if (due[event])
                next[event] = next_event(intervals[event], summary->time);
        }
        if (!write_regular(run, due[FRAME], due[ROW], error))
            return false;
        bool stop = asked_to_stop(&listener, summary);
        if (at_end(run))
            break;
        double votes[] = {stop, run->folder.writes && clock_seconds() >= run->next_save};
        if (!run->ranks->sum(votes, 2, error))
            return false;
        stop = votes[0] > 0;
        if ((stop || due[SAVE] || votes[1] > 0) && !save_run(run, &run->output.regular, error))
            return false;
        if (stop)
            return fail(error, WEIR_INTERRUPTED, "interrupted at t = %g s; --resume goes on from the checkpoint in %s",
                        summary->time, run->folder.path);
    }
    if (!summary->particles && !summary->entered)
        say(simulation_log(run->simulation), WEIR_WARNING,
            "no water came in by t = %g s; see that an inlet's velocity points into the tank, and that it starts in "
            "time",
            summary->time);
    return write_last(run, error);
}

static void run_in_folder(run_state *run, weir_error *outcome)
{
    bool done = false;
    if (start_run(run, &done, outcome) && !done && !run->options.check_only)
        step_to_end(run, outcome);
    run->ranks->conclude(outcome);
    frames_close(&run->frames, outcome);
    SCOPED int64_t *peaks = gather_peak_memory(run->ranks);
    series_close(&run->series);
    if (run->series.folder && run->folder.writes) {
        book_output_time(run);
        summary_write(&run->folder, run->simulation, run->halo, peaks, outcome);
    }
    folder_close(&run->folder);
    free(run->input_checksums);
    free(run->settings);
}

bool weir_run(weir_simulation *simulation, const char *folder, const weir_run_options *options, weir_error *error)
{
    run_state run = {.simulation = simulation,
                     .summary = weir_summarise(simulation),
                     .description = simulation_case(simulation),
                     .ranks = simulation_ranks(simulation),
                     .folder = {folder, -1, simulation_ranks(simulation)->rank == 0},
                     .clock = clock_seconds()};
    if (options)
        memcpy(&run.options, options, options->size < sizeof *options ? options->size : sizeof *options);
    if (run.summary->steps)
        return fail(error, WEIR_BAD_INPUT, "weir_run needs a simulation that has taken no step");

    /* The files have decimal points, whatever locale the embedding program has chosen. */
    locale_t before = uselocale(text_locale());
    weir_error outcome = {0};
    run_in_folder(&run, &outcome);
    run.ranks->conclude(&outcome);
    uselocale(before);
    return outcome.status == WEIR_OK || fail(error, outcome.status, "%s", outcome.message);
}
