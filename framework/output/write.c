/* Writes a run's files, in an order that lets it be stopped at any moment. */
#include "output/run_state.h"

void book_output_time(run_state *run)
{
    double now = clock_seconds();
    simulation_add_output_seconds(run->simulation, now - run->clock);
    run->clock = now;
}

bool write_config(run_state *run, weir_error *error)
{
    return !run->folder.writes ||
           (config_rewrite(&run->folder, run->settings, error) && folder_flush(&run->folder, CONFIG_FILE, error));
}

bool write_checkpoint(run_state *run, const double *frame_times, size_t frame_count, weir_error *error)
{
    book_output_time(run);
    checkpoint_writer writer = {run->simulation, &run->folder, .name = CHECKPOINT_FILE};
    if (checkpoint_begin(&writer, PARTIAL_FILE, true, error) && run->folder.writes) {
        checkpoint_put(&writer, "output.config", run->settings, strlen(run->settings) + 1);
        checkpoint_put(&writer, "output.version", &run->version, sizeof run->version);
        inputs_record(run->description, run->input_checksums, &writer);
        checkpoint_put(&writer, "output.state", &run->output, sizeof run->output);
        checkpoint_put(&writer, "output.frame_times", frame_times, frame_count * sizeof *frame_times);
    }
    return checkpoint_end(&writer, error) && (!run->folder.writes || folder_flush(&run->folder, ".", error));
}

static output_mark mark_now(const run_state *run)
{
    return (output_mark){run->frames.count, run->series.mark};
}

static bool total_traffic(run_state *run, weir_error *error)
{
    double sent[] = {(double)run->summary->halo_bytes, (double)run->summary->halo_messages};
    if (!run->ranks->sum(sent, 2, error))
        return false;
    run->halo = (halo_traffic){sent[0], sent[1], (double)(run->summary->steps - run->first_step)};
    return true;
}

/* Saving takes at most a fiftieth of the time, and a long run, which can spare a fiftieth of its own, saves less often.
 */
void plan_next_save(run_state *run, double cost)
{
    run->next_save = clock_seconds() + fmax(1, fmax(50 * cost, run->summary->stepping_seconds / 50));
}

/* Writes a checkpoint, in which `mark` says how far the other files have come. Those reach the disk first. */
bool save_run(run_state *run, output_mark *mark, weir_error *error)
{
    double start = clock_seconds();
    *mark = mark_now(run);
    bool saved = frames_flush(&run->frames, error) && series_flush(&run->series, error) && total_traffic(run, error) &&
                 write_checkpoint(run, run->frames.times.items, run->frames.count, error);
    plan_next_save(run, clock_seconds() - start);
    return saved;
}

bool write_regular(run_state *run, bool frame, bool row, weir_error *error)
{
    if (frame)
        run->output.frame_step = run->summary->steps;
    if (row)
        run->output.row_step = run->summary->steps;
    return (!frame || frames_add(&run->frames, run->simulation, error)) &&
           (!row || series_add(&run->series, run->simulation, error));
}

bool write_last(run_state *run, weir_error *error)
{
    int64_t step = run->summary->steps;
    run->output.regular = mark_now(run);
    return (run->output.frame_step == step || frames_add(&run->frames, run->simulation, error)) &&
           (run->output.row_step == step || series_add(&run->series, run->simulation, error)) &&
           save_run(run, &run->output.closed, error);
}
