/* The default solver, on flows that the textbook's gets wrong, and the settings that follow a solver. */
#include "scenarios/cases.h"

#define POOL PLANE(0.02) "[tank]\nmin = 0 0\nmax = 0.2 0.4\n[water.pool]\nmin = 0 0\nmax = 0.2 0.2\n"

/* Its own viscosity is under that of the textbook's damping here. The slowest mode decays as exp(-pi^2 nu t / W^2). */
static void laminar_water_has_its_own_viscosity(void **state)
{
    (void)state;
    flow *run = flow_open(
        PLANE(0.00025) "periodic = x\ngravity = 0.032 0\nreference_speed = 0.1\n"
                       "[tank]\nmin = 0 0\nmax = 0.002 0.005\nslip = none\n"
                       "[water.a]\nmin = 0 0\nmax = 0.002 0.005\n"
                       "[exact]\nvelocity = 16000*y*(0.005 - y) - 3.2/pi^3*sin(200*pi*y)*exp(-pi^2*t/25), 0\n",
        "");
    flow_advance(run, 10);
    expect_within(run, flow_measure(run, "velocity_error") / 0.1, 0, 0.005);
    flow_close(run);
}

static void a_channel_need_not_be_a_whole_number_of_spacings_wide(void **state)
{
    (void)state;
    FOR_EACH (spacing, LIST_OF("0.0049", "0.004878", "0.0051")) {
        flow *run = flow_open(SOURCE_FOLDER "/configs/validation/poiseuille.ini",
                              formatted("simulation.spacing=%s; exact.velocity=400*y*(0.1 - y), 0", spacing));
        flow_advance(run, 1);
        expect_within(run, flow_measure(run, "velocity_error"), 0, 0.005);
        flow_close(run);
    }
}

/* The piston rises by 0.2 m, in a tube that stands in a pool. */
static void water_follows_a_piston(void **state)
{
    (void)state;
    const char *text = PLANE(0.02) "[tank]\nmin = 0 0\nmax = 0.8 1\n[water.pool]\nmin = 0 0\nmax = 0.8 0.3\n"
                                   "[solid.left]\nmin = 0.24 0.1\nmax = 0.3 0.9\n"
                                   "[solid.right]\nmin = 0.5 0.1\nmax = 0.56 0.9\n"
                                   "[solid.piston]\nmin = 0.3 0.3\nmax = 0.5 0.36\nvelocity = 0 0.1\n";
    FOR_PLUGINS (wall, WEIR_BOUNDARY) {
        flow *run = flow_open(text, formatted("pipeline.boundary=%s", wall));
        flow_advance(run, 2);
        expect_within(run, range_of(run, "position", 1).most + 0.01, 0.49, 0.51);
        flow_close(run);
    }
}

/* The lid's speed jumps at its corners. A mirror that took that for a source threw water off at three times that speed.
 */
static void no_water_outruns_a_sliding_lid(void **state)
{
    (void)state;
    FOR_EACH (wall, LIST_OF("fixed-ghost", "mirror"))
        FOR_EACH (lid, LIST_OF("1 0", "-1 0")) {
            flow *run = flow_open(
                SOURCE_FOLDER "/configs/validation/cavity.ini",
                formatted("simulation.spacing=0.03125; pipeline.boundary=%s; tank.lid_velocity=%s", wall, lid));
            expect_within(run, top_speed_until(run, 3), 0.7, 1);
            flow_close(run);
        }
}

static void a_smooth_drum_leaves_its_water_at_rest(void **state)
{
    (void)state;
    const char *text = PLANE(0.008) "[tank]\nshape = sphere\ncenter = 0 0\nradius = 0.1\nangular_velocity = 360\n"
                                    "[water.pool]\nmin = -0.1 -0.1\nmax = 0.1 0\n";
    FOR_PLUGINS (wall, WEIR_BOUNDARY) {
        flow *run = flow_open(text, formatted("pipeline.boundary=%s", wall));
        double energy = flow_energy(run);
        flow_advance(run, 5);
        expect_within(run, flow_energy(run) / energy, 0.95, 1.05);
        flow_close(run);
    }
}

static void water_that_was_dropped_weighs_what_it_should(void **state)
{
    (void)state;
    FOR_PLUGINS (wall, WEIR_BOUNDARY) {
        flow *run = flow_open(POOL "[probe.floor]\nat = 0.1 0\n",
                              formatted("pipeline.boundary=%s; simulation.spacing=0.01; water.pool.min=0 0.008; "
                                        "water.pool.max=0.2 0.208",
                                        wall));
        flow_advance(run, 1.5);
        expect_within(run, flow_mean(run, "floor", 2, 47) / (DENSITY * GRAVITY * 0.2), 0.95, 1.05);
        flow_close(run);
    }
}

/* Zhao and Faltinsen 1993, J. Fluid Mech. 246, 593: at a deadrise of 30 degrees the force is 14.1 rho V^2 times the
 * depth, and this is half of it. The jet is five times as fast as the wedge. */
static void a_wedge_that_enters_water_feels_its_force(void **state)
{
    (void)state;
    flow *run = flow_open(PLANE(0.004) "[tank]\nmin = 0 0\nmax = 0.8 0.7\n[water.pool]\nmin = 0 0\nmax = 0.8 0.5\n"
                                       "[solid.wedge]\nshape = polygon\npoints = 0 0.5, 0.25 0.6443, -0.25 0.6443\n"
                                       "velocity = 0 -4\n[probe.slam]\ntype = force\non = wedge\n"
                                       "[output]\nseries_interval = 0.001\n",
                          "");
    flow_advance(run, 0.007);
    double depth = 4 * 0.0115; /* its mean from 7 to 16 ms */
    expect_within(run, flow_mean(run, "slam_y", 0.016, 9) / (14.1 * DENSITY * 16 * depth / 2), 0.95, 1.05);
    flow_close(run);
}

/* Moving the cylinder takes the particles off their lattice, where an error of a few percent of the pressure is much of
 * its buoyancy, and can keep the water stirring. */
static void a_deep_solid_that_was_moved_has_its_lift_in_calm_water(void **state)
{
    (void)state;
    const double lift = DENSITY * GRAVITY * M_PI * 0.1 * 0.1, pushed = 0.05;
    FOR_EACH (settings, LIST_OF("", "simulation.periodic=x")) {
        flow *run = flow_open(PLANE(0.0125) "[tank]\nmin = -0.25 -0.2\nmax = 0.25 0.7\n"
                                            "[water.pool]\nmin = -0.25 -0.2\nmax = 0.25 0.6\n"
                                            "[solid.cylinder]\nshape = sphere\ncenter = 0 0\nradius = 0.1\n"
                                            "velocity = 0.04 0.03\nstop = 0.5\n"
                                            "[probe.load]\ntype = force\non = cylinder\n"
                                            "[output]\nseries_interval = 0.5\n",
                              settings);
        flow_advance(run, 1);
        flow_measure(run, "load_y");
        flow_advance(run, 1.5);
        expect_within(run, flow_measure(run, "load_y") / lift, 0.98, 1.02);
        expect_within(run, flow_measure(run, "load_x") / lift, -0.02, 0.02);
        expect_within(run, flow_measure(run, "max_speed"), 0, pushed);
        flow_close(run);
    }
}

/* The gate reaches through the floor, where no water presses on it. It moves too slowly to change the level. */
static void a_moving_gate_feels_only_the_water_before_it(void **state)
{
    (void)state;
    flow *run = flow_open(PLANE(0.01) "[tank]\nmin = 0 0\nmax = 0.4 0.3\n[water.pool]\nmin = 0 0\nmax = 0.3 0.2\n"
                                      "[solid.gate]\nmin = 0.3 -0.1\nmax = 0.35 0.3\nvelocity = 1e-4 0\n"
                                      "[probe.load]\ntype = force\non = gate\n",
                          "");
    flow_advance(run, 0.3);
    expect_within(run, flow_mean(run, "load_x", 0.6, 10) / (DENSITY * GRAVITY * 0.2 * 0.2 / 2), 0.98, 1.02);
    flow_close(run);
}

static void blobs_that_collide_keep_their_momentum_and_gain_no_energy(void **state)
{
    (void)state;
    const char *plane = PLANE(0.01) "gravity = 0 0\n"
                                    "[water.a]\nshape = sphere\ncenter = -0.17 0\nradius = 0.15\nvelocity = 1 0\n"
                                    "[water.b]\nshape = sphere\ncenter = 0.14 0.08\nradius = 0.11\nvelocity = -1.5 0\n";
    const char *space =
        SPACE(0.02) "gravity = 0 0 0\n"
                    "[water.a]\nshape = sphere\ncenter = -0.17 0 0\nradius = 0.15\nvelocity = 1 0 0\n"
                    "[water.b]\nshape = sphere\ncenter = 0.14 0.08 0\nradius = 0.11\nvelocity = -1.5 0 0\n";
    FOR_EACH (text, LIST_OF(plane, space)) {
        flow *run = flow_open(text, "");
        double along = range_of(run, "velocity", 0).mean, energy = flow_energy(run), most = 0;
        double of_smaller = 1.5 * (1 - along) / 2.5; /* for each particle of both */
        for (int stage = 1; stage <= 20; stage++) {
            flow_advance(run, 0.02 * stage);
            most = fmax(most, flow_energy(run) / energy);
        }
        double drift = hypot(range_of(run, "velocity", 0).mean - along, range_of(run, "velocity", 1).mean);
        expect_within(run, drift / of_smaller, 0, 0.005);
        expect_within(run, most, 0.9, 1.01);
        expect_within(run, flow_energy(run) / energy, 0.5, 0.99); /* they did meet */
        flow_close(run);
    }
}

static double support_with(const char *settings)
{
    flow *run = flow_open(POOL, settings);
    double *support = flow_read(run, "support"), spacings = support[0] / 0.02;
    free(support);
    flow_close(run);
    return spacings;
}

static void the_automatic_support_follows_the_solver(void **state)
{
    (void)state;
    assert_near(support_with(""), 2.6, 1e-5);
    assert_near(support_with("pipeline.solver=wcsph"), 2.2, 1e-5);
    assert_near(support_with("kernel.support=3"), 3, 1e-5);
    flow *run = flow_try(POOL, "kernel.support=1.8");
    assert_int_equal(run->error.status, WEIR_BAD_INPUT);
    assert_contains(run->error.message, "support");
    flow_close(run);
}

static void tuning_another_solver_gets_a_warning(void **state)
{
    (void)state;
    flow *run = flow_open(POOL "[solver.wcsph]\ncourant = 0.2\n", "");
    assert_contains(run->messages, "[solver.wcsph]");
    flow_close(run);
    run = flow_open(POOL "[solver.wcsph]\ncourant = 0.2\n", "pipeline.solver=wcsph");
    assert_null(strstr(run->messages, "[solver.wcsph]"));
    flow_close(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(laminar_water_has_its_own_viscosity),
                                       FLOW_TEST(a_channel_need_not_be_a_whole_number_of_spacings_wide),
                                       FLOW_TEST(water_follows_a_piston),
                                       FLOW_TEST(no_water_outruns_a_sliding_lid),
                                       FLOW_TEST(a_smooth_drum_leaves_its_water_at_rest),
                                       FLOW_TEST(water_that_was_dropped_weighs_what_it_should),
                                       FLOW_TEST(a_wedge_that_enters_water_feels_its_force),
                                       FLOW_TEST(a_deep_solid_that_was_moved_has_its_lift_in_calm_water),
                                       FLOW_TEST(a_moving_gate_feels_only_the_water_before_it),
                                       FLOW_TEST(blobs_that_collide_keep_their_momentum_and_gain_no_energy),
                                       FLOW_TEST(the_automatic_support_follows_the_solver),
                                       FLOW_TEST(tuning_another_solver_gets_a_warning)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
