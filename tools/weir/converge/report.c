/* The tables and figures of a study of convergence. */
#include "converge/convergence.h"
#include "shared/command/memory.h"
#include "shared/command/quote.h"
#include "shared/report/page.h"

#include <math.h>
#include <string.h>

enum { SPACING, SUPPORT, SECONDS, PEAK, ERROR, ORDER, COLUMNS, PAGE_BYTES = 20000000 };
static const char *const headings[COLUMNS] = {"spacing", "support", "seconds", "peak", "error", "order"};

static const char *number(const char *format, double value, const char *unknown)
{
    return isfinite(value) ? phrase(format, value) : unknown;
}

/* For people. NULL where the quantity has no such column. */
static const char *cell_of(const quantity *about, const finding *found, int column)
{
    static const char *const formats[COLUMNS] = {"%.5g", "%.3g", "%.3f", "%.5g", "%.2e", "%.2f"};
    const double values[COLUMNS] = {found->spacing, found->support, found->seconds,
                                    found->peak,    found->error,   found->order};
    return column == PEAK && !about->has_peak ? NULL : number(formats[column], values[column], "-");
}

static const char *caption_of(const quantity *about)
{
    return phrase("The error is %s, in %s.", about->meaning, about->unit);
}

static void print_table(const study *design, const quantity *about)
{
    int width = (int)strlen("variant");
    for (size_t k = 0; k < design->variants.count; k++)
        width = (int)fmax(width, (double)strlen(design->variants.jobs[k].name));
    printf("%s: %s\n%-*s", about->name, caption_of(about), width, "variant");
    for (int column = 0; column < COLUMNS; column++)
        if (cell_of(about, about->findings, column))
            printf(" %10s", headings[column]);
    for (size_t k = 0; k < design->variants.count * design->levels; k++) {
        if (isnan(about->findings[k].spacing))
            continue;
        printf("\n%-*s", width, design->variants.jobs[k / design->levels].name);
        for (int column = 0; column < COLUMNS; column++)
            if (cell_of(about, &about->findings[k], column))
                printf(" %10s", cell_of(about, &about->findings[k], column));
    }
    puts("\n");
}

static bool write_csv(const study *design, quantity_list quantities, const output_folder *folder)
{
    output_file output = folder_create(folder, "convergence.csv");
    if (!output.stream)
        return false;
    fputs("variant,spacing,quantity,error,order,seconds,support,peak\n", output.stream);
    for (const quantity *about = quantities.items; about < quantities.items + quantities.count; about++)
        for (size_t k = 0; k < design->variants.count * design->levels; k++) {
            const finding *found = &about->findings[k];
            if (isnan(found->spacing))
                continue;
            fprintf(output.stream, "%s,%.12g,", design->variants.jobs[k / design->levels].name, found->spacing);
            quote_csv(output.stream, about->name);
            const double values[] = {found->error, found->order, found->seconds, found->support, found->peak};
            for (size_t c = 0; c < LENGTH(values); c++)
                fprintf(output.stream, ",%s", number("%.6g", values[c], ""));
            fputc('\n', output.stream);
        }
    return folder_finish(folder, output);
}

static void write_table(const study *design, const quantity *about, FILE *file)
{
    fputs("<div class=\"scroll\"><table class=\"numbers\"><thead><tr><th>variant</th>", file);
    for (int column = 0; column < COLUMNS; column++)
        if (cell_of(about, about->findings, column))
            fprintf(file, "<th>%s</th>", headings[column]);
    fputs("</tr></thead><tbody>\n", file);
    for (size_t k = 0; k < design->variants.count * design->levels; k++) {
        if (isnan(about->findings[k].spacing))
            continue;
        fputs("<tr><th>", file);
        write_row_label(file, k / design->levels, design->variants.jobs[k / design->levels].label);
        fputs("</th>", file);
        for (int column = 0; column < COLUMNS; column++)
            if (cell_of(about, &about->findings[k], column))
                fprintf(file, "<td>%s</td>", cell_of(about, &about->findings[k], column));
        fputs("</tr>\n", file);
    }
    fputs("</tbody></table></div>\n", file);
}

/* Against the spacing, two lines from the first variant's first point show the slopes of first and second order. */
static void write_figure(page *report, const study *design, const quantity *about, const char *stem, int against)
{
    size_t count = design->variants.count;
    figure_curve *curves = new_array(count + 2, sizeof *curves);
    for (size_t k = 0; k < design->variants.count * design->levels; k++) {
        const finding *found = &about->findings[k];
        figure_curve *drawn = &curves[k / design->levels];
        *drawn =
            (figure_curve){design->variants.jobs[k / design->levels].label, drawn->line, (int)(k / design->levels)};
        if (found->error > 0 && found->seconds > 0)
            curve_add(&drawn->line, against == SPACING ? found->spacing : found->seconds, found->error);
    }
    const curve *first = &curves->line;
    for (int order = 1; against == SPACING && first->count > 1 && order <= 2; order++) {
        sample from = first->samples[0], to = first->samples[first->count - 1];
        curves[count] = (figure_curve){phrase("order %d", order), {0}, -order};
        curve_add(&curves[count].line, from.time, from.value);
        curve_add(&curves[count++].line, to.time, from.value * pow(to.time / from.time, order));
    }
    figure shown = {phrase("%s-%s", stem, headings[against]), phrase("%s against %s", about->name, headings[against]),
                    phrase("error (%s)", about->unit)};
    page_figure(report, shown,
                figure_logarithmic(report->folder, shown, against == SPACING ? "spacing (m)" : "seconds of stepping",
                                   curves, count));
    for (size_t k = 0; k < count; k++)
        free(curves[k].line.samples);
    free(curves);
}

static void write_sections(page *report, const study *design, quantity_list quantities)
{
    for (size_t k = 0; k < quantities.count; k++) {
        const quantity *about = &quantities.items[k];
        const char *stem = phrase("figures/%zu-%s", k + 1, lasting(quote_file_name(about->name)));
        page_section(report, about->name, caption_of(about));
        write_table(design, about, report->output.stream);
        write_figure(report, design, about, stem, SPACING);
        write_figure(report, design, about, stem, SECONDS);
    }
}

bool convergence_report(const job_plan *plan, const job_result *results, const output_folder *folder,
                        const void *options)
{
    const study *design = options;
    quantity_list quantities = quantities_judge(plan, results, design->levels);
    for (size_t k = 0; k < quantities.count; k++)
        print_table(design, &quantities.items[k]);
    fflush(stdout);
    const char *summary = phrase(
        "Errors at %zu spacings. An order of 2 means that half the spacing gives a quarter of "
        "the error.%s",
        design->levels, design->sharing > 1 ? " Runs shared the machine, so their seconds are not their best." : "");
    page report;
    bool begun = write_csv(design, quantities, folder) &&
                 page_begin(&report, folder,
                            (page_head){"report.html", plan_title(plan), summary, plan->jobs->config, PAGE_BYTES});
    for (size_t k = 0; begun && k < plan->count; k++)
        if (results[k].error.status != WEIR_OK) {
            const char *failure = phrase("%s failed: %s", plan->jobs[k].label, results[k].error.message);
            command_say(WEIR_WARNING, "%s", failure);
            page_note(&report, failure);
        }
    if (begun)
        write_sections(&report, design, quantities);
    quantities_free(&quantities);
    return begun && page_end(&report) && folder->error->status == WEIR_OK;
}
