/* Paddles as users set them up: what is found from the scene, what is refused, and the same bytes. */
#include "output/resumes.h"
#include "waves/flume.h"

static weir_body paddle_of(flow *run)
{
    weir_body body = {0};
    assert_true(weir_read_body(run->simulation, "paddle", &body, &run->error));
    return body;
}

static void what_cannot_be_made_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"solid.paddle.wave_height=0.3", "would break"},
        {"solid.paddle.wave_period=0.8; solid.paddle.wave_height=0.15", "would break"},
        {"solid.paddle.wave_spectrum=solitary; solid.paddle.wave_height=0.32", "would break"},
        {"solid.paddle.wave_spectrum=jonswap; solid.paddle.wave_height=0.18", "would break"},
        {"solid.paddle.wave_period=0.4; solid.paddle.wave_height=0.01", "under 10 spacings"},
        {"solid.paddle.wave_period=1e9", "tide"},
        {"solid.paddle.wave_period=1e-300", "solid.paddle"},
        {"solid.paddle.wave_depth=40", "wave_depth"},
        {"solid.paddle.wave_period=none", "needs a wave_period"},
        {"solid.paddle.wave_height=-1", "wave_height"},
        {"water.flume.min=0.3 0", "no water"},
        {"solid.paddle.min=1 -0.1; solid.paddle.max=1.1 0.7", "no water"},
        {"water.flume.max=1 0.15; solid.paddle.wave_height=0.01", "under 4 spacings"},
        {"solid.paddle.max=0 0.3", "above the water"},
        {"solid.paddle.rotate=20; water.flume.min=-0.2 0", "upright"},
        {"tank.min=-0.02 0", "behind its face"},
        {"solid.paddle.wave_spectrum=solitary; tank.max=0.3 0.7", "before its face"},
        {"solid.paddle.wave_paddle=flap; solid.paddle.wave_period=8", "would lean"},
        {"solid.paddle.wave_paddle=flap; solid.paddle.pivot=0 0.35", "pivot"},
        {"solid.paddle.wave_paddle=flap; solid.paddle.wave_spectrum=solitary", "use a piston"},
        {"solid.paddle.amplitude=0.1 0; solid.paddle.period=1", "solid.paddle.amplitude"},
        {"solid.paddle.shift=t, 0", "solid.paddle.shift"},
        {"solid.paddle.on=tank", "solid.paddle.on"},
        {"simulation.gravity=1 -9.81", "gravity"},
        {"simulation.periodic=x", "periodic"},
        {"solid.other.min=0.5 0; solid.other.max=0.6 0.1; solid.other.wave_period=1", "no wave_height"},
        {"tank.wave_height=0.1", "no key"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        flow *run = flow_try(SHORT_FLUME, cases[k][0]);
        if (run->error.status != WEIR_BAD_INPUT)
            fail_msg("[%s] was not refused", cases[k][0]);
        assert_contains(run->error.message, cases[k][1]);
        flow_close(run);
    }
}

/* The water is 0.4 m deep over a false floor, far from the origin. With k = 2.9 /m, Biesel's ratios are 1.124 and
 * 0.617. */
static void the_stroke_follows_from_the_water_at_the_paddle(void **state)
{
    (void)state;
    static const char raised[] = "tank.min=9.7 4; tank.max=11 5.7; solid.floor.min=9.7 4; solid.floor.max=11 5; "
                                 "solid.paddle.min=9.9 4.9; solid.paddle.max=10 5.7; water.flume.min=10 4; "
                                 "water.flume.max=11 5.4; solid.paddle.wave_absorption=off; solid.paddle.wave_order=1";
    for (int flap = 0; flap < 2; flap++) {
        flow *run = flow_open(SHORT_FLUME, formatted("%s; simulation.duration=3; solid.paddle.wave_paddle=%s", raised,
                                                     flap ? "flap" : "piston"));
        flow_advance(run, 0.05);
        assert_near(paddle_of(run).velocity[0] + 0.4 * paddle_of(run).angular_velocity[2] * M_PI / 180, 0, 0.001);
        flow_advance(run, 2.25 * 1.3);
        weir_body body = paddle_of(run);
        if (flap)
            assert_near(0.4 * tan(-body.turn[2] * M_PI / 180), 0.04 / 0.617, 3e-4);
        else
            assert_near(body.position[0] - 9.95, 0.04 / 1.124, 2e-4);
        flow_close(run);
    }
}

static void a_flume_in_3d_is_as_its_slice(void **state)
{
    (void)state;
    static const char quick[] = "solid.paddle.ramp=0.6; solid.paddle.wave_paddle=flap; tank.max=0.6 0.7";
    flow *slice = flow_open(SHORT_FLUME, quick);
    flow *whole =
        flow_open(SHORT_FLUME, formatted("%s 0.3; simulation.dimension=3; simulation.periodic=z; tank.min=-0.3 0 0; "
                                         "solid.paddle.min=-0.1 -0.1 -0.1; solid.paddle.max=0 0.7 0.4; "
                                         "water.flume.min=0 0 0; water.flume.max=1 0.4 0.3",
                                         quick));
    for (int k = 1; k <= 5; k++) {
        flow_advance(slice, 0.3 * k), flow_advance(whole, 0.3 * k);
        assert_near(paddle_of(whole).turn[2], paddle_of(slice).turn[2], 1); /* degree: a seventh of a spacing */
    }
    flow_close(slice), flow_close(whole);
}

static void an_absorbing_paddle_gives_the_same_bytes(void **state)
{
    (void)state;
    static const char sea[] =
        "solid.paddle.wave_spectrum=jonswap; solid.paddle.wave_paddle=flap; solid.paddle.ramp=0.3; "
        "simulation.duration=1";
    check_resumes(SHORT_FLUME, sea);
    run_until(SHORT_FLUME, formatted("%s; threads=3", sea), "threaded", INT64_MAX);
    assert_same_results("straight-1", "threaded");
    run_until(scratch_path("straight-1/config.ini"), "", "repeated", INT64_MAX);
    assert_same_results("straight-1", "repeated");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(what_cannot_be_made_is_refused_with_its_cause),
                                       cmocka_unit_test(the_stroke_follows_from_the_water_at_the_paddle),
                                       cmocka_unit_test(a_flume_in_3d_is_as_its_slice),
                                       cmocka_unit_test(an_absorbing_paddle_gives_the_same_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
