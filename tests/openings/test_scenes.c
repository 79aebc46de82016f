/* Inlets and outlets among solids and probes. */
#include "openings/scenes.h"

#define BED "solid.bed.min=0 0; solid.bed.max=0.5 "

static void a_bed_of_any_height_leaves_a_river_uniform(void **state)
{
    (void)state;
    for (int k = 0; k < 3; k++) {
        double bed = 0.058 + 0.005 * k, discharge = 0.4 * (0.2 - bed);
        flow *run = flow_open(RIVER "[probe.in]\ntype = flow\nat = 0 0\n", formatted(BED "%g", bed));
        flow_advance(run, 0.5);
        expect_within(run, flow_mean(run, "in", 1, 20), 0.99 * discharge, 1.01 * discharge);
        /* The first water is up to half a layer too much or too little, which makes waves of that height. */
        expect_within(run, flow_measure(run, "max_speed"), 0.4, 0.4 + 0.0125 * sqrt(GRAVITY / (0.2 - bed)));
        flow_close(run);
    }
}

static void a_discharge_is_as_fast_as_the_room_between_solids_makes_it(void **state)
{
    (void)state;
    flow *run = flow_open(CHANNEL, "inlet.in.velocity=none; inlet.in.discharge=0.01; water.all.velocity=0 0; "
                                   "fluid.viscosity=0; solid.bed.min=0 0; solid.bed.max=0.1 0.08");
    assert_near(weir_scene_of(run->simulation)->reference_speed, 0.01 / 0.02, 0.005);
    flow_close(run);
}

static void two_levels_drive_bernoullis_discharge(void **state)
{
    (void)state;
    flow *run = flow_open(RIVER "[probe.middle]\ntype = flow\nat = 0.25 0\n",
                          "inlet.in.enabled=off; outlet.lake.face=-x; outlet.lake.level=0.225");
    double discharge = 0.2 * sqrt(2 * GRAVITY * 0.025);
    flow_advance(run, 3);
    /* The levels are one spacing apart, and hold to a quarter of one. */
    expect_within(run, flow_mean(run, "middle", 4, 20), sqrt(0.75) * discharge, sqrt(1.25) * discharge);
    flow_close(run);
}

#define GATE RIVER "[solid.gate]\nmin = 0 0.1\nmax = 0.05 0.5\nshift = 0, 0.001*t\n"

static void a_gate_shuts_the_lanes_behind_it(void **state)
{
    (void)state;
    flow *run = flow_open(GATE, "simulation.duration=1");
    flow_advance(run, 0.5);
    assert_int_equal(run->summary->entered, 4 * 8);
    expect_within(run, flow_measure(run, "max_speed"), 0, sqrt(GRAVITY * 0.2));
    flow_close(run);

    run = flow_open(GATE, "simulation.duration=1; inlet.in.enabled=off; outlet.sea.face=-x; outlet.sea.level=0.2; "
                          "solid.gate.min=0 -0.1; water.all.velocity=0 0; outlet.out.enabled=off");
    flow_advance(run, 0.3);
    assert_int_equal(run->summary->entered, 0);
    flow_close(run);

    run = flow_try(GATE, "simulation.duration=1; solid.gate.min=0 -0.1");
    assert_contains(run->error.message, "it is blocked");
    flow_close(run);
}

static void a_tank_bears_its_own_water_and_not_that_in_its_ducts(void **state)
{
    (void)state;
    flow *run = flow_open(RIVER "[probe.load]\ntype = force\non = tank\n", "");
    double weight = DENSITY * GRAVITY * 0.5 * 0.2;
    flow_advance(run, 0.1);
    expect_within(run, -flow_mean(run, "load_y", 0.4, 20), 0.98 * weight, 1.02 * weight);
    flow_close(run);
}

static void a_gauge_over_a_dry_drain_reads_the_floor(void **state)
{
    (void)state;
    flow *run = flow_open(HOSE "[outlet.drain]\nface = -y\n[probe.level]\ntype = height\nat = 0.25 0.1\n", "");
    assert_near(flow_measure(run, "level"), -0.1, 1e-5);
    flow_close(run);
}

static void a_nozzle_that_a_wall_cuts_says_so(void **state)
{
    (void)state;
    flow *run = flow_open(HOSE, "");
    assert_null(strstr(run->messages, "inlet.hose"));
    flow_close(run);
    run = flow_open(HOSE, "inlet.hose.center=0.1 0.4875");
    assert_contains(run->messages, "inlet.hose: 33%");
    flow_close(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(a_bed_of_any_height_leaves_a_river_uniform),
                                       FLOW_TEST(a_discharge_is_as_fast_as_the_room_between_solids_makes_it),
                                       FLOW_TEST(two_levels_drive_bernoullis_discharge),
                                       FLOW_TEST(a_gate_shuts_the_lanes_behind_it),
                                       FLOW_TEST(a_tank_bears_its_own_water_and_not_that_in_its_ducts),
                                       FLOW_TEST(a_gauge_over_a_dry_drain_reads_the_floor),
                                       FLOW_TEST(a_nozzle_that_a_wall_cuts_says_so)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
