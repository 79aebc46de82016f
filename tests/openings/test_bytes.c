/* Births and removals leave the same results after a resume, on any threads, and on other ranks. */
#include "mpi/launch.h"
#include "openings/scenes.h"
#include "output/resumes.h"

#define SHORT "simulation.duration=0.2; output.interval=0.1; output.series_interval=0.05"

static void a_resumed_run_has_the_same_bytes(void **state)
{
    (void)state;
    weir_summary whole = check_resumes(CHANNEL, SHORT "; water.all.velocity=0 0");
    assert_true(whole.entered > 0 && whole.left > 0);
    check_resumes(CHANNEL, SHORT "; pipeline.solver=dfsph; water.all.velocity=0 0");
    check_resumes(RIVER, SHORT "; pipeline.boundary=mirror; inlet.in.level=0.2 + 0.3*t; outlet.out.start=0.07");
    check_resumes(HOSE, SHORT "; inlet.hose.velocity=1 + t, 0; inlet.hose.stop=0.12");
}

#define RUN_FLUME                                                                                                      \
    "weir run flume.ini --set simulation.duration=0.15 --set output.interval=0.15 --set output.series_interval=0.05"

static void assert_same_counts(const char *first, const char *second)
{
    assert_true(summary_number(first, "left") > 0);
    FOR_EACH (key, LIST_OF("entered", "left", "present", "removed"))
        assert_near(summary_number(second, key), summary_number(first, key), 0);
}

static int run_the_flume(void **state)
{
    (void)state;
    write_scratch("flume.ini", FLUME "[water.pool]\nmin = 0.2 0 0.05\nmax = 0.3 0.075 0.15\n");
    return run_command(RUN_FLUME " --threads 1 -o one").status;
}

static void so_has_one_on_three_threads(void **state)
{
    (void)state;
    assert_succeeds(RUN_FLUME " --threads 3 -o three");
    assert_same_results("one", "three");
}

static void so_have_three_ranks_and_one_that_resumes_them(void **state)
{
    (void)state;
    if (!can_launch())
        skip();
    assert_succeeds(MPIRUN " -n 3 " RUN_FLUME " --threads 1 --set simulation.duration=0.1 -o ranks");
    assert_succeeds(RUN_FLUME " --threads 1 --resume -o ranks");
    assert_same_counts("one", "ranks");
}

/* A drop falls the 0.25 m to the soil in 0.226 s. */
static void an_outsiders_effect_adds_and_removes_water(void **state)
{
    (void)state;
    write_scratch(
        "rain.ini",
        PLANE(
            0.01) "[tank]\nmin = 0 0\nmax = 1 0.4\n"
                  "[effect.shower]\ntype = rain\nfrom = 0.1 0.35\nto = 0.9 0.35\nrate = 100\nmin = 0 0\nmax = 1 0.1\n");
    assert_succeeds("weir run rain.ini --plugins '" RAIN_FOLDER "' --set simulation.duration=0.505 -o rain");
    assert_near(summary_number("rain", "entered"), 50, 0);
    assert_near(summary_number("rain", "present"), 22.6, 1);
    assert_near(summary_number("rain", "left"), 50 - summary_number("rain", "present"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_resumed_run_has_the_same_bytes),
                                       cmocka_unit_test(so_has_one_on_three_threads),
                                       cmocka_unit_test(so_have_three_ranks_and_one_that_resumes_them),
                                       cmocka_unit_test(an_outsiders_effect_adds_and_removes_water)};
    return cmocka_run_group_tests(tests, run_the_flume, NULL);
}
