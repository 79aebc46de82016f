/* The report of a comparison. */
#include "compare/comparison.h"

#include "compare/spray.h"
#include "shared/command/memory.h"
#include "shared/command/quote.h"
#include "shared/report/player.h"
#include "shared/report/readings.h"

#include <fnmatch.h>
#include <string.h>

typedef struct comparison {
    const job_plan *plan;
    run_results *runs; /* by job, like the next two */
    probe_list *probes;
    curve *sprays;
    sheet table;
    page report;
} comparison;

static bool listed(const word_list *list, const char *word)
{
    for (size_t k = 0; k < list->count; k++)
        if (strcmp(list->words[k], word) == 0)
            return true;
    return false;
}

/* ---- The settings that differ ---- */

/* As the run resolved it; else as it was asked for, since a run records nothing of what it leaves out. */
static const char *setting_of(const comparison *state, size_t row, const char *key)
{
    size_t index = row * state->plan->repeats;
    const weir_config *resolved = state->runs[index].config;
    const char *value = resolved ? weir_config_get(resolved, key) : NULL;
    value = value ? value : weir_config_get(state->plan->jobs[index].config, key);
    return value ? value : strcmp(strrchr(key, '.'), ".enabled") == 0 ? "on" : "";
}

/* Keys that the user set differently: the defaults that follow from them would only bury these. */
static word_list differing_keys(const comparison *state)
{
    const job_plan *plan = state->plan;
    word_list keys = {0};
    for (size_t index = 0; index < plan->count; index += plan->repeats) {
        const weir_config *config = plan->jobs[index].config;
        for (size_t k = 0; k < weir_config_count(config); k++) {
            const char *key = weir_config_key(config, k);
            bool asked = false, resolved = false;
            for (size_t row = 0; row < state->table.row_count; row++) {
                const char *other = weir_config_get(plan->jobs[row * plan->repeats].config, key);
                asked |= !other || strcmp(other, weir_config_get(config, key)) != 0;
                resolved |= strcmp(setting_of(state, row, key), setting_of(state, 0, key)) != 0;
            }
            if (asked && resolved && !listed(&keys, key) && strncmp(key, "variant.", 8) != 0 &&
                strcmp(key, "simulation.extends") != 0)
                APPEND(keys.words, keys.count, key);
        }
    }
    return keys;
}

static void write_settings(comparison *state)
{
    word_list keys = differing_keys(state);
    FILE *file = state->report.output.stream;
    if (state->table.row_count > 1)
        page_section(&state->report, "Settings that differ",
                     keys.count ? "Each variant's folder holds all of its settings, in config.ini." : "None.");
    if (!keys.count)
        return;
    fputs("<div class=\"scroll\"><table class=\"settings\"><thead><tr><th>variant</th>", file);
    for (size_t k = 0; k < keys.count; k++) {
        const char *dot = strrchr(keys.words[k], '.');
        fputs("<th><small>", file);
        quote_html(file, phrase("%.*s", (int)(dot - keys.words[k]), keys.words[k]));
        fputs("</small>", file);
        quote_html(file, dot + 1);
        fputs("</th>", file);
    }
    fputs("</tr></thead><tbody>\n", file);
    for (size_t row = 0; row < state->table.row_count; row++) {
        fputs("<tr><th>", file);
        write_row_label(file, row, state->table.rows[row].label);
        fputs("</th>", file);
        for (size_t k = 0; k < keys.count; k++) {
            fputs("<td>", file);
            quote_html(file, setting_of(state, row, keys.words[k]));
            fputs("</td>", file);
        }
        fputs("</tr>\n", file);
    }
    fputs("</tbody></table></div>\n", file);
    free(keys.words);
}

/* ---- Figures ---- */

static void write_bars(comparison *state, figure about, size_t first_column, size_t columns)
{
    page_figure(&state->report, about, figure_bars(state->report.folder, about, &state->table, first_column, columns));
}

/* Gives a new curve of one job. */
typedef curve curve_source(const comparison *state, size_t index, const char *name);

static curve series_curve(const comparison *state, size_t index, const char *name)
{
    return name ? results_curve(&state->runs[index], name) : results_energy(&state->runs[index]);
}

static curve probe_curve(const comparison *state, size_t index, const char *name)
{
    const probe_trace *probe = probes_find(&state->probes[index], name);
    if (!probe)
        return (curve){0};
    /* Repeats peak at different times, so their mean is taken at the rows alone. */
    return state->plan->repeats > 1 ? curve_merge(&probe->simulated, 1)
                                    : curve_through(&probe->simulated, probe->peaks);
}

static curve spray_curve(const comparison *state, size_t index, const char *name)
{
    (void)name;
    return curve_merge(&state->sprays[index], 1);
}

static bool same_curve(const curve *a, const curve *b)
{
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->samples[i].time == b->samples[i].time && a->samples[i].value == b->samples[i].value;
    return same;
}

/* Variants may bring references of their own. Returns how many different ones there are. */
static size_t collect_references(const comparison *state, const char *name, figure_curve *curves)
{
    size_t count = 0;
    for (size_t index = 0; index < state->plan->count; index += state->plan->repeats) {
        const probe_trace *probe = probes_find(&state->probes[index], name);
        bool wanted = probe && probe->source;
        for (size_t k = 0; wanted && k < count; k++)
            wanted = !same_curve(&curves[k].line, &probe->reference);
        if (wanted)
            curves[count++] = (figure_curve){probe->source, probe->reference, REFERENCE_ROW};
    }
    return count;
}

static void write_curves(comparison *state, figure about, curve_source *source, const char *name)
{
    size_t rows = state->table.row_count, repeats = state->plan->repeats;
    figure_curve *curves = new_array(2 * rows, sizeof *curves);
    curve *lines = new_array(repeats, sizeof *lines);
    size_t references = source == probe_curve ? collect_references(state, name, curves) : 0;
    bool eventful = source == probe_curve;
    for (size_t row = 0; row < rows; row++) {
        for (size_t k = 0; k < repeats; k++)
            lines[k] = source(state, row * repeats + k, name);
        curves[references + row] = (figure_curve){state->table.rows[row].label, curve_merge(lines, repeats), (int)row};
        eventful |= curve_peak(&curves[references + row].line) > 0;
        for (size_t k = 0; k < repeats; k++)
            free(lines[k].samples);
    }
    if (eventful)
        page_figure(&state->report, about, figure_curves(state->report.folder, about, curves, references + rows));
    for (size_t row = 0; row < rows; row++)
        free(curves[references + row].line.samples);
    free(lines);
    free(curves);
}

static void write_readings(comparison *state, const run_results *const *firsts)
{
    sheet peaks = comparison_extremes(&state->table);
    if (peaks.column_count) {
        page_section(&state->report, "Probes", NULL);
        sheet_write_html(&peaks, state->report.output.stream);
        waves_write(&state->report, firsts, &state->table, state->table.row_count);
    }
    sheet_free(&peaks);
}

static void write_probes(comparison *state)
{
    word_list names = {0};
    for (size_t index = 0; index < state->plan->count; index++) {
        for (size_t k = 0; k < state->probes[index].count; k++) {
            const probe_trace *probe = &state->probes[index].traces[k];
            if (listed(&names, probe->name))
                continue;
            if (!names.count)
                page_section(&state->report, "Probes over time", "Measurements, where a probe has them, are black.");
            APPEND(names.words, names.count, probe->name);
            const char *file = phrase("figures/probe-%zu-%s", names.count, lasting(quote_file_name(probe->name)));
            write_curves(state, (figure){file, probe->name, probe->quantity}, probe_curve, probe->name);
        }
    }
    free(names.words);
}

static void write_figures(comparison *state)
{
    static const struct {
        figure about;
        const char *column;
    } series[] = {
        {{"figures/energy", "Energy", "kinetic and potential, over the initial"}, NULL},
        {{"figures/compression", "Compression", "density error"}, "density_error"},
        {{"figures/penetration", "Penetration", "particles that have crossed a wall"}, "penetrated"},
        {{"figures/neighbour-variance", "Neighbour count", "variance over the particles"}, "neighbours_variance"},
        {{"figures/iterations", "Pressure iterations", "iterations in a step"}, "iterations"},
    };
    page_section(&state->report, "Walls and cost", NULL);
    write_bars(state, (figure){"figures/penetrated", "Penetration", "particles that crossed a wall"},
               MEASURE_PENETRATED, 1);
    write_bars(state,
               (figure){"figures/unevenness", "Unevenness near walls",
                        "distance to the nearest particle: deviation over mean"},
               MEASURE_UNEVENNESS, 1);
    write_bars(state, (figure){"figures/mean-compression", "Compression", "density error, averaged over time"},
               MEASURE_MEAN_COMPRESSION, 1);
    write_bars(state, (figure){"figures/stages", "Time by stage", "seconds"}, MEASURE_SEARCH_SECONDS, 4);
    page_section(&state->report, "Over time",
                 state->table.repeated ? "A line is the mean of the repeats, and its band their range." : NULL);
    for (size_t k = 0; k < LENGTH(series); k++)
        write_curves(state, series[k].about, series_curve, series[k].column);
    write_curves(state, (figure){"figures/spray", "Spray", "share of the particles in drops"}, spray_curve, NULL);
}

/* ---- The whole ---- */

/* Whether a moving wall, a lid or a body force along a periodic axis may do work on the water. */
static bool is_driven(const weir_config *config)
{
    static const char drivers[] =
        "@(simulation.periodic|@(tank|solid.*).@(motion|shift|turn|*velocity|*amplitude|wave_height|density|mass))";
    for (size_t k = 0; config && k < weir_config_count(config); k++) {
        const char *key = weir_config_key(config, k), *value = weir_config_get(config, key);
        if (fnmatch(drivers, key, FNM_EXTMATCH) == 0 && value[strspn(value, "-0 ")] && strcmp(value, "none") != 0)
            return true;
    }
    return false;
}

static const char *caveats(const comparison *state, const report_options *options)
{
    const char *repeats =
        !state->table.repeated
            ? ""
            : phrase("Mean ± standard deviation of %zu runs from jittered starts. ", state->plan->repeats);
    return options->sharing > 1 ? phrase("%sUp to %d runs shared the machine, so the timings are not each one's best.",
                                         repeats, options->sharing)
                                : repeats;
}

static bool write_page(comparison *state, const output_folder *folder, const report_options *options)
{
    size_t rows = state->table.row_count, failed = 0;
    const run_results **firsts = new_array(rows, sizeof(void *));
    for (size_t row = 0; row < rows; row++) {
        failed += state->table.rows[row].failure != NULL;
        firsts[row] = &state->runs[row * state->plan->repeats];
    }
    const char *device = state->plan->line->device, *notes = caveats(state, options);
    const char *summary = phrase("%zu variant%s on the %s%s.", rows, rows == 1 ? "" : "s",
                                 device && strcmp(device, "cuda") == 0 ? "GPU" : "CPU",
                                 failed ? phrase(", of which %zu failed", failed) : "");
    bool begun = page_begin(&state->report, folder,
                            (page_head){"report.html", options->title, summary, state->plan->jobs->config,
                                        (size_t)(options->megabytes * 1e6)});
    if (begun) {
        write_readings(state, firsts);
        page_section(&state->report, "Results", *notes ? notes : NULL);
        sheet_write_html(&state->table, state->report.output.stream);
        write_settings(state);
        player_place_scene(&state->report, *firsts);
        write_probes(state);
        write_figures(state);
        player_write(&state->report, &state->table, firsts, options->field, true);
    }
    free(firsts);
    return begun && page_end(&state->report);
}

bool comparison_report(const job_plan *plan, const job_result *results, const output_folder *folder,
                       const void *options)
{
    comparison state = {plan, new_array(plan->count, sizeof(run_results)),
                        .probes = new_array(plan->count, sizeof(probe_list)),
                        .sprays = new_array(plan->count, sizeof(curve))};
    for (size_t k = 0; k < plan->count; k++) {
        if (results[k].wrote && results_open(job_folder(plan, k), &state.runs[k], &(weir_error){0})) {
            state.probes[k] = probes_read(&state.runs[k]);
            state.sprays[k] = run_spray(&state.runs[k]);
        }
    }
    state.table = comparison_table(plan, results, state.probes, state.sprays);
    for (size_t k = 0; k < plan->count; k++)
        if (is_driven(state.runs[k].config))
            state.table.columns[MEASURE_PEAK_ENERGY].meaning =
                "Kinetic and potential energy over the initial, with the work of moving walls and body forces.";
    sheet_print(&state.table, stdout);
    if (*caveats(&state, options))
        puts(caveats(&state, options));
    fflush(stdout);
    bool written = sheet_write_csv(&state.table, folder, "comparison.csv") && write_page(&state, folder, options);
    for (size_t k = 0; k < plan->count; k++) {
        probes_free(&state.probes[k]);
        free(state.sprays[k].samples);
        results_close(&state.runs[k]);
    }
    free(state.sprays);
    free(state.probes);
    free(state.runs);
    sheet_free(&state.table);
    return written && folder->error->status == WEIR_OK;
}
