/* A program reads and steers walls. */
#include "output/resumes.h"

static const char flume[] = "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 0.4\n"
                            "[tank]\nmin = 0 0\nmax = 0.6 0.4\n[water.pool]\nmin = 0.1 0\nmax = 0.6 0.2\n"
                            "[solid.piston]\nmin = -0.2 0\nmax = 0.1 0.4\n"
                            "[probe.level]\ntype = height\nat = 0.5 0\n";

static weir_body body_of(flow *run, const char *name)
{
    weir_body body;
    assert_true(weir_read_body(run->simulation, name, &body, &run->error));
    return body;
}

static void a_steered_wall_does_what_a_prescribed_one_does(void **state)
{
    (void)state;
    flow *told = flow_open(flume, "solid.piston.shift=t < 0.2 ? t^2 : 0.4*t - 0.04, 0");
    flow *steered = flow_open(flume, "solid.piston.steered=on");
    assert_true(weir_steer(steered->simulation, "piston", (double[3]){0.4}, NULL, 0.2, &steered->error));
    flow_advance(told, 0.3);
    flow_advance(steered, 0.3);
    assert_near(body_of(steered, "piston").position[0], -0.05 + 0.08, 1e-9);
    assert_near(body_of(told, "piston").position[0], -0.05 + 0.08, 1e-9);
    assert_near(body_of(steered, "piston").velocity[0], 0.4, 1e-9);
    assert_near(flow_energy(steered) / flow_energy(told), 1, 0.002);
    assert_int_equal(steered->summary->penetrated, 0);
    flow_close(told);
    flow_close(steered);
}

static void turns_about_several_axes_add_up(void **state)
{
    (void)state;
    flow *run = flow_open("[simulation]\ndimension = 3\nspacing = 0.1\nduration = 1\ntime_step = 0.125\n"
                          "gravity = 0 0 0\nreference_speed = 0.01\n[water.drop]\nmin = 0 0 0\nmax = 0.2 0.2 0.2\n"
                          "[solid.die]\nmin = 2 0 0\nmax = 2.3 0.3 0.3\nsteered = on\n",
                          "");
    assert_true(weir_steer(run->simulation, "die", NULL, (double[3]){0, 0, 180}, 0, &run->error));
    flow_advance(run, 0.5);
    assert_true(weir_steer(run->simulation, "die", NULL, (double[3]){0, 180, 0}, 0, &run->error));
    flow_advance(run, 1);
    for (int axis = 0; axis < 3; axis++) /* x goes to y, y to z and z to x */
        assert_near(body_of(run, "die").turn[axis], 120 / sqrt(3), 1e-6);
    flow_close(run);
}

static bool steer_on_the_way(void *user, const weir_summary *summary)
{
    flow *run = user;
    if (summary->steps == 20)
        assert_true(weir_steer(run->simulation, "piston", (double[3]){0.3}, NULL, 0.1, &run->error));
    return summary->steps != 40 || !*run->settings;
}

static void a_checkpoint_keeps_the_steering(void **state)
{
    (void)state;
    const char *text = formatted("%s[solid.fin]\nmin = 0.1 0.3\nmax = 0.2 0.36\non = piston\n", flume);
    const char *folders[] = {"stopped", "stopped", "straight"};
    for (int k = 0; k < 3; k++) {
        flow *run = flow_open(text, "solid.piston.steered=on");
        run->settings = k ? "" : "stops";
        weir_run_options options = {.size = sizeof options, .resume = true, .progress = steer_on_the_way, .user = run};
        assert_int_equal(weir_run(run->simulation, scratch_path(folders[k]), &options, &run->error), k > 0);
        assert_true(body_of(run, "fin").velocity[0] > 0);
        flow_close(run);
    }
    assert_string_equal(differences("straight", "stopped"), "");
}

static void mistakes_are_named(void **state)
{
    (void)state;
    flow *run = flow_open(flume, "solid.piston.steered=on");
    const struct {
        const char *name, *cause;
        double along_z, seconds;
    } mistakes[] = {{"pistn", "piston", 0, 0},
                    {"tank", "steered = on", 0, 0},
                    {"piston", "2D", 1, 0},
                    {"piston", "finite", NAN, 0},
                    {"piston", "negative", 0, -1}};
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        weir_error error = {0};
        assert_false(weir_steer(run->simulation, mistakes[k].name, (double[3]){0, 0, mistakes[k].along_z}, NULL,
                                mistakes[k].seconds, &error));
        assert_contains(error.message, mistakes[k].cause);
    }
    flow_step(run);
    flow_close(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_steered_wall_does_what_a_prescribed_one_does),
                                       cmocka_unit_test(turns_about_several_axes_add_up),
                                       cmocka_unit_test(a_checkpoint_keeps_the_steering),
                                       cmocka_unit_test(mistakes_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
