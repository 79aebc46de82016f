/* The report of a single run, and the statistics in its summary. */
#include "report/scenes.h"
#include "shared/report/results.h"

#include <string.h>

static double reading(const char *folder, const char *column, const char *key)
{
    run_results run;
    assert_true(results_open(scratch_path(folder), &run, &(weir_error){0}));
    double value = results_probe(&run, column, key);
    results_close(&run);
    return value;
}

/* The first mode of a tank 0.4 m long and 0.2 m deep, from its potential. Its amplitude at the walls is 0.02 m. */
static void test_a_gauge_reads_a_standing_wave(void **state)
{
    (void)state;
    double number = M_PI / 0.4, frequency = sqrt(9.81 * number * tanh(number * 0.2));
    write_scratch("wave.ini",
                  formatted("[simulation]\ndimension = 2\nspacing = 0.02\nduration = 3.2\n[tank]\nmin = 0 0\n"
                            "max = 0.4 0.3\n[water.pool]\nmin = 0 0\nmax = 0.4 0.2\nvelocity = "
                            "-%1$g*sin(%2$g*x)*cosh(%2$g*y), %1$g*cos(%2$g*x)*sinh(%2$g*y)\n"
                            "[probe.gauge]\ntype = height\nat = 0.02 0\n[output]\ninterval = 0\n",
                            0.02 * frequency / sinh(number * 0.2), number));
    assert_contains(assert_succeeds("weir run wave.ini -o wave"), "probe gauge: 3 waves");
    assert_near(reading("wave", "gauge", "wave_period") * frequency / (2 * M_PI), 1, 0.02);
    assert_near(reading("wave", "gauge", "wave_height"), 0.04, 0.02 / 4);
    assert_near(reading("wave", "gauge", "mean"), 0.2, 0.02 / 4);
    assert_contains(scratch_text("wave/report.html"), "<tr><th>gauge</th><td>3<");

    /* [report] may change on a finished run, and back. */
    assert_succeeds("cp wave/series.csv . && weir run wave.ini -o wave --resume --set report.start=1 "
                    "--set report.title=Later && cmp series.csv wave/series.csv");
    assert_near(reading("wave", "gauge", "waves"), 2, 0);
    assert_contains(scratch_text("wave/report.html"), "<h1>Later</h1>");
    assert_succeeds("weir run wave.ini -o wave --resume");
    assert_near(reading("wave", "gauge", "waves"), 3, 0);
    assert_null(strstr(scratch_text("wave/report.html"), "Later"));
}

static void test_a_run_that_ends_early_has_a_report(void **state)
{
    (void)state;
    write_scratch("dam.ini", DAM_2D);
    assert_int_equal(run_command("weir run dam.ini -o burst --set simulation.time_step=0.03").status, 1);
    assert_contains(scratch_text("burst/report.html"), "blew up");
    command_result stopped = run_command(
        "weir run dam.ini -o stopped --set simulation.duration=1e3 --set output.interval=0 & "
        "for try in $(seq 6000); do test -e stopped/checkpoint && break; sleep 0.01; done; kill $!; wait $!");
    assert_int_equal(stopped.status, 130);
    assert_contains(scratch_text("stopped/report.html"), "Stopped at t =");
}

static void test_a_report_costs_no_run_and_no_file(void **state)
{
    (void)state;
    write_scratch("dam.ini", DAM_2D);
    assert_succeeds("mkdir own && echo mine >own/report.html && weir run dam.ini -o own && "
                    "test -s own/run-report.html && echo mine >own/run-report.html.part && rm own/.weir-probes");
    command_result blocked = run_command("weir run dam.ini -o own --force");
    assert_int_equal(blocked.status, 0);
    assert_contains(blocked.errors, "weir report own");
    assert_string_equal(scratch_text("own/report.html"), "mine\n");

    /* Both commands have the same folder by default. */
    assert_succeeds("PATH=$(dirname \"$(command -v weir)\") && weir run dam.ini && weir compare dam.ini && "
                    "weir run dam.ini --force");
    assert_contains(scratch_text("results/dam/report.html"), "1 variant");
    assert_contains(scratch_text("results/dam/run-report.html"), "Finished at t =");
    assert_refused(run_command("weir report results"), "config.ini");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_gauge_reads_a_standing_wave),
                                       cmocka_unit_test(test_a_run_that_ends_early_has_a_report),
                                       cmocka_unit_test(test_a_report_costs_no_run_and_no_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
