/* What the pressure solvers promise, whatever the wall. */
#include "solvers/still.h"

#include <string.h>

#define KERNELS LIST_OF("wendland", "cubic", "quintic", "mueller")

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
        assert_contains(run->messages, "2 iterations");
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

static void the_warm_start_saves_iterations_at_the_same_compression(void **state)
{
    (void)state;
    FOR_EACH (solver, ITERATIVE_SOLVERS) {
        flow *warm = open_still(solver, 0.6, ""),
             *cold = open_still(solver, 0.6, formatted("; solver.%s.warm_start=off", solver));
        flow_advance(warm, 1);
        flow_advance(cold, 1);
        expect_within(warm, (double)warm->summary->iterations / (double)cold->summary->iterations, 0.5, 0.85);
        assert_near(flow_measure(warm, "density_error") / flow_measure(cold, "density_error"), 1, 0.05);
        flow_close(warm);
        flow_close(cold);
    }
}

static void a_tight_divergence_tolerance_takes_iterations_and_keeps_the_flow(void **state)
{
    (void)state;
    FOR_EACH (wall, LIST_OF("fixed-ghost", "static; boundary.static.pressure=density")) {
        const char *settings = formatted("pipeline.solver=dfsph; pipeline.boundary=%s", wall);
        flow *usual = flow_open(DAM_BREAK, settings);
        flow *tight = flow_open(DAM_BREAK, formatted("%s; solver.dfsph.divergence_tolerance=1e-4", settings));
        flow_advance(usual, 0.3);
        flow_advance(tight, 0.3);
        assert_true(tight->summary->iterations > usual->summary->iterations + usual->summary->steps);
        assert_int_equal(tight->summary->unconverged, 0);
        assert_near(flow_measure(tight, "kinetic_energy") / flow_measure(usual, "kinetic_energy"), 1, 0.03);
        flow_close(usual);
        flow_close(tight);
    }
}

/* W as published, with the constant that makes its integral 1, at q = r / R and for R = 1. */
static double published_kernel(const char *name, int dimension, double q)
{
    bool plane = dimension == 2;
    if (q >= 1)
        return 0;
    if (strcmp(name, "wendland") == 0) /* Wendland 1995 */
        return (plane ? 7 : 10.5) / M_PI * pow(1 - q, 4) * (1 + 4 * q);
    if (strcmp(name, "cubic") == 0) /* Monaghan and Lattanzio 1985 */
        return (plane ? 40.0 / 7 : 8) / M_PI * (q < 0.5 ? 1 - 6 * q * q + 6 * q * q * q : 2 * pow(1 - q, 3));
    if (strcmp(name, "quintic") == 0) /* Morris, Fox and Zhu 1997 */
        return (plane ? 63.0 / 478 : 27.0 / 120) / M_PI *
               (pow(3 - 3 * q, 5) - 6 * pow(fmax(2 - 3 * q, 0), 5) + 15 * pow(fmax(1 - 3 * q, 0), 5));
    return (plane ? 4 : 315.0 / 64) / M_PI * pow(1 - q * q, 3); /* Mueller, Charypar and Gross 2003 */
}

/* A disordered block, with its surface. weir scales W by its sum over the lattice and not by its integral; at a support
 * of 5 spacings the two agree to 0.1%. */
static void check_density_sum(const char *kernel, int dimension)
{
    const double support = 5 * 0.1;
    flow *run = flow_open("[simulation]\nspacing = 0.1\nsteps = 1\njitter = 0.3\nreference_speed = 1\n"
                          "[pipeline]\nsolver = iisph\n[kernel]\nsupport = 5\n",
                          formatted("kernel.type=%s; simulation.dimension=%d; %s", kernel, dimension,
                                    dimension == 2 ? "water.a.min=0 0; water.a.max=1.2 1.2"
                                                   : "water.a.min=0 0 0; water.a.max=1.2 0.6 0.6"));
    double *position = flow_read(run, "position"), *end = position + 3 * run->summary->present, worst = 0;
    flow_step(run);
    double *density = flow_read(run, "density"); /* of the positions before the step */
    for (const double *at = position; at < end; at += 3) {
        double sum = 0;
        for (const double *other = position; other < end; other += 3) {
            double distance = hypot(hypot(at[0] - other[0], at[1] - other[1]), at[2] - other[2]);
            sum += 1000 * pow(0.1 / support, dimension) * published_kernel(kernel, dimension, distance / support);
        }
        worst = fmax(worst, fabs(density[(at - position) / 3] / sum - 1));
    }
    expect_within(run, worst, 0, 0.001);
    free(density);
    free(position);
    flow_close(run);
}

static void density_is_the_sum_of_the_published_kernel(void **state)
{
    (void)state;
    FOR_EACH (kernel, KERNELS)
        for (int dimension = 2; dimension <= 3; dimension++)
            check_density_sum(kernel, dimension);
}

/* Any wall particle that is missing or misplaced shows in the density beside it. */
static void the_walls_complete_the_lattice_for_every_kernel(void **state)
{
    (void)state;
    FOR_EACH (kernel, KERNELS) {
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
                                       FLOW_TEST(the_warm_start_saves_iterations_at_the_same_compression),
                                       FLOW_TEST(a_tight_divergence_tolerance_takes_iterations_and_keeps_the_flow),
                                       FLOW_TEST(density_is_the_sum_of_the_published_kernel),
                                       FLOW_TEST(the_walls_complete_the_lattice_for_every_kernel),
                                       FLOW_TEST(wcsph_has_its_sound_speed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
