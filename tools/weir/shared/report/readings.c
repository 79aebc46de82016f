#include "shared/report/readings.h"

#include "shared/command/memory.h"

#include <string.h>

enum { LAST, MEAN, MIN, MIN_TIME, MAX, MAX_TIME, ERROR, READINGS };

static const sheet_column READING_COLUMNS[READINGS] = {
    {"", "last", "", "In the last row of series.csv.", 1, -4, IN_PAGE},
    {"", "mean", "", "Over time.", 1, -4, IN_PAGE},
    {"", "min", "", "The lowest value in any step, which may lie between two rows.", 1, -4, IN_PAGE},
    {"", "min at", "s", "When it was first reached.", 1, -3, IN_PAGE},
    {"", "max", "", "The highest value in any step.", 1, -4, IN_PAGE},
    {"", "max at", "s", "When it was first reached.", 1, -3, IN_PAGE},
    {"", "error", "%", "The RMS difference from the probe's reference, over that one's range.", 100, 1, IN_PAGE}};

/* Their names are the keys in summary.json. */
static const sheet_column WAVE_COLUMNS[] = {
    {"waves", "waves", "", "Each lasts from one rise through the mean level to the next.", 1, 0, IN_PAGE},
    {"wave_height", "mean height", "m", "From trough to crest.", 1, -3, IN_PAGE},
    {"significant_wave_height", "significant height", "m", "The mean of the highest third.", 1, -3, IN_PAGE},
    {"max_wave_height", "highest", "m", "The highest wave.", 1, -3, IN_PAGE},
    {"wave_period", "mean period", "s", "The time from one rise to the next.", 1, -4, IN_PAGE}};

static sheet new_sheet(const char *subject, const sheet_column *columns, size_t count)
{
    return (sheet){g_memdup2(columns, count * sizeof *columns), .column_count = count, .subject = subject};
}

static void write_sheet(page *report, sheet *table)
{
    if (table->row_count)
        sheet_write_html(table, report->output.stream);
    sheet_free(table);
}

void readings_write(page *report, const run_results *run, const probe_list *probes)
{
    sheet table = new_sheet("probe", READING_COLUMNS, READINGS);
    double start = results_setting(run, "report.start", 0);
    if (start > 0)
        table.columns[MEAN].subheading = phrase("from %g s", start);
    for (size_t k = 0; k < probes->count; k++) {
        const probe_trace *probe = &probes->traces[k];
        extremes peaks = probe->peaks;
        double values[READINGS] = {curve_last(&probe->simulated),
                                   results_probe(run, probe->name, "mean"),
                                   peaks.min,
                                   peaks.min_time,
                                   peaks.max,
                                   peaks.max_time,
                                   probe->error};
        memcpy(sheet_add_row(&table, "", phrase("%s: %s", probe->name, probe->quantity))->values, values,
               sizeof values);
    }
    write_sheet(report, &table);
}

void waves_write(page *report, const run_results *const *runs, const sheet *labels, size_t count)
{
    sheet table = new_sheet("gauge", WAVE_COLUMNS, LENGTH(WAVE_COLUMNS));
    for (size_t r = 0; r < count; r++) {
        word_list names = results_sections(runs[r], "probe");
        for (size_t k = 0; k < names.count; k++) {
            const char *name = names.words[k];
            if (!(results_probe(runs[r], name, "waves") > 0))
                continue;
            sheet_row *row = sheet_add_row(&table, "", labels ? phrase("%s, %s", name, labels->rows[r].label) : name);
            for (size_t c = 0; c < table.column_count; c++)
                row->values[c] = results_probe(runs[r], name, table.columns[c].name);
        }
        free(names.words);
    }
    write_sheet(report, &table);
}
