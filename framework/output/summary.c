/* summary.json: how a run ended, its counts and its costs. */
#include "output/summary.h"

#include "config/columns.h"
#include "output/series.h"
#include "output/statistics.h"
#include "simulation/simulation.h"

#include <jansson.h>

/* Of this process. getrusage would also count the program that started it. */
static int64_t peak_memory_bytes(void)
{
    FILE *status = fopen("/proc/self/status", "re");
    if (!status)
        return 0;
    int64_t kilobytes = 0;
    for (char line[256]; fgets(line, sizeof line, status);)
        if (strncmp(line, "VmHWM:", 6) == 0)
            kilobytes = strtoll(line + 6, NULL, 10);
    fclose(status);
    return 1024 * kilobytes;
}

int64_t *gather_peak_memory(const communicator *ranks)
{
    weir_error ignored = {0};
    int64_t mine = peak_memory_bytes(), *all = allocate((size_t)ranks->size, sizeof *all, &ignored);
    if (ranks->gather_all(&mine, all, sizeof mine, &ignored) && ranks->size > 1)
        return all;
    free(all);
    return NULL;
}

static void add_status(json_t *object, weir_error outcome)
{
    bool failed = outcome.status != WEIR_OK && outcome.status != WEIR_INTERRUPTED;
    const char *status = failed ? "failed" : outcome.status == WEIR_OK ? "finished" : "interrupted";
    json_object_set_new(object, "status", json_string(status));
    /* A path need not be UTF-8 and JSON has to be, so bytes beyond ASCII become question marks. */
    for (char *letter = outcome.message; *letter; letter++)
        *letter = *letter & 128 ? '?' : *letter;
    if (failed)
        json_object_set_new(object, "message", json_string(outcome.message));
}

static void add_waves(json_t *object, time_series level, double spacing)
{
    wave_statistics waves = find_waves(level, 0.05 * spacing, &(weir_error){0});
    json_object_set_new(object, "waves", json_integer(waves.count));
    json_object_set_new(object, "wave_height", json_real(waves.mean_height));
    json_object_set_new(object, "significant_wave_height", json_real(waves.significant_height));
    json_object_set_new(object, "max_wave_height", json_real(waves.max_height));
    json_object_set_new(object, "wave_period", json_real(waves.mean_period));
}

/* What comes from series.csv is left out if that cannot be read. */
static json_t *probes_object(const output_folder *folder, weir_simulation *simulation)
{
    const weir_case *description = simulation_case(simulation);
    json_t *probes = json_object();
    SCOPED series_values rows =
        description->probe_count ? series_read(folder, simulation, &(weir_error){0}) : (series_values){0};
    size_t column = STANDARD_COLUMNS, columns = weir_series_count(simulation);
    for (const case_probe *probe = description->probes; probe < description->probes + description->probe_count; probe++)
        for (int left = probe_columns(probe, description->dimension).count; left > 0; left--, column++) {
            const weir_extremes *found = weir_series_extremes(simulation, column);
            json_t *object = found ? json_pack("{sf sf sf sf}", "min", found->min, "min_time", found->min_time, "max",
                                               found->max, "max_time", found->max_time)
                                   : NULL;
            json_object_set_new(probes, weir_series_name(simulation, column), object);
            object = json_object_get(probes, weir_series_name(simulation, column));
            if (!object || !rows.count)
                continue;
            time_series series = {rows.items, rows.items + column, rows.count / columns, columns};
            series = series_from(series, description->report_start);
            json_object_set_new(object, "mean", json_real(time_mean(series)));
            if (probe->type == PROBE_HEIGHT)
                add_waves(object, series, description->spacing);
        }
    return probes;
}

/* jansson takes a NULL object, and leaves out a number that is not finite. */
static json_t *summary_object(const weir_simulation *simulation, halo_traffic halo, const int64_t *peaks,
                              const weir_error *outcome)
{
    const weir_summary *summary = weir_summarise(simulation);
    json_t *object = json_object();
    add_status(object, *outcome);
    json_object_set_new(object, "version", json_string(weir_version()));
    json_object_set_new(object, "device", json_string(summary->device));
    json_object_set_new(object, "instruction_set", json_string(summary->instruction_set));
    json_object_set_new(object, "dimension", json_integer(summary->dimension));
    json_object_set_new(object, "ranks", json_integer(summary->ranks));
    json_object_set_new(object, "threads", json_integer(summary->threads));
    json_object_set_new(object, "particles", json_integer(summary->particles));
    json_object_set_new(object, "boundary_particles", json_integer(summary->boundary_particles));
    json_object_set_new(object, "left_out", json_integer(summary->left_out));
    json_object_set_new(object, "steps", json_integer(summary->steps));
    json_object_set_new(object, "rebuilds", json_integer(summary->rebuilds));
    json_object_set_new(object, "iterations", json_integer(summary->iterations));
    json_object_set_new(object, "unconverged", json_integer(summary->unconverged));
    json_object_set_new(object, "penetrated", json_integer(summary->penetrated));
    json_object_set_new(object, "corrected", json_integer(summary->corrected));
    json_object_set_new(object, "removed", json_integer(summary->removed));
    json_object_set_new(object, "entered", json_integer(summary->entered));
    json_object_set_new(object, "left", json_integer(summary->left));
    json_object_set_new(object, "present", json_integer(summary->present));
    json_object_set_new(object, "peak_memory_bytes", json_integer(peak_memory_bytes()));
    json_t *by_rank = peaks ? json_array() : NULL;
    for (int rank = 0; peaks && rank < summary->ranks; rank++)
        json_array_append_new(by_rank, json_integer(peaks[rank]));
    json_object_set_new(object, "peak_memory_bytes_by_rank", by_rank);
    json_object_set_new(object, "device_memory_bytes", json_integer(summary->memory_bytes));
    if (summary->ranks > 1 && halo.steps > 0) {
        json_object_set_new(object, "halo_bytes_per_step", json_real(halo.bytes / halo.steps));
        json_object_set_new(object, "halo_messages_per_step", json_real(halo.messages / halo.steps));
    }
    double rate = summary->stepping_seconds > 0 ? summary->particle_steps / summary->stepping_seconds : 0;
    json_object_set_new(object, "simulated_time", json_real(summary->time));
    json_object_set_new(object, "particle_steps_per_second", json_real(rate));
    json_object_set_new(object, "seconds",
                        json_pack("{sf sf sf sf sf sf sf}", "setup", summary->setup_seconds, "stepping",
                                  summary->stepping_seconds, "output", summary->output_seconds, "neighbours",
                                  summary->neighbours_seconds, "boundary", summary->boundary_seconds, "smoothing",
                                  summary->smoothing_seconds, "solver", summary->solver_seconds));
    return object;
}

static bool write_with_probes(const output_folder *folder, weir_simulation *simulation, json_t *object,
                              weir_error *outcome)
{
    json_object_set_new(object, "probes", probes_object(folder, simulation));
    SCOPED char *text = json_dumps(object, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    FILE *file = text || file_failure(folder, SUMMARY_FILE, outcome) ? file_begin(folder, SUMMARY_FILE, outcome) : NULL;
    if (file)
        fprintf(file, "%s\n", text);
    return file && file_commit(folder, SUMMARY_FILE, file, outcome);
}

bool summary_write(const output_folder *folder, weir_simulation *simulation, halo_traffic halo, const int64_t *peaks,
                   weir_error *outcome)
{
    json_auto_t *object = summary_object(simulation, halo, peaks, outcome);
    return write_with_probes(folder, simulation, object, outcome);
}

bool summary_renew(const output_folder *folder, weir_simulation *simulation, weir_error *error)
{
    MAPPED mapped_file file = file_map(folder, SUMMARY_FILE, error);
    json_auto_t *object = file.bytes ? json_loadb(file.data, file.bytes, 0, NULL) : NULL;
    return !has_failed(error) && (!object || write_with_probes(folder, simulation, object, error));
}
