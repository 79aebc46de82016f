/* The scorecard as a page, with its figures. */
#include "score/metrics.h"
#include "score/tables.h"
#include "shared/command/memory.h"
#include "shared/command/quote.h"
#include "shared/report/page.h"
#include "shared/report/picture.h"

enum { PAGE_BYTES = 30 << 20, PICTURE_PARTICLES = 24000 };

static void write_findings(page *report, const scorecard *card)
{
    if (!card->finding_count)
        return;
    page_section(report, "Findings", NULL);
    FILE *file = report->output.stream;
    fputs("<div class=\"scroll\"><table class=\"settings\"><tbody>\n", file);
    for (size_t k = 0; k < card->finding_count; k++) {
        const finding *found = &card->findings[k];
        fputs("<tr><th>", file);
        if (k == 0 || found[-1].wall != found->wall)
            write_row_label(file, found->wall, card->suite->walls[found->wall].label);
        fputs(found->weight == FAULT ? "</th><td class=\"failed\">" : "</th><td>", file);
        quote_html(file, found->text);
        fputs("<small>", file);
        quote_html(file, found->remedy ? found->remedy : "");
        fputs("</small></td></tr>\n", file);
    }
    fputs("</tbody></table></div>\n", file);
}

/* Every wall's particles at one time of a trial, side by side. */
static void show_particles(page *report, const scorecard *card, trial_id which, double time, const char *title)
{
    size_t walls = card->suite->wall_count, count = 0;
    const run_results **runs = new_array(walls, sizeof(const run_results *));
    picture_panel *panels = new_array(walls, sizeof *panels);
    for (size_t wall = 0; wall < walls; wall++) {
        const run_results *run = card_run(card, wall, which, 0);
        if (run && run->fluid.count) {
            panels[count] =
                (picture_panel){run, frame_nearest(&run->fluid, time), .title = card->suite->walls[wall].label};
            runs[count++] = run;
        }
    }
    survey found = count ? survey_runs(runs, count) : (survey){0};
    const field_scale *scale = survey_scale(&found, "pressure");
    if (count && scale) {
        for (size_t k = 0; k < count; k++)
            panels[k].view = found.views[k];
        const char *name = phrase("figures/%s-particles", trials[which].name);
        picture about = {name, phrase("%s.svg", name), *scale, .width = 900,
                         .most_particles = PICTURE_PARTICLES / count};
        page_figure(report, (figure){name, title, NULL}, picture_draw(report->folder, &about, panels, count));
    }
    survey_free(&found);
    free(panels);
    free(runs);
}

/* Still water's pressure error or, for any other trial, the energy. */
static void show_curves(page *report, const scorecard *card, trial_id which, size_t solver, figure about)
{
    figure_curve *curves = new_array(card->suite->wall_count, sizeof *curves);
    size_t count = 0;
    for (size_t wall = 0; wall < card->suite->wall_count; wall++) {
        const run_results *run = card_run(card, wall, which, solver);
        if (run)
            curves[count++] =
                (figure_curve){card->suite->walls[wall].label,
                               which <= TRIAL_BLOCK ? still_errors(run, which, true) : results_energy(run), (int)wall};
    }
    if (count)
        page_figure(report, about, figure_curves(report->folder, about, curves, count));
    while (count)
        free(curves[--count].line.samples);
    free(curves);
}

/* The floor is grey. Errors that are as good as none are drawn at that limit. */
static void show_convergence(page *report, const scorecard *card, trial_id which)
{
    size_t walls = card->suite->wall_count, most = 0;
    figure_curve *curves = new_array(walls + 1, sizeof *curves);
    for (size_t wall = 0; wall <= walls; wall++) {
        curves[wall] = (figure_curve){card->suite->walls[wall].label, {0}, wall < walls ? (int)wall : REFERENCE_ROW};
        for (level fineness = COARSE; fineness < LEVELS; fineness++) {
            double error = card->walls[wall].marks[which][fineness].mean;
            if (isfinite(error))
                curve_add(&curves[wall].line, trial_particles(which, fineness, card->suite->resolution),
                          100 * fmax(fabs(error), NEGLIGIBLE));
        }
        most = MAX(most, curves[wall].line.count);
    }
    figure about = {phrase("figures/%s-convergence", trials[which].name), trials[which].name, "error (%)"};
    if (most > 1)
        page_figure(report, about, figure_logarithmic(report->folder, about, "particles across", curves, walls + 1));
    for (size_t wall = 0; wall <= walls; wall++)
        free(curves[wall].line.samples);
    free(curves);
}

/* A row for each wall, so that the script picks its point by number. Returns whether any has both figures. */
static bool write_cost_data(const output_folder *folder, const scorecard *card, const char *name, trial_id timed)
{
    size_t known = 0;
    GString *text = g_string_new("variant,cost,error,spread\n");
    for (size_t wall = 0; wall < card->suite->wall_count; wall++) {
        const wall_marks *own = &card->walls[wall];
        double cost = timed == TRIAL_COST_2D ? own->seconds : 1e9 * own->marks[timed][FINE].mean;
        g_string_append_printf(text, "%s,%g,%g,%g\n", card->suite->walls[wall].folder, cost, 100 * own->overall.mean,
                               100 * fmax(0, own->overall.spread));
        known += cost > 0 && own->overall.mean > 0;
    }
    const char *rows = lasting(g_string_free(text, false));
    output_file data = known ? folder_create(folder, phrase("%s.csv", name)) : (output_file){0};
    if (data.stream)
        fputs(rows, data.stream);
    return data.stream && folder_finish(folder, data);
}

static void show_cost(page *report, const scorecard *card, trial_id timed, const char *title, const char *axis)
{
    static const int shapes[] = {7, 5, 9, 13, 11}; /* gnuplot's filled ones */
    const char *stem = phrase("error-%s", trials[timed].name);
    figure about = {phrase("figures/%s", stem), title, NULL};
    if (!write_cost_data(report->folder, card, about.name, timed))
        return;
    output_file script = script_begin(report->folder, about.name, svg_terminal(680, 400), phrase("%s.svg", stem));
    if (!script.stream)
        return;
    double least = fmax(NEGLIGIBLE, card->walls[card->suite->wall_count].overall.mean), most = least;
    for (size_t wall = 0; wall < card->suite->wall_count; wall++)
        most = fmax(most, card->walls[wall].overall.mean);
    fprintf(
        script.stream,
        "set title '%s' font ',16'\nset border 3 linecolor '#8793a1'\nset tics nomirror out scale 0.5 font ',11'\n"
        "set grid linetype 1 linecolor '#e4e8ed'\nset xrange [0:*]\nset offsets 0, graph 0.05, 0, 0\n"
        "set logscale y\nset yrange [%g:%g]\nset ytics (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 50, 100)\n"
        "set xlabel '%s'\nset ylabel 'overall error (%%)'\nset key outside right top Left reverse samplen 1\n"
        "plot %g dashtype 2 linecolor '#66727f' title 'floor'",
        title, 100 * least / 1.3, 100 * most * 1.3, axis, 100 * least);
    for (size_t wall = 0; wall < card->suite->wall_count; wall++) {
        fprintf(script.stream,
                ", \\\n    '%s.csv' skip 1 every ::%zu::%zu using 2:3 with points pointtype %d pointsize 1 "
                "linecolor '#%06x' title ",
                stem, wall, wall, shapes[wall % LENGTH(shapes)], row_colour(wall));
        quote_gnuplot(script.stream, card->suite->walls[wall].label);
    }
    fputc('\n', script.stream);
    page_figure(report, about, script_run(report->folder, script));
}

static void show_figures(page *report, const scorecard *card, card_part part)
{
    static const char ERROR[] = "RMS pressure error / rho g H", ENERGY[] = "energy / initial";
    for (trial_id which = 0; which < GRADED_TRIALS; which++)
        if (trial_part(which) == part)
            show_convergence(report, card, which);
    if (part == PART_RANKING) {
        show_cost(report, card, TRIAL_COST_2D, "Error against cost in 2D", "processor time of the dam break (s)");
        show_cost(report, card, TRIAL_COST_3D, "Error against cost in 3D", "a step of one particle (ns)");
    } else if (part == PART_STILL) {
        show_curves(report, card, TRIAL_WEDGE, 0, (figure){"figures/wedge-error", "Still water over a wedge", ERROR});
        show_curves(report, card, TRIAL_BOWL, 0, (figure){"figures/bowl-error", "Still water in a bowl", ERROR});
        show_particles(report, card, TRIAL_WEDGE, 4, "The wedge after 4 s");
        show_particles(report, card, TRIAL_BOWL, 4, "The bowl after 4 s");
    } else if (part == PART_IMPACT) {
        show_particles(report, card, TRIAL_IMPACT, 0.1, "The impact after 0.1 s");
    } else if (part == PART_SOLVERS) {
        for (size_t k = 0; k < card->suite->solver_count; k++) {
            const char *solver = card->suite->solvers[k];
            show_curves(report, card, TRIAL_SOLVER_DAM, k,
                        (figure){phrase("figures/energy-%s", lasting(quote_file_name(solver))),
                                 phrase("A dam break with %s", solver), ENERGY});
        }
    }
}

static void write_part(page *report, const scorecard *card, card_part part)
{
    sheet table = card_part_sheet(card, part);
    if (table.row_count) {
        page_section(report, part_titles[part], NULL);
        sheet_write_html(&table, report->output.stream);
        for (trial_id which = 0; which < GRADED_TRIALS; which++) {
            const char *verdict = trial_part(which) == part ? card_verdict(card, which) : NULL;
            if (verdict)
                page_note(report, phrase("%s: %s", trials[which].name, verdict));
        }
        show_figures(report, card, part);
    }
    sheet_free(&table);
}

bool card_write_page(const scorecard *card, const output_folder *folder)
{
    const trial_suite *suite = card->suite;
    const char *summary = phrase("The standard wall trials, with still water %d particles deep. The row floor is the "
                                 "same flow with no wall.",
                                 suite->resolution);
    if (suite->seeds > 1)
        summary = phrase("%s Under a chaotic mark stands its standard deviation over %d seeds.", summary, suite->seeds);
    for (size_t k = 0; k < suite->plan.line->sets.count; k++)
        summary = phrase("%s %s", summary, suite->plan.line->sets.words[k]);
    page report;
    if (!page_begin(&report, folder, (page_head){"report.html", "Scorecard", summary, NULL, PAGE_BYTES}))
        return false;
    write_part(&report, card, PART_RANKING);
    write_findings(&report, card);
    for (card_part part = PART_RANKING + 1; part < PART_COUNT; part++)
        write_part(&report, card, part);
    return page_end(&report) && folder->error->status == WEIR_OK;
}
