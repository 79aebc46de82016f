/* What weir check foresees, against what a run does. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

static int write_case(void **state)
{
    (void)state;
    write_scratch("pool.ini", "[simulation]\ndimension = 2\nspacing = 0.01\nduration = 0.01\n"
                              "[tank]\nmin = 0 0\nmax = 0.4 0.3\n[water.pool]\nmin = 0 0\nmax = 0.4 0.2\n");
    return 0;
}

static double number_after(const char *text, const char *words)
{
    assert_contains(text, words);
    return strtod(strstr(text, words) + strlen(words), NULL);
}

static void steps_frames_and_bytes_are_those_of_the_run(void **state)
{
    (void)state;
    static const char *const settings[] = {"output.interval=1e-4", "output.series_interval=5e-5", "output.interval=0",
                                           "output.interval=1e-9 --set simulation.time_step=2e-4",
                                           "output.interval=1e-9 --set simulation.steps=20"};
    for (size_t k = 0; k < sizeof settings / sizeof *settings; k++) {
        const char *plan = run_command("weir check pool.ini --set %s", settings[k]).output;
        double steps =
            number_after(run_command("weir run pool.ini -o out --force --set %s", settings[k]).output, " after ");
        double frames = number_after(run_command("ls out/frames | grep -c fluid").output, "");
        double bytes = number_after(run_command("cat out/frames/* out/series.csv | wc -c").output, "");
        assert_near(number_after(plan, "about "), steps, 0.1 * steps);
        assert_near(number_after(plan, " MB for "), frames, 0);
        assert_near(1e6 * number_after(plan, "disk needed"), bytes, 0.1 * bytes);
    }
}

static void a_run_that_cannot_fit_is_refused_and_replaces_nothing(void **state)
{
    (void)state;
    assert_int_equal(run_command("weir run pool.ini -o kept").status, 0);
    static const char *const commands[] = {"check -o new/deep", "run -o kept --force", "compare -o new"};
    for (int k = 0; k < 6; k++) {
        command_result result = run_command("timeout 60 weir %s pool.ini --set output.%sinterval=1e-18",
                                            commands[k / 2], k % 2 ? "series_" : "");
        assert_int_equal(result.status, 2);
        assert_contains(result.errors, " GB");
    }
    assert_int_equal(run_command("test -e kept/summary.json && test ! -e new").status, 0);
}

static void a_run_into_which_no_water_came_says_so(void **state)
{
    (void)state;
    const char *dry = "weir run pool.ini -o dry --force --set water.pool.enabled=off --set inlet.in.face=+x";
    assert_contains(run_command("%s --set 'inlet.in.velocity=1 0'", dry).errors, "no water came in");
    assert_null(strstr(run_command("%s --set 'inlet.in.velocity=-1 0'", dry).errors, "no water came in"));
}

static void a_slurm_step_need_not_be_an_mpi_job(void **state)
{
    (void)state;
    command_result result =
        run_command("export SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=2; weir plugins && weir run pool.ini -o alone");
    assert_int_equal(result.status, 0);
    assert_contains(result.output, "wcsph");
    assert_non_null(read_whole(scratch_path("alone/summary.json"), NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_frames_and_bytes_are_those_of_the_run),
                                       cmocka_unit_test(a_run_that_cannot_fit_is_refused_and_replaces_nothing),
                                       cmocka_unit_test(a_run_into_which_no_water_came_says_so),
                                       cmocka_unit_test(a_slurm_step_need_not_be_an_mpi_job)};
    return cmocka_run_group_tests(tests, write_case, NULL);
}
