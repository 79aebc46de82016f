/* What ABI 1 promises: its plugins, configs and checkpoints run with every later build. */
#include "output/runs.h"

#define HERE SOURCE_FOLDER "/tests/compatibility"

/* Of the last row. */
static double last_value(const char *path, const char *column)
{
    const char *script = "NR == 1 { for (k = 1; k <= NF; k++) place[$k] = k } END { print $place[name] }";
    return strtod(assert_succeeds("awk -F, -v name=%s '%s' '%s'", column, script, path), NULL);
}

static void assert_ends_as_stored(const char *name, const char *folder, double margin)
{
    const char *stored = formatted(HERE "/abi-1/runs/%s/end.csv", name), *series = formatted("%s/series.csv", folder);
    FOR_EACH (column, LIST_OF("time", "particles", "kinetic_energy", "potential_energy", "front")) {
        double expected = last_value(stored, column);
        assert_true(expected > 0);
        assert_near(last_value(series, column), expected, margin * expected);
    }
}

static void check_stored(const char *name, double margin)
{
    const char *run = formatted("weir run '" HERE "/abi-1/runs/%s/config.ini' --set simulation.duration=0.1", name);
    assert_succeeds("%s -o afresh --force", run);
    assert_ends_as_stored(name, "afresh", margin);
    assert_ends(0, "at t = 0.05 s", "cp -r '" HERE "/abi-1/runs/%s' . && %s -o %s --resume", name, run, name);
    assert_ends_as_stored(name, name, margin);
}

/* Only the host has changed, so little but rounding may differ. */
static void a_stored_run_of_the_frozen_plugins(void **state)
{
    (void)state;
    check_stored("frozen", 0.002);
}

/* These may have been improved since. */
static void a_stored_run_of_the_shipped_plugins(void **state)
{
    (void)state;
    check_stored("shipped", 0.03);
}

static double front_with(const char *source, const char *settings)
{
    flow *run = flow_open(source, settings);
    flow_advance(run, 0.1);
    double front = flow_measure(run, "front");
    flow_close(run);
    return front;
}

static void frozen_plugins_work_with_the_present_ones(void **state)
{
    (void)state;
    const char *solid = "[simulation]\ndimension = 3\nspacing = 0.02\nduration = 0.1\n"
                        "[tank]\nmin = 0 0 0\nmax = 0.5 0.3 0.1\n[water.column]\nmin = 0 0 0\nmax = 0.12 0.12 0.1\n"
                        "[probe.front]\ntype = front\ndirection = +x\n";
    FOR_EACH (source, LIST_OF(HERE "/case.ini", solid)) {
        double usual = front_with(source, "");
        assert_near(front_with(source, "pipeline.neighbours=frozen-neighbours"), usual, 0);
        FOR_EACH (settings,
                  LIST_OF("pipeline.solver=frozen-solver", "pipeline.smoothing=frozen-smoothing",
                          "pipeline.boundary=frozen-mirror; pipeline.solver=dfsph", "pipeline.boundary=frozen-penalty"))
            assert_near(front_with(source, settings), usual, 0.02); /* a spacing */
    }
}

int main(void)
{
    setenv("WEIR_PLUGIN_PATH", BUILD_FOLDER "/tests/compatibility/plugins", 1);
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_stored_run_of_the_frozen_plugins),
                                       cmocka_unit_test(a_stored_run_of_the_shipped_plugins),
                                       cmocka_unit_test(frozen_plugins_work_with_the_present_ones)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
