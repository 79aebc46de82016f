/* Takes a run's folder, and starts afresh in it or goes on from its checkpoint. */
#include "output/run_state.h"

static refusal cannot_resume(const run_state *run)
{
    return (refusal){"resume", run->folder.path, "; --force starts the run again"};
}

static bool open_files(run_state *run, const double *frame_times, weir_error *error)
{
    output_mark from = run->output.regular;
    return write_config(run, error) && series_open(&run->series, &run->folder, run->simulation, from.series, error) &&
           frames_open(&run->frames, &run->folder, run->simulation, frame_times, from.frames, error);
}

static bool start_afresh(run_state *run, weir_error *error)
{
    run->output = (output_state){run->description->interval, run->description->series_interval, .frame_step = 0};
    run->version = SETTINGS_VERSION;
    run->settings = settings_text(run->simulation, error);
    return run->settings && (!run->folder.writes || folder_remove_results(&run->folder, error)) &&
           open_files(run, NULL, error) && write_regular(run, true, true, error);
}

/* Whether the folder's config.ini holds this case. Sets `moved` if it does so in other words. */
static bool holds_this_case(run_state *run, bool *moved, weir_error *error)
{
    char path[PATH_MAX + sizeof CONFIG_FILE];
    snprintf(path, sizeof path, "%s/" CONFIG_FILE, run->folder.path);
    weir_config *earlier = weir_config_read(path, error);
    bool same = earlier && settings_match(earlier, run->simulation, cannot_resume(run), moved, error);
    weir_config_free(earlier);
    return same;
}

/* Without a checkpoint, only a run of the same case that had taken a step at most may be started again unasked. */
static bool may_start_again(run_state *run, weir_error *error)
{
    const char *folder = run->folder.path;
    if (folder_file_says(&run->folder, SUMMARY_FILE, "\"status\": \"finished\""))
        return fail(error, WEIR_BAD_INPUT, "%s holds a finished run but no checkpoint; --force starts it again",
                    folder);
    if (run->options.renew)
        return true;
    if (folder_has(&run->folder, frame_name(FRAME_FLUID, 2).text) ||
        folder_has(&run->folder, index_name(FRAME_FLUID, 2).text))
        return fail(error, WEIR_BAD_INPUT, "%s holds frames but no checkpoint to go on from; --force starts it again",
                    folder);
    bool same = holds_this_case(run, &(bool){0}, error);
    if (same)
        say(simulation_log(run->simulation), WEIR_NOTE, "%s has no checkpoint yet, so the run starts again", folder);
    return same;
}

/* Takes the output's own records from a checkpoint of the same case. Returns the times of its frames. */
static const double *read_output_records(run_state *run, checkpoint *saved, bool *moved, weir_error *error)
{
    size_t state_bytes, time_bytes;
    weir_config *earlier = settings_stored(saved, error);
    const output_state *state = checkpoint_get(saved, "output.state", &state_bytes);
    const double *times = checkpoint_get(saved, "output.frame_times", &time_bytes);
    if (!earlier || state_bytes != sizeof *state || !state->regular.frames ||
        state->regular.frames > time_bytes / sizeof *times || !(state->interval >= 0 && state->series_interval >= 0)) {
        fail(error, WEIR_BAD_INPUT, "%s/" CHECKPOINT_FILE " is damaged: it does not say how far the output had come",
             run->folder.path);
        weir_config_free(earlier);
        return NULL;
    }
    bool same = settings_match(earlier, run->simulation, cannot_resume(run), moved, error) &&
                inputs_match(run->description, run->input_checksums, saved, cannot_resume(run), error);
    weir_config_free(earlier);
    run->output = *state;
    run->version = settings_version(saved);
    return same ? times : NULL;
}

static bool restore(run_state *run, checkpoint *saved, weir_error *error)
{
    weir_case *description = run->description;
    const output_state *output = &run->output;
    if (description->interval != output->interval || description->series_interval != output->series_interval)
        say(simulation_log(run->simulation), WEIR_NOTE,
            "the run keeps its output intervals: %g s between frames and %g s between rows", output->interval,
            output->series_interval);
    description->interval = output->interval;
    description->series_interval = output->series_interval;
    run->settings = settings_text(run->simulation, error);
    if (!run->settings || !checkpoint_restore(saved, run->simulation, error))
        return false;
    const weir_summary *summary = run->summary;
    if (!reached(summary->time, summary->duration) || (summary->step_limit && summary->steps > summary->step_limit))
        return fail(error, WEIR_BAD_INPUT,
                    "%s has already come to t = %g s and step %lld, which is past the end of this case",
                    run->folder.path, summary->time, (long long)summary->steps);
    return true;
}

/* Sets `outdated` if the checkpoint vouches for a frame or a row that is to be removed, or is gone. */
static bool take_up_files(run_state *run, bool *outdated, weir_error *error)
{
    output_state *output = &run->output;
    bool has_series = folder_has(&run->folder, SERIES_FILE);
    weir_log log = simulation_log(run->simulation);
    say(log, WEIR_NOTE, "resuming %s at t = %g s", run->folder.path, run->summary->time);
    if (!has_series) {
        say(log, WEIR_WARNING, "%s/" SERIES_FILE " is missing; the new one lacks the earlier rows", run->folder.path);
        output->regular.series = (series_mark){0};
    }
    *outdated = output->closed.frames || !has_series;
    output->closed = (output_mark){0};
    return folder_remove(&run->folder, SUMMARY_FILE, error);
}

/* A finished run's files may have moved, or its [report] have changed, since its checkpoint or an earlier call. */
static bool renew_finished(run_state *run, bool moved, weir_error *error)
{
    bool moved_again = false;
    holds_this_case(run, &moved_again, &(weir_error){0});
    if ((moved || moved_again) && !write_config(run, error))
        return false;
    if (!folder_has(&run->folder, SUMMARY_FILE))
        return summary_write(&run->folder, run->simulation, run->halo, NULL, error);
    return !(moved || moved_again) || summary_renew(&run->folder, run->simulation, error);
}

/* Changes nothing in the folder before all is known to fit. Sets `done` if the run had finished already. */
static bool resume_from(run_state *run, checkpoint *saved, bool *done, weir_error *error)
{
    bool moved;
    const double *frame_times = read_output_records(run, saved, &moved, error);
    if (!frame_times || !restore(run, saved, error))
        return false;
    run->first_step = run->summary->steps;
    plan_next_save(run, 0);
    *done = run->output.closed.frames && at_end(run);
    if (!*done && run->folder.writes && folder_has(&run->folder, SERIES_FILE) &&
        !series_check(&run->folder, run->output.regular.series, error))
        return false;
    if (run->options.check_only || (*done && !run->folder.writes))
        return true;
    if (*done)
        return renew_finished(run, moved, error);
    bool outdated = false;
    if (run->folder.writes && !take_up_files(run, &outdated, error))
        return false;
    if (any_rank(run->ranks, outdated, error))
        write_checkpoint(run, frame_times, run->output.regular.frames, error);
    return error->status == WEIR_OK && open_files(run, frame_times, error);
}

/* Takes the folder, if the options allow what it holds. Sets `resumes` if the run goes on from a checkpoint. */
static bool claim_folder(run_state *run, bool *resumes, weir_error *error)
{
    bool found;
    if (!folder_open(&run->folder, error) || !folder_find_results(&run->folder, &found, error))
        return false;
    *resumes = run->options.resume && folder_has(&run->folder, CHECKPOINT_FILE);
    if (*resumes || !found || run->options.force)
        return true;
    if (run->options.resume)
        return may_start_again(run, error);
    return fail(error, WEIR_BAD_INPUT,
                "%s holds earlier results; give --force to replace them, --resume to go on, or another folder",
                run->folder.path);
}

/* Whether the checkpoint is another method's. That is refused, unless the run is to be renewed. */
static bool is_stale(run_state *run, checkpoint *saved, weir_error *error)
{
    const char *name = run->folder.writes ? plugin_changed(run->description, saved) : NULL;
    if (name && run->options.renew)
        say(simulation_log(run->simulation), WEIR_NOTE, "the plugin %s has changed, so %s starts again", name,
            run->folder.path);
    else if (name)
        fail(error, WEIR_BAD_INPUT,
             "cannot resume %s: the plugin %s has changed since the checkpoint; put the earlier one back, or start "
             "the run again with --force",
             run->folder.path, name);
    return any_rank(run->ranks, name != NULL, error);
}

bool start_run(run_state *run, bool *done, weir_error *error)
{
    bool resumes = false;
    if (run->folder.writes && weir_plan_run(run->simulation, run->folder.path, &(weir_run_plan){0}, error) &&
        claim_folder(run, &resumes, error))
        run->input_checksums = inputs_checksums(run->description, error);
    MAPPED checkpoint saved = {0};
    resumes = any_rank(run->ranks, resumes, error);
    resumes = !has_failed(error) && (run->folder.writes || folder_visit(&run->folder, error)) && resumes &&
              checkpoint_open(&saved, &run->folder, run->ranks, error) && !is_stale(run, &saved, error);
    return !has_failed(error) &&
           (resumes ? resume_from(run, &saved, done, error) : run->options.check_only || start_afresh(run, error));
}
