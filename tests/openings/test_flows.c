/* Water through inlets and outlets, against what is known of it. */
#include "openings/scenes.h"

/* Particles come in layers, so a count may be one layer off. */
static void expect_volume(flow *run, int64_t particles, double volume, int layer)
{
    expect_within(run, volume_of(run, particles), volume - volume_of(run, layer), volume + volume_of(run, layer));
}

static void a_channel_has_poiseuilles_profile_and_pressure(void **state)
{
    (void)state;
    flow *run = flow_open(CHANNEL "[exact]\nvelocity = 60*y*(0.1 - y), 0\n", "");
    flow_advance(run, 2);
    int64_t present = run->summary->present;
    double drop = 0, outlet = 0;
    for (int k = 1; k <= 50; k++) {
        flow_advance(run, 2 + 0.02 * k);
        drop += (flow_measure(run, "first") - flow_measure(run, "second")) / 50;
        outlet += flow_measure(run, "second") / 50;
    }
    expect_within(run, drop, 0.98 * 24, 1.02 * 24);
    expect_within(run, outlet, 6 - 0.6, 6 + 0.6); /* the outlet lies within half a spacing of its face */
    expect_within(run, flow_measure(run, "velocity_error"), 0, 0.02 * 0.15);
    expect_volume(run, run->summary->present - present, 0, 10);
    expect_volume(run, run->summary->entered, 0.03, 10);
    flow_close(run);
}

static void check_river(const char *pipeline)
{
    flow *run = flow_open(RIVER, pipeline);
    flow_advance(run, 0.5);
    expect_within(run, flow_mean(run, "level", 1, 20), 0.2 - 0.0125, 0.2 + 0.0125);
    expect_volume(run, run->summary->entered, 0.08, 8);
    expect_volume(run, run->summary->left, 0.08, 2 * 8);
    assert_int_equal(run->summary->removed, 0);
    assert_all_counted(run->summary);
    flow_close(run);
}

static void a_river_flows_on_with_every_solver_and_wall(void **state)
{
    (void)state;
    FOR_PLUGINS (solver, WEIR_SOLVER)
        check_river(formatted("pipeline.solver=%s", solver));
    FOR_EACH (wall, flow_every_wall())
        check_river(formatted("pipeline.boundary=%s; boundary.radial.wall_density=on", wall));
    check_river("pipeline.smoothing=aslsph; pipeline.solver=dfsph");
    check_river("simulation.skin=1.5");
}

static void every_solver_starts_a_full_channel_from_rest(void **state)
{
    (void)state;
    FOR_PLUGINS (solver, WEIR_SOLVER) {
        flow *run = flow_open(CHANNEL, formatted("pipeline.solver=%s; water.all.velocity=0 0", solver));
        flow_advance(run, 2);
        double before = flow_measure(run, "out_total");
        flow_advance(run, 4);
        expect_within(run, flow_measure(run, "out_total") - before, 0.02 - volume_of(run, 10),
                      0.02 + volume_of(run, 10));
        flow_close(run);
    }
}

/* With no tension to hold it, water that the start drew back from the inlet's corners would clot there. */
static void a_start_from_rest_leaves_no_clot_in_slow_lanes(void **state)
{
    (void)state;
    flow *run = flow_open(CHANNEL, "pipeline.solver=wcsph; water.all.velocity=0 0; simulation.spacing=0.005");
    flow_advance(run, 2);
    expect_within(run, (double)run->summary->present / (double)run->summary->particles, 1 - 2 * COMPRESSIBILITY,
                  1 + 2 * COMPRESSIBILITY);
    flow_close(run);
}

static void water_flows_back_through_both(void **state)
{
    (void)state;
    flow *run = flow_open(CHANNEL "[exact]\nvelocity = -60*y*(0.1 - y), 0\n",
                          "inlet.in.velocity=-60*y*(0.1 - y)*min(1, 2*t - 1), 0");
    flow_advance(run, 4);
    expect_within(run, flow_measure(run, "velocity_error"), 0, 0.02 * 0.15);
    expect_within(run, flow_measure(run, "out_total"), -0.03 - volume_of(run, 10), -0.03 + volume_of(run, 10));
    assert_all_counted(run->summary);
    flow_close(run);
}

static void two_pressures_drive_poiseuilles_discharge(void **state)
{
    (void)state;
    flow *run = flow_open(CHANNEL, "inlet.in.enabled=off; outlet.in.face=-x; outlet.in.pressure=36");
    flow_advance(run, 3);
    /* Each end may lie half a spacing out, which lengthens the channel by 1 in 30. */
    expect_within(run, flow_mean(run, "out", 4, 50), 0.01 * (1 - 1.0 / 30 - COMPRESSIBILITY), 0.01 * (1 + 1.0 / 30));
    flow_close(run);
}

static void a_tide_fills_and_drains_a_basin(void **state)
{
    (void)state;
    flow *run = flow_open(RIVER, "inlet.in.enabled=off; water.all.velocity=0 0; simulation.duration=12; "
                                 "outlet.out.level=0.2 + 0.05*(1 - cos(pi*t/5))");
    flow_advance(run, 4.5);
    expect_within(run, flow_mean(run, "level", 5.5, 20), 0.3 - 0.0125, 0.3 + 0.0125);
    flow_advance(run, 9.5);
    expect_within(run, flow_mean(run, "level", 10.5, 20), 0.2 - 0.0125, 0.2 + 0.0125);
    flow_close(run);
}

static void a_reservoir_floods_a_dry_bed_at_the_critical_discharge(void **state)
{
    (void)state;
    flow *run = flow_open(RIVER, "inlet.in.enabled=off; water.all.enabled=off; outlet.fall.face=-x");
    flow_advance(run, 0.3);
    int64_t before = run->summary->entered;
    flow_advance(run, 0.8);
    expect_volume(run, run->summary->entered - before, 0.5 * pow(2.0 / 3 * 0.2, 1.5) * sqrt(GRAVITY), 8);
    flow_close(run);
}

static void a_nozzle_gives_its_discharge_in_air_and_under_water(void **state)
{
    (void)state;
    FOR_EACH (where, LIST_OF("", "; water.pool.min=0 0; water.pool.max=0.5 0.25; inlet.hose.center=0.25 0.12")) {
        flow *run = flow_open(HOSE, formatted("inlet.hose.start=0.1; inlet.hose.stop=0.6%s", where));
        flow_advance(run, 0.1);
        assert_int_equal(run->summary->entered, 0);
        flow_advance(run, 0.9);
        expect_volume(run, run->summary->entered, 0.5 * 0.075, 3);
        assert_int_equal(run->summary->left, 0);
        assert_all_counted(run->summary);
        flow_close(run);
    }
}

static void a_jet_falls_as_a_stone_does(void **state)
{
    (void)state;
    flow *run = flow_open(HOSE, "tank.enabled=off; simulation.reference_speed=3");
    flow_advance(run, 0.3);
    range height = range_of(run, "position", 1), reach = range_of(run, "position", 0);
    /* The mean of t^2 over the jet is a third of the last. Its first spacing is still held up by the nozzle. */
    expect_within(run, 0.3 - height.mean, GRAVITY * pow(0.3 - 0.025, 2) / 6, GRAVITY * pow(0.3 + 0.0125, 2) / 6);
    expect_within(run, reach.mean, 0.25 - 0.0125, 0.25 + 0.0125);
    flow_close(run);
}

static void a_shut_outlet_holds_the_water(void **state)
{
    (void)state;
    flow *run = flow_open(RIVER, "inlet.in.enabled=off; water.all.velocity=0 0; outlet.out.level=none; "
                                 "outlet.out.start=0.5; outlet.out.stop=0.7");
    flow_advance(run, 0.5);
    assert_int_equal(run->summary->left, 0);
    expect_within(run, flow_measure(run, "max_speed"), 0, 0.05 * sqrt(GRAVITY * 0.2));
    flow_advance(run, 0.71);
    int64_t left = run->summary->left;
    expect_within(run, (double)left, 8, 100);
    flow_advance(run, 1.2);
    assert_int_equal(run->summary->left, left);
    assert_int_equal(run->summary->removed, 0);
    flow_close(run);
}

static void windows_and_discs_carry_their_discharge_in_3d(void **state)
{
    (void)state;
    flow *run = flow_open(FLUME, "");
    flow_advance(run, 0.5);
    expect_volume(run, run->summary->entered, 0.5 * (0.004 + M_PI / 400), 20 + 12);
    assert_true(run->summary->left > 0);
    assert_int_equal(run->summary->removed, 0);
    assert_all_counted(run->summary);
    flow_close(run);
}

static void memory_follows_the_particles_present_and_no_id_returns(void **state)
{
    (void)state;
    flow *run = flow_open(RIVER, "pipeline.solver=iisph");
    flow_advance(run, 2);
    int64_t bytes = run->summary->memory_bytes;
    double *ids = flow_read(run, "id"), newest = ids[run->summary->present - 1];
    free(ids);
    flow_advance(run, 12);
    assert_true(run->summary->left > 8 * run->summary->present);
    expect_within(run, (double)run->summary->memory_bytes, 0, 1.1 * (double)bytes);
    ids = flow_read(run, "id");
    assert_true(ids[0] > newest);
    for (int64_t i = 1; i < run->summary->present; i++)
        assert_true(ids[i] > ids[i - 1]);
    free(ids);
    flow_close(run);
}

static void check_stops(const char *text, const char *settings, double by)
{
    flow *run = flow_open(text, settings);
    while (run->summary->time < by && weir_step(run->simulation, by, &run->error))
        continue;
    assert_contains(run->error.message, "inlet.in: by t =");
    assert_contains(run->error.message, "blocked, or has overfilled a closed tank");
    flow_close(run);
}

static void an_inlet_that_cannot_deliver_stops_the_run(void **state)
{
    (void)state;
    FOR_PLUGINS (solver, WEIR_SOLVER) {
        check_stops(CHANNEL, formatted("pipeline.solver=%s; outlet.out.enabled=off; water.all.velocity=0 0", solver),
                    1.5);
        check_stops(RIVER, formatted("pipeline.solver=%s; outlet.out.enabled=off; tank.max=0.5 0.25", solver), 0.7);
    }
    check_stops(RIVER, "solid.dam.min=0.1 0; solid.dam.max=0.2 0.4", 0.5);
}

static void a_narrow_outlet_is_no_blockage(void **state)
{
    (void)state;
    flow *run = flow_open(CHANNEL, "outlet.out.min=0 0.03; outlet.out.max=0 0.07; fluid.viscosity=1e-4");
    flow_advance(run, 1);
    expect_within(run, flow_mean(run, "out", 2, 50), 0.01 - volume_of(run, 10), 0.01 + volume_of(run, 10));
    flow_close(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(a_channel_has_poiseuilles_profile_and_pressure),
                                       FLOW_TEST(a_river_flows_on_with_every_solver_and_wall),
                                       FLOW_TEST(every_solver_starts_a_full_channel_from_rest),
                                       FLOW_TEST(a_start_from_rest_leaves_no_clot_in_slow_lanes),
                                       FLOW_TEST(water_flows_back_through_both),
                                       FLOW_TEST(two_pressures_drive_poiseuilles_discharge),
                                       FLOW_TEST(a_tide_fills_and_drains_a_basin),
                                       FLOW_TEST(a_reservoir_floods_a_dry_bed_at_the_critical_discharge),
                                       FLOW_TEST(a_nozzle_gives_its_discharge_in_air_and_under_water),
                                       FLOW_TEST(a_jet_falls_as_a_stone_does),
                                       FLOW_TEST(a_shut_outlet_holds_the_water),
                                       FLOW_TEST(windows_and_discs_carry_their_discharge_in_3d),
                                       FLOW_TEST(memory_follows_the_particles_present_and_no_id_returns),
                                       FLOW_TEST(an_inlet_that_cannot_deliver_stops_the_run),
                                       FLOW_TEST(a_narrow_outlet_is_no_blockage)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
