/* Walls thinner than the kernel's support: the water on one side must not feel that on the other. */
#include "scenarios/cases.h"

static const char plane[] = PLANE(0.02) "[tank]\nmin = 0 0\nmax = 0.82 0.6\n"
                                        "[solid.dam]\nmin = 0.4 0\nmax = 0.42 0.55\n"
                                        "[water.high]\nmin = 0 0\nmax = 0.4 0.4\n"
                                        "[water.low]\nmin = 0.42 0\nmax = 0.82 0.1\n"
                                        "[probe.load]\ntype = force\non = dam\n"
                                        "[probe.high]\nat = 0.4 0.05\n[probe.low]\nat = 0.42 0.05\n";

static const char space[] = SPACE(0.02) "periodic = z\n[tank]\nmin = 0 0 0\nmax = 0.26 0.6 0.12\n"
                                        "[solid.dam]\nmin = 0.12 0 0\nmax = 0.14 0.55 0.12\n"
                                        "[water.high]\nmin = 0 0 0\nmax = 0.12 0.4 0.12\n"
                                        "[water.low]\nmin = 0.14 0 0\nmax = 0.26 0.1 0.12\n"
                                        "[probe.load]\ntype = force\non = dam\n"
                                        "[probe.high]\nat = 0.12 0.05 0.06\n[probe.low]\nat = 0.14 0.05 0.06\n";

/* The low pool is five particles deep, so its pressure may be off by half a particle's head. Water that is felt through
 * the wall adds two. */
static void check_pools(const char *text, double width, double time)
{
    double weight = DENSITY * GRAVITY, load = weight * (0.4 * 0.4 - 0.1 * 0.1) / 2 * width;
    FOR_EACH (pair, flow_pairs()) {
        if (left_out_in_3d(text, pair))
            continue;
        flow *run = flow_open(text, pair);
        flow_advance(run, time);
        expect_within(run, flow_mean(run, "low", 2 * time, 20) / weight, 0.05 - 0.01, 0.05 + 0.01);
        expect_within(run, flow_mean(run, "high", 3 * time, 20) / weight, 0.35 * 0.95, 0.35 * 1.05);
        expect_within(run, flow_mean(run, "load_x", 4 * time, 20) / load, 0.95, 1.05);
        expect_within(run, (double)run->summary->penetrated, 0, 0);
        flow_close(run);
    }
}

static void two_pools_keep_their_own_pressures(void **state)
{
    (void)state;
    check_pools(plane, 1, 0.4);
}

static void so_they_do_in_3d(void **state)
{
    (void)state;
    check_pools(space, 0.12, 0.15);
}

static void a_thin_part_of_a_thick_solid_is_refused_if_it_holds_water(void **state)
{
    (void)state;
    flow *run = flow_try(PLANE(0.02) "[tank]\nmin = 0 0\nmax = 1 0.6\n[solid.dam]\nshape = polygon\n"
                                     "points = 0.4 0, 0.406 0, 0.406 0.1, 0.6 0.1, 0.6 0.55, 0.4 0.55\n"
                                     "[water.pool]\nmin = 0 0\nmax = 0.4 0.4\n",
                         "");
    assert_int_equal(run->error.status, WEIR_BAD_INPUT);
    assert_non_null(strstr(run->error.message, "[solid.dam]"));
    assert_non_null(strstr(run->error.message, "0.006 m"));
    flow_close(run);
}

/* Too low to be refused: 0.7 and 0.05 spacings thick, and a knife's edge. The water is six particles deep, so the
 * floor may take the load of half a particle's height in the corner. The shelf behind the fin is no wall of the pool,
 * and would stir it at over 1 m/s. */
static void a_thin_fin_holds_a_pool(void **state)
{
    (void)state;
    FOR_EACH (fin, LIST_OF("0.414 0.04, 0.414 0.14", "0.401 0.04, 0.401 0.14", "0.406 0.04, 0.4001 0.14"))
        FOR_EACH (pair, flow_pairs()) {
            flow *run = flow_open(formatted(PLANE(0.02) "[tank]\nmin = 0.2 0\nmax = 0.7 0.3\n"
                                                        "[water.pool]\nmin = 0.2 0\nmax = 0.4 0.12\n"
                                                        "[probe.load]\ntype = force\non = weir\n"
                                                        "[solid.weir]\nshape = polygon\n"
                                                        "points = 0.4 0, 0.7 0, 0.7 0.04, %s, 0.4 0.14\n",
                                            fin),
                                  pair);
            flow_advance(run, 0.3);
            expect_within(run, flow_measure(run, "max_speed"), 0, 0.3);
            expect_within(run, flow_mean(run, "load_x", 0.6, 20) / (DENSITY * GRAVITY * 0.12 * 0.12 / 2), 5.0 / 6,
                          7.0 / 6);
            expect_within(run, range_of(run, "position", 0).most, 0.38, 0.4);
            flow_close(run);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(two_pools_keep_their_own_pressures), FLOW_TEST(so_they_do_in_3d),
                                       FLOW_TEST(a_thin_fin_holds_a_pool),
                                       FLOW_TEST(a_thin_part_of_a_thick_solid_is_refused_if_it_holds_water)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
