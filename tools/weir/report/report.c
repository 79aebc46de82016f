/* weir report: the page of one run, and what the terminal says of its probes. The page holds no timing and no
 * path, so that it has the same bytes whenever the results have. */
#include "shared/command/memory.h"
#include "shared/command/quote.h"
#include "shared/report/player.h"
#include "shared/report/readings.h"
#include "shared/report/selection.h"

#include <unistd.h>

enum { MOST_FIGURES = 60 }; /* of probes without a reference */

typedef struct run_report {
    run_results run;
    probe_list probes;
    output_folder folder;
    page html;
} run_report;

static const char *text_in(const run_results *run, const char *key)
{
    const char *text = json_string_value(json_object_get(run->summary, key));
    return text ? text : "";
}

static const char *setting_of(const run_results *run, const char *key)
{
    const char *text = weir_config_get(run->config, key);
    return text ? text : "";
}

static const char *outcome_of(const run_results *run)
{
    double time = results_summary(run, "simulated_time");
    const char *what = phrase("%dD at a spacing of %g m, with the solver %s and the wall %s.", run->dimension,
                              run->spacing, setting_of(run, "pipeline.solver"), setting_of(run, "pipeline.boundary"));
    if (results_finished(run))
        return phrase("%s Finished at t = %g s.", what, time);
    if (*text_in(run, "message"))
        return phrase("%s Failed: %s", what, text_in(run, "message"));
    return isnan(time) ? phrase("%s Not finished.", what)
                       : phrase("%s Stopped at t = %g s, before its end.", what, time);
}

/* Their names are the keys in summary.json. */
static sheet counts_of(const run_results *run)
{
    static const sheet_column columns[] = {
        {"particles", "fluid", "particles", "At the start.", 1, 0, IN_PAGE},
        {"entered", "entered", "", "Particles that came in through inlets and outlets.", 1, 0, IN_PAGE},
        {"left", "left", "", "Those that went out through them.", 1, 0, IN_PAGE},
        {"steps", "steps", "", "Time steps taken.", 1, 0, IN_PAGE},
        {"penetrated", "crossed", "a wall", "Particles whose centre ever crossed a wall.", 1, 0, IN_PAGE},
        {"corrected", "put", "back", "Times that a safeguard put a particle back.", 1, 0, IN_PAGE},
        {"removed", "removed", "", "Particles that fell out of the scene.", 1, 0, IN_PAGE},
        {"unconverged", "unconverged", "", "Pressure solves that missed their tolerance.", 1, 0, IN_PAGE}};
    sheet table = {g_memdup2(columns, sizeof columns), .column_count = LENGTH(columns), .subject = "methods"};
    sheet_row *row = sheet_add_row(
        &table, "", phrase("%s, %s", setting_of(run, "pipeline.solver"), setting_of(run, "pipeline.boundary")));
    for (size_t c = 0; c < table.column_count; c++)
        row->values[c] = results_summary(run, columns[c].name);
    return table;
}

static void draw_probe(run_report *report, const probe_trace *probe, size_t number)
{
    figure about = {phrase("probes/%zu-%s", number, lasting(quote_file_name(probe->name))), probe->name,
                    probe->quantity};
    curve simulated = curve_through(&probe->simulated, probe->peaks);
    figure_curve curves[] = {{"weir", simulated, 0}, {probe->source, probe->reference, REFERENCE_ROW}};
    page_figure(&report->html, about, figure_curves(&report->folder, about, curves, LENGTH(curves)));
    free(simulated.samples);
}

/* Those with a reference come first. */
static void draw_probes(run_report *report)
{
    size_t drawn = 0;
    page_section(&report->html, "Over time", NULL);
    for (int scored = 1; scored >= 0; scored--)
        for (size_t k = 0; k < report->probes.count; k++)
            if ((report->probes.traces[k].source != NULL) == scored && (scored || drawn < MOST_FIGURES))
                draw_probe(report, &report->probes.traces[k], ++drawn);
    if (drawn < report->probes.count)
        page_note(&report->html, phrase("The other %zu are in series.csv.", report->probes.count - drawn));
}

static void write_page(run_report *report, const char *field, double megabytes)
{
    const run_results *run = &report->run;
    page *html = &report->html;
    const char *name = access(phrase("%s/report.html", run->folder), F_OK) == 0 ? SECOND_REPORT : "report.html";
    if (!page_begin(html, &report->folder,
                    (page_head){name, "Report of a run", outcome_of(run), run->config, (size_t)(megabytes * 1e6)}))
        return;
    if (report->probes.count) {
        page_section(html, "Probes", NULL);
        readings_write(html, run, &report->probes);
        waves_write(html, &run, NULL, 1);
    }
    player_place_scene(html, run);
    if (report->probes.count)
        draw_probes(report);
    sheet counts = counts_of(run);
    player_write(html, &counts, &run, field, false);
    page_section(html, "The run", "Every setting is in config.ini, and every count in summary.json.");
    sheet_write_html(&counts, html->output.stream);
    sheet_free(&counts);
    if (page_end(html))
        command_say(WEIR_NOTE, "wrote %s/%s", run->folder, name);
}

static void print_probes(const run_results *run, const probe_list *probes)
{
    for (size_t k = 0; k < probes->count; k++) {
        const probe_trace *probe = &probes->traces[k];
        const char *name = probe->name, *unit = probe_unit(probe);
        if (!isnan(probe->peaks.max))
            printf("probe %s: min %.5g %s at t = %.4g s, max %.5g %s at t = %.4g s\n", name, probe->peaks.min, unit,
                   probe->peaks.min_time, probe->peaks.max, unit, probe->peaks.max_time);
        if (results_probe(run, name, "waves") > 1)
            printf("probe %s: %.0f waves, mean height %.3g m, significant height %.3g m, mean period %.4g s\n", name,
                   results_probe(run, name, "waves"), results_probe(run, name, "wave_height"),
                   results_probe(run, name, "significant_wave_height"), results_probe(run, name, "wave_period"));
        if (probe->source && isnan(probe->error))
            command_say(WEIR_WARNING, "probe %s is not scored: %s has no value but 0 within the run's span of time",
                        name, probe->source);
        else if (probe->source)
            printf("probe %s: RMS error %.1f%% of the range of %s\n", name, 100 * probe->error, probe->source);
    }
}

int command_report(int argc, char **argv)
{
    const char *field = "velocity";
    double megabytes = 8;
    const command_option own[] = {
        {"field", "NAME", "colour the particles by this field (default: velocity)", .text = &field},
        {"report-size", "MB", "thin the report to this size (default: 8)", .number = &megabytes, .lowest = 0.1,
         .highest = 400},
        {0}};
    command_syntax syntax = {"DIR",
                             "Writes report.html in a run's output folder, as `weir run` does at its end, and prints "
                             "what the probes read.",
                             1,
                             1,
                             TAKES_QUIET,
                             own};
    command_line line;
    command_parse(argc, argv, &syntax, &line);
    weir_error error = {0};
    run_report report = {.folder = {line.arguments.words[0], RUN_REPORT_RECORD, &error}};
    if (results_open(report.folder.path, &report.run, &error)) {
        report.probes = probes_read(&report.run);
        if (folder_claim(&report.folder))
            write_page(&report, field, megabytes);
        if (results_finished(&report.run))
            print_probes(&report.run, &report.probes);
    }
    probes_free(&report.probes);
    results_close(&report.run);
    return command_status(&error);
}
