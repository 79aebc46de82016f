/* The shipped effects against exact answers, coarser than in docs/validation.md. */
#include "support/flow.h"
#include "validation/cases.h"

#include <stdlib.h>

#define HOW_TO SOURCE_FOLDER "/configs/how-to/"
#define NARROW                                                                                                         \
    "simulation.spacing=0.005", "tank.max=0.04 0.1", "water.channel.max=0.04 0.1", "probe.centre.at=0.02 0.05"

static trial score(const char *name, const char *const *settings)
{
    trial run = {0};
    if (!score_case(&run, name, settings))
        fail_msg("%s: %s", name, run.error.message);
    return run;
}

static void a_drop_has_laplaces_pressure_and_rayleighs_period(void **state)
{
    (void)state;
    FOR_EACH (solver, LIST_OF("pipeline.solver=consistent", "pipeline.solver=wcsph")) {
        trial run = score("drop", LIST_OF(solver, "simulation.spacing=0.000133", "simulation.duration=0.045"));
        assert_between(trial_figure(&run, "pressure"), -5, 5);
        assert_between(trial_figure(&run, "period"), -5, 5);
    }
}

static void a_drop_meets_the_floor_at_its_contact_angle(void **state)
{
    (void)state;
    for (int angle = 60; angle <= 120; angle += 60) {
        trial run =
            score("sessile-drop", LIST_OF(formatted("effect.skin.contact_angle=%d", angle), "simulation.duration=0.1"));
        assert_near(trial_figure(&run, "angle"), angle, 10);
    }
}

static void a_step_in_a_tracer_spreads_as_the_error_function(void **state)
{
    (void)state;
    trial run = score("tracer", LIST_OF("simulation.spacing=0.02"));
    assert_between(trial_figure(&run, "profile"), 0, 2);
    assert_between(trial_figure(&run, "total"), 0, 1e-7);
}

/* Two tracers keep their own values, which stay within their range. */
static void a_splash_keeps_a_tracers_total(void **state)
{
    (void)state;
    flow *run = flow_open("[simulation]\ndimension = 2\nspacing = 0.02\nduration = 1\nperiodic = x\n"
                          "[tank]\nmin = 0 0\nmax = 0.6 0.6\n[water.dam]\nmin = 0 0\nmax = 0.2 0.3\n"
                          "[effect.ink]\ntype = tracer\ndiffusivity = 0.1\ninitial = y < 0.1\n"
                          "[effect.heat]\ntype = tracer\ndiffusivity = 1e-7\ninitial = 300 + (x < 0.1)\n",
                          "pipeline.solver=dfsph");
    flow_advance(run, 0.6);
    assert_near(flow_measure(run, "ink_total") / 0.02, 1, 1e-7);
    assert_near(flow_measure(run, "heat_total") / (300.5 * 0.06), 1, 1e-7);
    double *ink = flow_read(run, "ink");
    for (int64_t i = 0; i < run->summary->present; i++)
        assert_between(ink[i], 0, 1);
    free(ink);
    flow_close(run);
}

/* 0.5 m/s through 0.1 m for 0.4 s, to a layer of particles. */
static void an_inlet_lets_in_the_ink_that_is_asked_for(void **state)
{
    (void)state;
    flow *run = flow_open(HOW_TO "ink.ini", "simulation.spacing=0.025; solid.post.enabled=off; "
                                            "effect.ink.inflow=t > 0.1 && t < 0.5 && abs(y - 0.15) < 0.05");
    flow_advance(run, 0.55);
    assert_near(flow_measure(run, "ink_total"), 0.02, 0.1 * 0.025 * 1.01);
    flow_close(run);
}

static void a_plug_moves_at_binghams_speed(void **state)
{
    (void)state;
    FOR_EACH (wall, LIST_OF("pipeline.boundary=fixed-ghost", "pipeline.boundary=penalty")) {
        trial run = score("bingham", LIST_OF(wall, NARROW, "simulation.duration=0.6"));
        assert_between(trial_figure(&run, "middle"), -5, 5);
        assert_between(trial_figure(&run, "load"), -1, 1);
    }
}

/* A thin layer rests where rho g h dh/dx is the yield stress (Nye 1952). With this volume it is then 0.563 m long. */
static void mud_stops_where_its_yield_stress_holds_it(void **state)
{
    (void)state;
    flow *run = flow_open(HOW_TO "mud.ini", "simulation.spacing=0.01");
    flow_advance(run, 1);
    double front = flow_measure(run, "front");
    expect_within(run, front, 0.9 * 0.563, 1.1 * 0.563);
    flow_advance(run, 1.5);
    expect_within(run, flow_measure(run, "front") - front, -0.005, 0.005);
    flow_close(run);
}

static void a_channel_has_the_profile_of_its_eddy_viscosity(void **state)
{
    (void)state;
    trial run = score("smagorinsky", LIST_OF(NARROW, "simulation.duration=1"));
    assert_between(trial_figure(&run, "middle"), -5, 5);
    assert_between(trial_figure(&run, "load"), -1, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(a_drop_has_laplaces_pressure_and_rayleighs_period),
                                       FLOW_TEST(a_drop_meets_the_floor_at_its_contact_angle),
                                       FLOW_TEST(a_step_in_a_tracer_spreads_as_the_error_function),
                                       FLOW_TEST(a_splash_keeps_a_tracers_total),
                                       FLOW_TEST(an_inlet_lets_in_the_ink_that_is_asked_for),
                                       FLOW_TEST(a_plug_moves_at_binghams_speed),
                                       FLOW_TEST(mud_stops_where_its_yield_stress_holds_it),
                                       FLOW_TEST(a_channel_has_the_profile_of_its_eddy_viscosity)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
