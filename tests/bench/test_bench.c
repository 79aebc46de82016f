/* What weir bench runs, prints and writes. No test depends on how long anything takes. */
#include "support/support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static command_result everything;

static int run_everything(void **state)
{
    (void)state;
    everything = run_command("weir bench --quick --threads 2 --yardstick 8,2 -o all");
    return 0;
}

/* Of a column before the first that can hold a comma. NaN if the cell is empty. */
static double figure(const char *folder, const char *name, const char *column)
{
    const char *heading = read_whole(scratch_path(formatted("%s/bench.csv", folder)), NULL);
    assert_non_null(heading);
    const char *cell = strstr(heading, formatted("\n%s,", name)), *place = strstr(heading, formatted(",%s,", column));
    if (!cell || !place)
        fail_msg("no %s of %s in\n%s", column, name, heading);
    for (; heading <= place; heading++)
        if (*heading == ',')
            cell = strchr(cell, ',') + 1;
    return *cell == ',' ? NAN : strtod(cell, NULL);
}

static double of(const char *name, const char *column)
{
    return figure("all", name, column);
}

#define assert_same(value, expected) assert_near((value) / (expected), 1, 1e-4) /* the file has six digits */

static void the_default_set_is_the_one_listed_and_its_rows_add_up(void **state)
{
    (void)state;
    assert_int_equal(everything.status, 0);
    /* The iterative solvers miss their tolerance in the vortex, and say so. No other case warns. */
    assert_true(!strstr(everything.errors, "warning") ||
                strstr(everything.errors, "warning") > strstr(everything.errors, "] vortex-dfsph"));
    assert_null(strstr(strstr(everything.errors, "] light"), "warning"));
    assert_contains(everything.output, "small versions");
    int rows = 0;
    for (const char *line = run_command("weir bench --list").output; *line; line = strchr(line, '\n') + 1) {
        const char *name = formatted("%.*s", (int)strcspn(line, " "), line), *rest = line + strlen(name);
        bool usual = strncmp(rest + strspn(rest, " "), "cpu ", 4) == 0;
        assert_int_equal(strstr(everything.output, formatted("\n%s ", name)) != NULL, usual);
        if (!usual)
            continue;
        rows++;
        assert_same(of(name, "particle_steps_per_second") * of(name, "seconds"),
                    of(name, "particles") * of(name, "steps"));
        assert_near(of(name, "neighbours_share") + of(name, "boundary_share") + of(name, "smoothing_share") +
                        of(name, "solver_share"),
                    1, 1e-4);
    }
    assert_int_equal(rows, 33);
}

static void each_case_runs_what_it_names(void **state)
{
    (void)state;
    assert_near(of("light", "particles"), 8 * 12 * 12, 0);
    assert_near(of("light-large", "particles"), 8 * of("light", "particles"), 0);
    assert_near(of("light", "threads"), 2, 0);
    assert_near(of("light-one-thread", "threads"), 1, 0);
    assert_between(of("engineering", "neighbours_mean") / of("light", "neighbours_mean"), 2.5, 3.5);
    assert_true(isnan(of("light", "iterations_per_step")));
    for (const char *const *solver = (const char *[]){"dfsph", "iisph", "pcisph", NULL}; *solver; solver++) {
        assert_near(of(*solver, "end_time"), 0.1, 1e-9);
        assert_between(of(*solver, "iterations_per_step"), 2, 100);
        assert_between(of(*solver, "mean_compression"), 1e-4, 1e-3);
    }
    assert_near(of("rebuild", "rebuilds"), of("rebuild", "steps"), 0);
    assert_between(of("rebuild", "neighbours_mean"), 27, 32);
    assert_near(of("support-constant", "smoothing_share"), 0, 0);
    assert_true(of("support-count", "neighbours_mean") > of("support-constant", "neighbours_mean"));
    assert_near(of("dam-mirror", "particles"), 41 * 41, 0);
    assert_near(of("setup", "particles"), 16 * 9 * 8 - M_PI / 6 * 6 * 6 * 6, 30);
    assert_contains(everything.output, "set-up");
}

static const char *const solvers[] = {"wcsph", "consistent", "dfsph", "iisph", "pcisph", NULL};

static void whole_flows_lead_and_each_solver_has_its_own_defaults(void **state)
{
    (void)state;
    assert_true(strstr(everything.output, "\ncolumn-pcisph ") < strstr(everything.output, "\nwave-wcsph "));
    assert_true(strstr(everything.output, "\nvortex-pcisph ") < strstr(everything.output, "\nlight "));
    for (const char *const *solver = solvers; *solver; solver++) {
        const char *name = formatted("column-%s", *solver);
        assert_near(of(name, "end_time"), 0.1, 1e-9);
        assert_int_equal(isnan(of(name, "iterations_per_step")) != 0, solver < solvers + 2);
        if (solver > solvers)
            assert_same(of(name, "seconds_over_base"), of(name, "seconds") / of("column-wcsph", "seconds"));
    }
    /* The automatic supports are 2.6 and 2.2 spacings, and light's is 2. */
    assert_true(of("column-consistent", "neighbours_mean") > 1.3 * of("column-wcsph", "neighbours_mean"));
    assert_true(of("column-wcsph", "neighbours_mean") > of("light", "neighbours_mean"));
}

/* The errors of one case's runs, as it told them on the way. Returns how many there were. */
static int ladder_of(const char *errors, const char *name, double *found)
{
    int count = 0;
    const char *at = strstr(errors, formatted("] %s\n", name)), *end = strstr(at, "weir: [");
    while ((at = strstr(at + 1, "err by ")) && (!end || at < end))
        found[count++] = strtod(at + strlen("err by "), NULL) / 100;
    return count;
}

static void a_ladder_ends_at_the_first_run_within_the_stated_error(void **state)
{
    (void)state;
    command_result result = run_command("weir bench wave-consistent --threads 1 -o ladder");
    double errors[8] = {0}, stated = figure("ladder", "wave-consistent", "stated_error");
    int runs = ladder_of(result.errors, "wave-consistent", errors);
    assert_in_range(runs, 2, 5);
    assert_true(errors[runs - 2] > stated && errors[runs - 1] <= stated);
    assert_near(figure("ladder", "wave-consistent", "velocity_error") / errors[runs - 1], 1, 0.01);
    assert_same(figure("ladder", "wave-consistent", "seconds_to_error"),
                figure("ladder", "wave-consistent", "seconds"));
    assert_null(strstr(result.output, "does not reach"));
}

/* Against an answer of rest, the error is the speed itself, which falls as exp(-0.08 pi^2 t). */
static void the_error_is_a_mean_over_time_and_a_share_of_the_starting_speed(void **state)
{
    (void)state;
    assert_int_equal(run_command("weir bench vortex-consistent --quick --threads 1 --set simulation.duration=1 --set "
                                 "'exact.velocity=0, 0' -o still")
                         .status,
                     0);
    double rate = 0.08 * M_PI * M_PI;
    assert_near(figure("still", "vortex-consistent", "velocity_error"), (1 - exp(-rate)) / rate, 0.03);
}

static void a_solver_that_misses_the_stated_error_shows_its_best_run(void **state)
{
    (void)state;
    double errors[8] = {0};
    assert_int_equal(ladder_of(everything.errors, "vortex-wcsph", errors), 2);
    assert_near(of("vortex-wcsph", "velocity_error") / fmin(errors[0], errors[1]), 1, 0.01);
    assert_near(of("vortex-wcsph", "particles"), errors[0] < errors[1] ? 20 * 20 : 30 * 30, 0);
    assert_true(isnan(of("vortex-wcsph", "seconds_to_error")));
    assert_contains(everything.output, "does not reach");
}

static void the_way_to_the_splash_is_not_counted(void **state)
{
    (void)state;
    assert_near(of("light", "start_time"), 0, 0);
    assert_near(of("light-splash", "start_time"), 0.5, 0);
    assert_near(of("light-splash", "steps"), 10, 0);
    assert_between(of("light-splash", "rebuilds"), of("light", "rebuilds") + 1, 10);
}

static void ratios_are_of_the_right_figures(void **state)
{
    (void)state;
    const char *speed = "particle_steps_per_second";
    assert_same(of("light-large", "cost_over_base"), of("light", speed) / of("light-large", speed));
    assert_same(of("support-aslsph", "cost_over_base"), of("support-constant", speed) / of("support-aslsph", speed));
    assert_same(of("light", "speed_in_yardsticks"), of("light", speed) / 8e6);
    assert_same(of("engineering", "speed_in_yardsticks"), of("engineering", speed) / 2e6);
    assert_same(of("rebuild", "speed_in_yardsticks"), of("rebuild", "rebuilt_particles_per_second") / 8e6);
    assert_same(of("dfsph", "seconds_times_yardstick"), of("dfsph", "seconds") * 8e6);
}

static double bytes(const char *name, const char *column)
{
    return figure("memory", name, column) * figure("memory", name, "particles");
}

static void a_small_case_does_not_inherit_the_peak_of_a_large_one(void **state)
{
    (void)state;
    const char *command = "weir bench light dam-clamp --set simulation.steps=1 --threads 1 -o memory";
    assert_int_equal(run_command("%s", command).status, 0);
    assert_near(figure("memory", "light", "particles"), 144000, 0);
    assert_true(bytes("dam-clamp", "peak_bytes_per_particle") > 1e6);
    assert_true(bytes("light", "peak_bytes_per_particle") > bytes("dam-clamp", "peak_bytes_per_particle") + 1e7);
}

static void cases_are_chosen_by_name_or_pattern_and_bring_their_base(void **state)
{
    (void)state;
    command_result result = run_command("weir bench --quick --threads 1 'gpu-e*-large' --set simulation.spacing=0.1");
    assert_int_equal(result.status, 0);
    assert_contains(result.output, "simulation.spacing=0.1");
    assert_contains(result.output, "\ngpu-engineering ");
    assert_contains(result.output, "\ngpu-engineering-large ");
    assert_null(strstr(result.output, "light"));
    assert_null(strstr(result.output, "/ Y"));
}

static void a_case_that_fails_costs_only_its_row(void **state)
{
    (void)state;
    command_result result = run_command(
        "weir bench --quick --threads 1 light light-splash dam-clamp --set simulation.duration=0.01 -o some");
    assert_int_equal(result.status, 1);
    assert_contains(result.output, "0.5 s");
    assert_true(isnan(figure("some", "light-splash", "seconds")));
    assert_near(figure("some", "dam-clamp", "steps"), 10, 0);
}

static void bad_input_runs_nothing_and_keeps_earlier_results(void **state)
{
    (void)state;
    const char *earlier = read_whole(scratch_path("all/bench.csv"), NULL);
    const char *const mistakes[][2] = {{"enginering", "engineering"},
                                       {"--yardstick 8.7", "two speeds"},
                                       {"--yardstick 8.7,0", "two speeds"},
                                       {"--force --set kernel.suport=3", "support"},
                                       {"--force --set water.column.min=1", "water.column"},
                                       {"--force wave-wcsph --set exact.velocity=none", "[exact]"},
                                       {"light", "--force"}};
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        command_result result = run_command("weir bench --quick -o all %s", mistakes[k][0]);
        assert_int_equal(result.status, 2);
        assert_contains(result.errors, mistakes[k][1]);
        assert_string_equal(result.output, "");
        assert_string_equal(read_whole(scratch_path("all/bench.csv"), NULL), earlier);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_set_is_the_one_listed_and_its_rows_add_up),
        cmocka_unit_test(each_case_runs_what_it_names),
        cmocka_unit_test(whole_flows_lead_and_each_solver_has_its_own_defaults),
        cmocka_unit_test(a_ladder_ends_at_the_first_run_within_the_stated_error),
        cmocka_unit_test(the_error_is_a_mean_over_time_and_a_share_of_the_starting_speed),
        cmocka_unit_test(a_solver_that_misses_the_stated_error_shows_its_best_run),
        cmocka_unit_test(the_way_to_the_splash_is_not_counted),
        cmocka_unit_test(ratios_are_of_the_right_figures),
        cmocka_unit_test(a_small_case_does_not_inherit_the_peak_of_a_large_one),
        cmocka_unit_test(cases_are_chosen_by_name_or_pattern_and_bring_their_base),
        cmocka_unit_test(a_case_that_fails_costs_only_its_row),
        cmocka_unit_test(bad_input_runs_nothing_and_keeps_earlier_results)};
    return cmocka_run_group_tests(tests, run_everything, NULL);
}
