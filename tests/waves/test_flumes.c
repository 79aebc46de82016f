/* The validation's flumes at 8 particles deep, where a wave is only two high. */
#include "support/support.h"
#include "validation/cases.h"

static trial coarse(const char *name, const char *const *settings)
{
    const char *all[16] = {"simulation.spacing=0.05"};
    for (int k = 0; settings[k]; k++)
        all[k + 1] = settings[k];
    trial run = {0};
    if (!score_case(&run, name, all))
        fail_msg("%s", run.error.message);
    return run;
}
#define COARSE(name, ...) coarse(name, (const char *const[]){__VA_ARGS__, NULL})

/* The wave is long, so that a stroke of first order would add a free harmonic of over half the bound one. */
static void a_regular_wave_is_stokess_and_ends_in_the_sponge(void **state)
{
    (void)state;
    trial run = COARSE("regular-wave", "solid.paddle.wave_period=1.8", "simulation.duration=14.4", "report.start=10.8",
                       "tank.max=10.4 0.7", "water.flume.max=10.4 0.4", "effect.beach.max=10.4 0.7");
    assert_near(trial_figure(&run, "incoming"), 0, 5);
    assert_between(trial_figure(&run, "echo"), 0, 5);
    assert_near(trial_figure(&run, "bound"), 100, 20);
    assert_between(trial_figure(&run, "free"), 0, 20);
}

static void a_flap_keeps_its_wave_before_a_sea_wall(void **state)
{
    (void)state;
    trial run = COARSE("sea-wall", "solid.paddle.wave_paddle=flap", "simulation.duration=18.2");
    assert_near(trial_figure(&run, "lowest"), 0, 10);
    assert_near(trial_figure(&run, "highest"), 0, 10);
    assert_near(trial_figure(&run, "echo"), 100, 10);
}

static void a_solitary_wave_has_its_height_and_speed_and_is_absorbed(void **state)
{
    (void)state;
    trial run = COARSE("solitary-wave", "simulation.duration=13.5");
    assert_near(trial_figure(&run, "height"), 0, 5);
    assert_near(trial_figure(&run, "speed"), 0, 3);
    assert_between(trial_figure(&run, "left"), 0, 15);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_regular_wave_is_stokess_and_ends_in_the_sponge),
                                       cmocka_unit_test(a_flap_keeps_its_wave_before_a_sea_wall),
                                       cmocka_unit_test(a_solitary_wave_has_its_height_and_speed_and_is_absorbed)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
