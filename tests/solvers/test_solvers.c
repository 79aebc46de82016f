/* What the pressure solvers promise, whatever the wall. */
#include "solvers/still.h"

static const char *const DAM_BREAK = "[simulation]\ndimension = 2\nspacing = 0.04\nduration = 100\n"
                                     "[tank]\nmin = 0 0\nmax = 1.6 1.6\n[water.column]\nmin = 0 0\nmax = 0.6 0.8\n";

static void still_water_stays_still_at_any_output_interval(void **state)
{
    (void)state;
    FOR_EACH (solver, ITERATIVE_SOLVERS) {
        expect_still(open_still(solver, 0.6, ""), 0.6, 0.1, 1.5);
        expect_still(open_still(solver, 0.6, ""), 0.6, 0.0007, 1.5); /* under one step */
    }
}

static void a_dam_break_holds_its_tolerance(void **state)
{
    (void)state;
    FOR_EACH (solver, ITERATIVE_SOLVERS)
        FOR_EACH (tolerance, LIST_OF("0.001", "0.003")) {
            flow *run = flow_open(DAM_BREAK,
                                  formatted("pipeline.solver=%s; solver.%s.tolerance=%s", solver, solver, tolerance));
            expect_within(run, flow_mean(run, "density_error", 1, 50) / strtod(tolerance, NULL), 0.1, 1);
            flow_close(run);
        }
}

static void a_solve_that_fails_is_counted_and_reported(void **state)
{
    (void)state;
    FOR_EACH (solver, ITERATIVE_SOLVERS) {
        flow *run = open_still(solver, 0.6, formatted("; solver.%s.most_iterations=2", solver));
        flow_advance(run, 0.3);
        assert_true(run->summary->unconverged > 0);
        assert_contains(run->messages, "missed its tolerance in 2 iterations");
        flow_close(run);
    }
}

static void chebyshev_weights_save_iterations_and_keep_the_flow(void **state)
{
    (void)state;
    flow *fast = flow_open(DAM_BREAK, "pipeline.solver=iisph");
    flow *plain = flow_open(DAM_BREAK, "pipeline.solver=iisph; solver.iisph.chebyshev=off");
    flow_advance(fast, 0.3);
    flow_advance(plain, 0.3);
    assert_true(2 * fast->summary->iterations < plain->summary->iterations);
    assert_near(flow_measure(fast, "kinetic_energy") / flow_measure(plain, "kinetic_energy"), 1, 0.03);
    flow_close(fast);
    flow_close(plain);
}

static void every_kernel_sums_the_lattice_to_the_rest_density(void **state)
{
    (void)state;
    FOR_EACH (kernel, LIST_OF("wendland", "cubic", "quintic", "mueller")) {
        flow *run = open_still("iisph", 0.6, formatted("; kernel.type=%s; kernel.support=2.6", kernel));
        flow_step(run);
        double *density = flow_read(run, "density"), *position = flow_read(run, "position");
        for (int64_t i = 0; i < run->summary->present; i++)
            if (position[3 * i + 1] < 0.5)
                assert_near(density[i], 1000, 0.05);
        free(density);
        free(position);
        flow_close(run);
    }
}

/* Water dropped on a floor at speed v is struck by the pressure rho c v, to first order. */
static void wcsph_has_its_sound_speed(void **state)
{
    (void)state;
    flow *run = open_still("wcsph", 2,
                           "; simulation.gravity=0 0; simulation.settle=0; water.pool.velocity=0 -0.1; "
                           "solver.wcsph.sound_speed=20; probe.floor.type=pressure; probe.floor.at=0.08 0.2");
    flow_advance(run, 0.03);
    assert_near(flow_mean(run, "floor", 0.08, 25), 1000 * 20 * 0.1, 60);
    flow_close(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(still_water_stays_still_at_any_output_interval),
                                       FLOW_TEST(a_dam_break_holds_its_tolerance),
                                       FLOW_TEST(a_solve_that_fails_is_counted_and_reported),
                                       FLOW_TEST(chebyshev_weights_save_iterations_and_keep_the_flow),
                                       FLOW_TEST(every_kernel_sums_the_lattice_to_the_rest_density),
                                       FLOW_TEST(wcsph_has_its_sound_speed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
