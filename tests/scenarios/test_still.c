/* Hydrostatics: level, pressure and lift. */
#include "cases.h"

static const double DEPTH = 0.5;

/* wcsph is held to 3%, but to 3.5% in 3D: the kernel's gradient is exact on the starting lattice alone, and at the
 * default support it is about 3% too weak once the particles have left that. At support 3 the error is 2.4%. */
static double pressure_margin(const flow *run)
{
    if (!uses(run, WEIR_SOLVER, "wcsph"))
        return run->summary->dimension == 3 && sees_half_spaces(run) ? 0.06 : 0.05; /* for the reason below */
    return run->summary->dimension == 2 ? 0.03 : 0.035;
}

/* 1%, but half spaces are not exact in the corners of a 3D tank, which is here only 4 particles wide. At 8 they meet
 * it. */
static double level_margin(const flow *run)
{
    return run->summary->dimension == 3 && sees_half_spaces(run) ? 0.012 : 0.01;
}

static void expect_still(const char *text, int dimension, double spacing, double floor_area, const char *const *probes)
{
    FOR_EACH (pair, flow_pairs()) {
        flow *run = flow_open(text, formatted("%s; simulation.dimension=%d", pair, dimension));
        double mass = DENSITY * floor_area * DEPTH;
        assert_near((double)run->summary->particles * DENSITY * pow(spacing, dimension) / mass, 1, 1e-9);
        assert_near(flow_measure(run, "potential_energy") / (mass * GRAVITY * DEPTH / 2), 1, 1e-5);
        flow_advance(run, 4);
        double floor_pressure = flow_mean_of_all(run, probes, 5, 37) / (DENSITY * GRAVITY * DEPTH);
        double level = 2 * range_of(run, "position", 1).mean / DEPTH;
        expect_within(run, floor_pressure, 1 - pressure_margin(run), 1 + pressure_margin(run));
        expect_within(run, level, 1 - level_margin(run), 1 + level_margin(run));
        assert_int_equal(run->summary->present, run->summary->particles);
        flow_close(run);
    }
}

/* One probe would follow how the few particles beside it happen to lie. */
static void still_water_stays_still_in_2d(void **state)
{
    (void)state;
    expect_still(PLANE(0.025) "[tank]\nmin = 0 0\nmax = 0.2 0.7\n"
                              "[water.a]\nmin = 0 0\nmax = 0.2 0.5\n"
                              "[probe.floor1]\nat = 0.025 0\n[probe.floor2]\nat = 0.075 0\n"
                              "[probe.floor3]\nat = 0.125 0\n[probe.floor4]\nat = 0.175 0\n",
                 2, 0.025, 0.2, LIST_OF("floor1", "floor2", "floor3", "floor4"));
}

static void still_water_stays_still_in_3d(void **state)
{
    (void)state;
    expect_still(SPACE(0.05) "[tank]\nmin = 0 0 0\nmax = 0.2 0.7 0.2\n"
                             "[water.a]\nmin = 0 0 0\nmax = 0.2 0.5 0.2\n"
                             "[probe.floor]\nat = 0.1 0 0.1\n",
                 3, 0.05, 0.04, LIST_OF("floor"));
}

/* The lift is held to 5%, but to 10% for wall methods that see planes: they are not exact at edges, and a cube 4
 * particles wide is nearly all edge. At 8 particles clamp's error is 1%. */
static void a_cube_under_water_feels_its_lift(void **state)
{
    (void)state;
    const char *text = SPACE(0.05) "[tank]\nmin = 0 0 0\nmax = 0.5 0.8 0.5\n"
                                   "[water.a]\nmin = 0 0 0\nmax = 0.5 0.5 0.5\n"
                                   "[solid.cube]\nmin = 0.15 0.15 0.15\nmax = 0.35 0.35 0.35\n"
                                   "[probe.lift]\ntype = force\non = cube\n"
                                   "[probe.floor]\nat = 0.1 0 0.1\n"
                                   "[probe.air]\nat = 0.25 0.7 0.25\n"
                                   "[output]\nseries_interval = 0.2\n";
    FOR_EACH (pair, flow_pairs()) {
        flow *run = flow_open(text, pair);
        flow_advance(run, 0.2);
        double floor_pressure = flow_mean(run, "floor", 0.4, 9) / (DENSITY * GRAVITY * DEPTH);
        double lift = flow_measure(run, "lift_y") / 78.5; /* the mean since the last row */
        double lift_margin = sees_planes(run) ? 0.1 : 0.05;
        expect_within(run, lift, 1 - lift_margin, 1 + lift_margin);
        expect_within(run, floor_pressure, 1 - pressure_margin(run), 1 + pressure_margin(run));
        assert_near(hypot(flow_measure(run, "lift_x"), flow_measure(run, "lift_z")), 0, 0.05 * 78.5);
        assert_near(flow_measure(run, "air"), 0, 0);
        flow_close(run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(still_water_stays_still_in_2d),
                                       FLOW_TEST(still_water_stays_still_in_3d),
                                       FLOW_TEST(a_cube_under_water_feels_its_lift)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
