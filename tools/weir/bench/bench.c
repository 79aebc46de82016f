/* weir bench: chooses cases, times them one after another, and prints their tables. */
#include "bench/bench.h"

#include "shared/command/memory.h"

#include <fnmatch.h>
#include <math.h>
#include <string.h>

typedef struct bench_plan {
    const command_line *line;
    bool quick;
    yardstick unit;
    bool *chosen;          /* by case */
    weir_config **configs; /* of the chosen ones */
    size_t count;
} bench_plan;

static bool read_yardstick(const char *text, yardstick *unit, weir_error *error)
{
    if (!text)
        return true;
    char *end;
    unit->light = 1e6 * strtod(text, &end);
    if (*end == ',')
        unit->engineering = 1e6 * strtod(end + 1, &end);
    return (!*end && unit->light > 0 && unit->engineering > 0 && isfinite(unit->light + unit->engineering)) ||
           command_fail(error, WEIR_BAD_INPUT,
                        "--yardstick takes two speeds in million a second, such as 8.7,2.7, not \"%s\"", text);
}

static void choose(bench_plan *plan, const char *pattern, weir_error *error)
{
    const char **names = new_array(benchmark_count, sizeof *names);
    bool found = false;
    for (size_t k = 0; k < benchmark_count; k++) {
        names[k] = benchmarks[k].name;
        if (fnmatch(pattern, names[k], 0) == 0) {
            found = plan->chosen[k] = true;
            if (benchmarks[k].base)
                choose(plan, benchmarks[k].base, error);
        }
    }
    if (!found)
        command_fail(error, WEIR_BAD_INPUT, "there is no case \"%s\"; did you mean %s?\nSee `weir bench --list`.",
                     pattern, weir_nearest_name(pattern, names, benchmark_count));
    free(names);
}

static bool choose_cases(bench_plan *plan, weir_error *error)
{
    word_list patterns = plan->line->arguments;
    for (size_t k = 0; k < benchmark_count && !patterns.count; k++)
        plan->chosen[k] = benchmarks[k].device && strcmp(benchmarks[k].device, plan->line->device) == 0;
    for (size_t k = 0; k < patterns.count; k++)
        choose(plan, patterns.words[k], error);
    return error->status == WEIR_OK;
}

static void list_cases(const bench_plan *plan)
{
    for (size_t k = 0; k < benchmark_count; k++)
        if (plan->chosen[k] || !plan->line->arguments.count)
            printf("%-23s %-8s %s\n", benchmarks[k].name, benchmarks[k].device ?: "by name", benchmarks[k].summary);
}

/* A mistake in --set shows before minutes are spent. */
static bool prepare_cases(bench_plan *plan, const weir_catalog *catalog, weir_error *error)
{
    for (size_t k = 0; k < benchmark_count; k++) {
        if (!plan->chosen[k])
            continue;
        plan->configs[k] = benchmark_config(&benchmarks[k], plan->quick, plan->line, error);
        if (!plan->configs[k] || !weir_config_check(plan->configs[k], catalog, error))
            return false;
        plan->count++;
    }
    return true;
}

/* Whatever makes these figures differ from those of the cases as they are listed. */
static const char *conditions(const bench_plan *plan, const char *hardware)
{
    const char *text = phrase("weir %s%s%s%s", weir_version(), *hardware ? " on " : "", hardware,
                              plan->quick ? ", small versions (--quick)" : "");
    for (size_t k = 0; k < plan->line->sets.count; k++)
        text = phrase("%s, %s", text, plan->line->sets.words[k]);
    return text;
}

/* The rows of one kind start at `first`. Returns the row after them. */
static size_t print_kind(const bench_plan *plan, const sheet *table, size_t first, benchmark_kind kind,
                         const char *title)
{
    const char *notes = "";
    size_t end = first;
    bool missed = false;
    for (const benchmark *which = benchmarks; which < benchmarks + benchmark_count; which++) {
        if (!plan->chosen[which - benchmarks] || which->kind != kind)
            continue;
        if (which->base)
            notes = phrase("%sThe base of %s is %s.\n", notes, which->name, which->base);
        missed |= figures_missed(&table->rows[end++]);
    }
    if (missed)
        notes = phrase(
            "%sA solver with no time to reach the stated error does not reach it: its row is its best run.\n", notes);
    if (end > first) {
        printf("\n%s\n\n", title);
        figures_print(table, first, end - first, kind, plan->line->device);
        printf("%s%s", *notes ? "\n" : "", notes);
    }
    return end;
}

static void print_tables(const bench_plan *plan, const sheet *table, const char *hardware)
{
    printf("%s\n", conditions(plan, hardware));
    size_t row = print_kind(plan, table, 0, WHOLE_FLOW, "Whole flows");
    row = print_kind(plan, table, row, TO_ERROR, "Time to a stated error");
    row = print_kind(plan, table, row, ONE_PART, "Parts and stretches of a run");
    print_kind(plan, table, row, SET_UP, "Set-up");
    fflush(stdout);
}

/* A case that fails costs its row. Only bad input to the first, such as a missing device, stops everything. */
static bool time_cases(const bench_plan *plan, const weir_catalog *catalog, sheet *table, weir_error *error)
{
    const char *hardware = "";
    for (size_t k = 0; k < benchmark_count; k++) {
        const benchmark *which = &benchmarks[k];
        if (!plan->chosen[k])
            continue;
        command_say(WEIR_NOTE, "[%zu/%zu] %s", table->row_count + 1, plan->count, which->name);
        timing taken = which->kind == TO_ERROR
                           ? time_to_error(which, plan->configs[k], catalog, plan->line, plan->quick)
                           : time_benchmark(which, plan->configs[k], catalog, plan->line);
        if (taken.error.status == WEIR_BAD_INPUT && !table->row_count)
            return command_fail(error, WEIR_BAD_INPUT, "%s: %s", which->name, taken.error.message);
        if (taken.error.status == WEIR_OK && which->kind & (WHOLE_FLOW | ONE_PART))
            command_say(WEIR_NOTE, "      %.3g million particle-steps a second", timing_throughput(&taken) / 1e6);
        if (*taken.hardware)
            hardware = phrase("%s", taken.hardware);
        figures_add(table, which, phrase("%s; %s", which->summary, conditions(plan, hardware)), &taken, plan->unit);
    }
    print_tables(plan, table, hardware);
    return true;
}

static void run_plan(bench_plan *plan, weir_error *error)
{
    const command_line *line = plan->line;
    weir_catalog *catalog = command_catalog(line, error);
    output_folder folder = {line->output, ".weir-bench", error};
    sheet table = figures_start();
    if (catalog && prepare_cases(plan, catalog, error) &&
        (!folder.path || folder_is_free(&folder, line->force, (const char *[]){"bench.csv", NULL})) &&
        time_cases(plan, catalog, &table, error) && folder.path && folder_claim(&folder) &&
        sheet_write_csv(&table, &folder, "bench.csv"))
        command_say(WEIR_NOTE, "wrote %s/bench.csv", folder.path);
    for (const sheet_row *row = table.rows; row && row < table.rows + table.row_count; row++)
        if (row->failure)
            command_fail(error, WEIR_FAILED, "the case %s failed: %s", row->folder, row->failure);
    sheet_free(&table);
    weir_catalog_close(catalog);
}

int command_bench(int argc, char **argv)
{
    command_line line;
    bench_plan plan = {.line = &line, .unit = {NAN, NAN}};
    bool list = false;
    const char *speeds = NULL;
    const command_option own[] = {
        {"list", NULL, "list the cases, each with the device that runs it by default", .flag = &list},
        {"quick", NULL, "run small versions, in seconds; their speeds mean little", .flag = &plan.quick},
        {"yardstick", "Y2,Y3", "add figures in units of these speeds, in million a second", .text = &speeds},
        {0}};
    command_syntax syntax = {"[BENCHMARK...]",
                             "Times the named cases, or the device's default set, which takes a few minutes.\n"
                             "Prints throughput, time to a stated error, stages and memory; -o writes bench.csv.",
                             0,
                             SIZE_MAX,
                             TAKES_ALL & ~TAKES_RESUME,
                             own};
    command_parse(argc, argv, &syntax, &line);

    weir_error error = {0};
    plan.chosen = new_array(benchmark_count, sizeof *plan.chosen);
    plan.configs = new_array(benchmark_count, sizeof(weir_config *));
    if (read_yardstick(speeds, &plan.unit, &error) && choose_cases(&plan, &error)) {
        if (list)
            list_cases(&plan);
        else
            run_plan(&plan, &error);
    }
    for (size_t k = 0; k < benchmark_count; k++)
        weir_config_free(plan.configs[k]);
    free(plan.configs);
    free(plan.chosen);
    return command_status(&error);
}
