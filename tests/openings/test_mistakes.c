/* An inlet or outlet that makes no sense is refused, with the cause. */
#include "openings/scenes.h"

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const mistakes[][3] = {
        {RIVER, "inlet.in.face=none", "needs a face"},
        {RIVER, "outlet.out.face=+z", "no face along z"},
        {RIVER, "inlet.in.velocity=none", "either a velocity or a discharge"},
        {RIVER, "inlet.in.discharge=0.1", "either a velocity or a discharge"},
        {RIVER, "inlet.in.velocity=none; inlet.in.discharge=y", "formula in t only"},
        {RIVER, "inlet.in.velocity=1/(y - y), 0", "inlet.in.velocity is not a finite number"},
        {RIVER, "inlet.in.level=-0.1", "leave nothing of the face"},
        {RIVER, "inlet.in.level=0.001", "must have room for 1"},
        {RIVER, "inlet.in.level=x", "formula in t only"},
        {RIVER, "inlet.in.face=-y", "upright face"},
        {RIVER, "inlet.in.min=0, t", "must be a point"},
        {RIVER, "inlet.in.start=2; inlet.in.stop=1", "stop must come after start"},
        {RIVER, "inlet.in.speed=1", "speed"},
        {RIVER, "outlet.out.pressure=0", "a level or a pressure"},
        {RIVER, "outlet.out.face=-x", "overlaps an earlier opening"},
        {RIVER, "simulation.periodic=x", "its face is periodic"},
        {RIVER, "tank.rotate=10", "neither rotated nor moving"},
        {RIVER, "tank.velocity=1 0", "neither rotated nor moving"},
        {RIVER, "solid.plug.min=0 0; solid.plug.max=0.1 0.3", "it is blocked"},
        {RIVER, "inlet.in.enabled=off; water.all.enabled=off; outlet.out.level=none", "there is no water"},
        {CHANNEL, "outlet.out.pressure=none; outlet.out.level=0.1", "a level needs gravity"},
        {HOSE, "inlet.hose.radius=none", "a nozzle needs center, radius and velocity"},
        {HOSE, "inlet.hose.face=-x", "a nozzle needs center, radius and velocity"},
        {HOSE, "inlet.hose.velocity=0 0", "which way the nozzle points"},
        {HOSE, "inlet.hose.radius=0.001", "must have room for 1"},
        {HOSE, "inlet.hose.radius=1e6", "must have room for 1"},
        {HOSE, "simulation.periodic=x", "reaches through a periodic face"},
        {HOSE, "inlet.hose.center=2 0.3", "it is blocked"}};
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        flow *run = flow_try(mistakes[k][0], mistakes[k][1]);
        if (run->error.status != WEIR_BAD_INPUT || !strstr(run->error.message, mistakes[k][2]))
            fail_msg("[%s] gives \"%s\"", mistakes[k][1], run->error.message);
        flow_close(run);
    }
}

/* Buffer particles are neither read nor written, nor do they count in the sums. */
static void programs_see_the_water_inside_alone(void **state)
{
    (void)state;
    flow *run = flow_open(RIVER, "");
    assert_int_equal(run->summary->particles, 20 * 8);
    assert_near(flow_measure(run, "kinetic_energy"), 0.5 * DENSITY * 0.1 * 0.4 * 0.4, 1e-3);
    flow_advance(run, 0.1);
    range along = range_of(run, "position", 0);
    assert_true(along.least >= 0 && along.most <= 0.5);
    weir_values velocity;
    assert_true(weir_read(run->simulation, WEIR_FLUID, "velocity", &velocity, &run->error));
    assert_int_equal(velocity.count, run->summary->present);
    for (size_t i = 0; i < velocity.count; i++)
        ((float *)velocity.data)[3 * i] = 0.25f;
    assert_true(weir_write(run->simulation, "velocity", &velocity, &run->error));
    free(velocity.data);
    assert_near(range_of(run, "velocity", 0).most, 0.25, 0);
    flow_close(run);
}

/* In single precision the window's edges would be a quarter of a metre off. */
static void a_window_far_from_the_origin_is_where_it_is_put(void **state)
{
    (void)state;
    flow *run =
        flow_open(RIVER, "water.all.enabled=off; outlet.out.enabled=off; tank.min=0 5000000; tank.max=0.5 5000000.4; "
                         "probe.level.enabled=off; inlet.in.min=0 5000000.1; inlet.in.level=5000000.2");
    flow_advance(run, 0.04);
    assert_int_equal(run->summary->entered, 4);
    assert_near(range_of(run, "position", 1).mean, 5000000.15, 0.001);
    flow_close(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mistakes_are_named),
                                       cmocka_unit_test(programs_see_the_water_inside_alone),
                                       cmocka_unit_test(a_window_far_from_the_origin_is_where_it_is_put)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
