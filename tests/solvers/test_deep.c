/* Deep water is where pressure iterations make it bounce. */
#include "solvers/still.h"

static void water_240_particles_deep_stays_still(void **state)
{
    (void)state;
    FOR_EACH (solver, ITERATIVE_SOLVERS)
        expect_still(open_still(solver, 4.8, ""), 4.8, 0.05, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(water_240_particles_deep_stays_still)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
