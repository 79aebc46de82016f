/* weir converge: runs each variant at ever finer spacings. */
#include "converge/convergence.h"
#include "shared/command/memory.h"
#include "shared/command/ranks.h"

#include <math.h>
#include <string.h>

enum { USUAL_LEVELS = 3, MOST_LEVELS = 12 };

/* `support` may be NULL. */
static bool add_level(job_plan *plan, const job *variant, double factor, const char *support, weir_error *error)
{
    if (config_number(variant->config, "simulation.steps") > 0)
        return command_fail(error, WEIR_BAD_INPUT,
                            "%s: simulation.steps would end each spacing at another time; give a duration, and "
                            "steps = none",
                            variant->label);
    weir_config *config = config_refined(variant->config, factor, "--levels", error);
    bool good = config && (!support || weir_config_set(config, "kernel.support", support, "--support", error)) &&
                plan_add(plan, phrase("%s, spacing=%.5g", variant->label, config_number(config, "simulation.spacing")),
                         config, error);
    weir_config_free(config);
    return good;
}

static bool add_levels(job_plan *plan, study *design, double ratio, const char *support_list, weir_error *error)
{
    g_auto(GStrv) supports = g_strsplit(support_list ? support_list : "", ",", -1);
    size_t given = g_strv_length(supports);
    if (!design->levels)
        design->levels = given > 1 ? given : USUAL_LEVELS;
    if (support_list && given != design->levels)
        return command_fail(error, WEIR_BAD_INPUT, "--support %s: give one value for each of the %zu levels",
                            support_list, design->levels);
    if (design->variants.count * design->levels > MOST_JOBS)
        return command_fail(error, WEIR_BAD_INPUT, "that makes %zu runs, and the limit is %d",
                            design->variants.count * design->levels, MOST_JOBS);
    for (size_t k = 0; k < design->variants.count; k++)
        for (size_t level = 0; level < design->levels; level++)
            if (!add_level(plan, &design->variants.jobs[k], pow(ratio, -(double)level), given ? supports[level] : NULL,
                           error))
                return false;
    return true;
}

/* Too many levels are refused at once, and not after all the scenes that still fit have been built. */
static bool finest_fits(const job_plan *plan, weir_error *error)
{
    job_plan finest = *plan;
    finest.jobs += plan->count - 1;
    finest.count = 1;
    job_result result = {0};
    if (!ranks_joined() && !jobs_dispatch(&finest, job_check, 1, &result, error))
        return false;
    return result.error.status != WEIR_BAD_INPUT ||
           command_fail(error, WEIR_BAD_INPUT, "%s (in variant %s)", result.error.message, finest.jobs->label);
}

int command_converge(int argc, char **argv)
{
    word_list varied = {0};
    int levels = 0, workers = 1;
    double ratio = 2;
    const char *supports = NULL;
    const command_option own[] = {
        {"levels", "N", "run N spacings, from the case's own down (default: 3)", .integer = &levels, .lowest = 2,
         .highest = MOST_LEVELS},
        {"ratio", "R", "divide the spacing by R at each level (default: 2)", .number = &ratio, .lowest = 1.05,
         .highest = 10},
        {"support", "A,B,...", "the kernel's support at each level, in spacings", .text = &supports},
        {"vary", "KEY=A,B,...", "run each of these values; several multiply", .list = &varied},
        {"jobs", "N", "do N runs at a time (under mpirun: on each rank)", .integer = &workers, .lowest = 1,
         .highest = MOST_JOBS, .letter = 'j'},
        {0}};
    command_syntax syntax = {"CASE.ini...",
                             "Runs each variant at ever finer spacings, and judges it by [exact] and by its probes.\n"
                             "Prints the errors and their order, and writes convergence.csv and report.html.",
                             1,
                             SIZE_MAX,
                             TAKES_ALL,
                             own};
    command_line line;
    command_parse(argc, argv, &syntax, &line);
    weir_error error = {0};
    weir_catalog *catalog = command_catalog(&line, &error);
    job_plan plan = {lasting(command_folder(line.arguments.words[0], &line)), catalog, &line, 1, NULL, 0};
    study design = {plan, (size_t)levels, 1};
    if (catalog && plan_comparison(&design.variants, varied, &error) &&
        add_levels(&plan, &design, ratio, supports, &error) && finest_fits(&plan, &error)) {
        design.sharing = jobs_sharing(workers, plan.count);
        batch_run(&plan, &line, workers, "convergence.csv", convergence_report, &design, &error);
    }
    plan_free(&design.variants);
    plan_free(&plan);
    weir_catalog_close(catalog);
    return command_status(&error);
}
