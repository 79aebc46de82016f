/* Deep water is where pressure iterations make it bounce. */
#include "solvers/still.h"

static void water_240_particles_deep_stays_still(void **state)
{
    (void)state;
    FOR_EACH (solver, ITERATIVE_SOLVERS)
        expect_still(open_still(solver, 4.8, ""), 4.8, 0.05, 2);
}

/* Nothing damps the start, so the water sinks, overshoots its tolerance and rings in all its modes. */
static void expect_ringing_to_die(const char *solver, double depth)
{
    flow *run = open_still(solver, depth, "; simulation.settle=0");
    flow_advance(run, 0.5);
    expect_still(run, depth, 0.05, 1.5);
}

static void ringing_dies_away_at_any_depth(void **state)
{
    (void)state;
    FOR_EACH (solver, ITERATIVE_SOLVERS) {
        expect_ringing_to_die(solver, 0.6);
        expect_ringing_to_die(solver, 2.4);
    }
    expect_ringing_to_die("iisph", 4.8);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(water_240_particles_deep_stays_still),
                                       FLOW_TEST(ringing_dies_away_at_any_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
