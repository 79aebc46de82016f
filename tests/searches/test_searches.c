/* Every search against a test of all pairs, on seeded layouts, and against each other in real flows. */
#include "support/flow.h"

#include <stdlib.h>
#include <string.h>

static const char SCATTERED[] = "[simulation]\n"
                                "spacing = 0.01\nsteps = 2\nreference_speed = 1\nskin = 0\n"
                                "[pipeline]\nsolver = scatter\nsmoothing = spread\n"
                                "[kernel]\nsupport = 2\n";

/* `side`^dimension particles. With no skin, a search that falls short by any margin loses neighbours. */
static flow *scatter(int dimension, int side, const char *search, const char *settings)
{
    double length = 0.01 * side;
    const char *cube =
        dimension == 2 ? formatted("0 0; water.cube.max=%g %g; simulation.gravity=0 0", length, length)
                       : formatted("0 0 0; water.cube.max=%g %g %g; simulation.gravity=0 0 0", length, length, length);
    flow *run = flow_open(SCATTERED, formatted("simulation.dimension=%d; water.cube.min=%s; pipeline.neighbours=%s; %s",
                                               dimension, cube, search, settings));
    flow_step(run);
    flow_step(run);
    return run;
}

/* Each particle's sum of id + 1 over its neighbours lies between two bounds, which differ only by the pairs that
 * rounding could put on either side of the support. */
static void check_against_all_pairs(flow *run, const double *sums)
{
    size_t count = (size_t)run->summary->present;
    double *at = flow_read(run, "position"), *support = flow_read(run, "support");
    double(*bounds)[2] = calloc(count, sizeof *bounds);
    assert_non_null(bounds);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = i; j < count; j++) {
            double reach = 0.5 * (support[i] + support[j]), x = at[3 * i] - at[3 * j];
            if (fabs(x) > 2 * reach)
                continue;
            double y = at[3 * i + 1] - at[3 * j + 1], z = at[3 * i + 2] - at[3 * j + 2];
            for (int side = 0; side < 2; side++)
                if (x * x + y * y + z * z < reach * reach * (side ? 1 + 2e-6 : 1 - 2e-6)) {
                    bounds[i][side] += (double)j + 1;
                    bounds[j][side] += j != i ? (double)i + 1 : 0;
                }
        }
        if (sums[i] < bounds[i][0] || sums[i] > bounds[i][1])
            fail_msg("[%s] the neighbours of particle %zu sum to %.0f, not %.0f", run->settings, i, sums[i],
                     bounds[i][0]);
    }
    free(bounds);
    free(support);
    free(at);
}

/* The first call keeps the values, and later ones must repeat them to the bit. */
static void check_same(flow *run, const char *field, size_t components, double **first)
{
    double *values = flow_read(run, field);
    if (!*first) {
        *first = values;
        return;
    }
    if (memcmp(values, *first, (size_t)run->summary->present * components * sizeof *values) != 0)
        fail_msg("[%s] %s differs from that of the first search", run->settings, field);
    free(values);
}

static void check_layout(int dimension, int side, const char *settings)
{
    double *sums = NULL;
    FOR_PLUGINS (search, WEIR_SEARCH) {
        flow *run = scatter(dimension, side, search, settings);
        bool first = !sums;
        check_same(run, "id_sum", 1, &sums);
        if (first)
            check_against_all_pairs(run, sums);
        flow_close(run);
    }
    free(sums);
}

static void searches_find_every_pair(void **state)
{
    (void)state;
    int seed = 0;
    FOR_EACH (layout, LIST_OF("even", "graded", "clustered", "sparse", "coincident", "flung"))
        FOR_EACH (radii, LIST_OF("pipeline.smoothing=constant", "solver.scatter.radii=layered",
                                 "solver.scatter.radii=shuffled", "solver.scatter.radii=two-sizes"))
            for (int dimension = 2; dimension <= 3; dimension++) {
                seed++;
                check_layout(dimension, dimension == 2 ? 25 + seed % 23 : 9 + seed % 5,
                             formatted("solver.scatter.layout=%s; %s; solver.scatter.seed=%d", layout, radii, seed));
            }
}

/* Sparse particles have a box each, so these sizes lie on both sides of each new level of the tree. */
static void searches_hold_from_one_particle_to_thousands(void **state)
{
    (void)state;
    static const int sides[] = {1, 2, 4, 5, 16, 17, 64, 75};
    for (size_t k = 0; k < sizeof sides / sizeof *sides; k++)
        check_layout(2, sides[k], "solver.scatter.layout=sparse; solver.scatter.radii=shuffled");
    check_layout(3, 17, "solver.scatter.layout=sparse; solver.scatter.radii=shuffled");
}

/* More particles than one batch holds on two threads. */
static void lists_are_whole_across_batches(void **state)
{
    (void)state;
    check_layout(2, 185, "pipeline.smoothing=constant");
}

/* Slow particles waive most of the skin, and the order is not renewed with every list. */
static void lists_hold_while_particles_dart_about(void **state)
{
    (void)state;
    enum { ROUNDS = 40 };
    for (int dimension = 2; dimension <= 3; dimension++) {
        flow *run = scatter(
            dimension, dimension == 2 ? 40 : 12, "grid",
            "pipeline.smoothing=constant; simulation.skin=auto; simulation.time_step=4e-4; solver.scatter.top_speed=2");
        for (int round = 0; round < ROUNDS; round++) {
            flow_step(run);
            flow_step(run);
            double *sums = flow_read(run, "id_sum");
            check_against_all_pairs(run, sums);
            free(sums);
        }
        expect_within(run, (double)run->summary->rebuilds, 5, ROUNDS - 5);
        flow_close(run);
    }
}

static void stray_particles_cost_little_memory(void **state)
{
    (void)state;
    FOR_PLUGINS (search, WEIR_SEARCH) {
        flow *compact = scatter(3, 20, search, ""), *flung = scatter(3, 20, search, "solver.scatter.layout=flung");
        expect_within(flung, (double)flung->summary->memory_bytes / (double)compact->summary->memory_bytes, 0, 1.5);
        flow_close(flung);
        flow_close(compact);
    }
}

static const char DAM_BREAK[] = "[simulation]\ndimension = 2\nspacing = 0.025\nduration = 0.35\n"
                                "[solver.wcsph]\ndensity = summation\n"
                                "[tank]\nmin = 0 0\nmax = 0.9 0.8\n"
                                "[solid.wedge]\nshape = polygon\npoints = 0.5 0, 0.7 0, 0.7 0.15\n"
                                "[water.column]\nmin = 0 0\nmax = 0.4 0.4\n";
static const char CHANNEL[] = "[simulation]\ndimension = 3\nspacing = 0.04\nduration = 0.1\nperiodic = x\n"
                              "[solver.wcsph]\ndensity = summation\n"
                              "[tank]\nmin = 0 0 0\nmax = 0.48 0.6 0.4\n"
                              "[water.column]\nmin = 0 0 0\nmax = 0.48 0.32 0.24\nvelocity = 1 0 0\n";

static void check_flow(const char *scene, const char *settings)
{
    double *positions = NULL, *velocities = NULL;
    FOR_PLUGINS (search, WEIR_SEARCH) {
        flow *run = flow_open(scene, formatted("%s; pipeline.neighbours=%s", settings, search));
        flow_advance(run, run->summary->duration);
        assert_true(run->summary->rebuilds >= 5);
        check_same(run, "position", 3, &positions);
        check_same(run, "velocity", 3, &velocities);
        flow_close(run);
    }
    free(velocities);
    free(positions);
}

static void searches_give_the_same_bytes(void **state)
{
    (void)state;
    FOR_EACH (wall, LIST_OF("fixed-ghost", "mirror", "penalty"))
        FOR_EACH (policy, LIST_OF("constant", "count"))
            check_flow(DAM_BREAK, formatted("pipeline.boundary=%s; pipeline.smoothing=%s", wall, policy));
    check_flow(CHANNEL, "pipeline.smoothing=aslsph");
}

int main(void)
{
    setenv("WEIR_PLUGIN_PATH", TEST_PLUGINS, 1);
    const struct CMUnitTest tests[] = {
        FLOW_TEST(searches_find_every_pair),           FLOW_TEST(searches_hold_from_one_particle_to_thousands),
        FLOW_TEST(lists_are_whole_across_batches),     FLOW_TEST(lists_hold_while_particles_dart_about),
        FLOW_TEST(stray_particles_cost_little_memory), FLOW_TEST(searches_give_the_same_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
