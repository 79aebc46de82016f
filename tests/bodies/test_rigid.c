/* Free solids out of the water, against the mechanics of rigid bodies. */
#include "support/flow.h"

static const double GRAVITY = 9.81;

/* A case needs water, so a few particles lie far off. */
#define PLANE                                                                                                          \
    "[simulation]\ndimension = 2\nspacing = 0.05\nduration = 9\nreference_speed = 3\n[tank]\nmin = -9 0\nmax = 3 3\n"  \
    "[water.puddle]\nmin = -9 0\nmax = -8.9 0.05\n[solid.dam]\nmin = -8.9 0\nmax = -8.7 0.5\n"
#define SPACE                                                                                                          \
    "[simulation]\ndimension = 3\nspacing = 0.05\nduration = 9\nreference_speed = 3\n[tank]\nmin = -2 0 -1\n"          \
    "max = 1 2 1\n[water.puddle]\nmin = -2 0 -1\nmax = -1.95 0.05 -0.95\n"
#define BLOCK "[solid.block]\nmin = -0.2 0\nmax = 0.2 0.2\ndensity = 500\n"
#define BRICK "[solid.block]\nmin = -0.2 0 -0.15\nmax = 0.2 0.2 0.15\ndensity = 500\n"

static weir_body body_of(flow *run, const char *name)
{
    weir_body body;
    assert_true(weir_read_body(run->simulation, name, &body, &run->error));
    return body;
}

static void it_waits_for_its_start_and_then_flies(void **state)
{
    (void)state;
    flow *run = flow_open(PLANE BLOCK "translate = 0 2\nvelocity = 1 2\nangular_velocity = 900\nstart = 0.1\n"
                                      "[probe.turn]\ntype = angle\non = block\n",
                          "");
    flow_advance(run, 0.1);
    assert_near(body_of(run, "block").position[1], 2.1, 1e-6);
    flow_advance(run, 0.6);
    assert_near(body_of(run, "block").position[0], 0.5, 1e-6);
    assert_near(body_of(run, "block").position[1], 2.1 + 1 - GRAVITY / 8, GRAVITY * 0.5 * run->summary->dt);
    assert_near(flow_measure(run, "turn"), 450, 1e-6);
    flow_close(run);
}

/* Let go level with its hinge, a body is fastest at the bottom, with I w^2 / 2 = m g L. `gyration` is I / m about its
 * centre. After that it rises as high again. */
static void check_swing(const char *text, double arm, double gyration)
{
    flow *run = flow_open(text, "");
    double fastest = 0, furthest = 0;
    while (run->summary->time < 1.2) {
        flow_step(run);
        fastest = fmax(fastest, -body_of(run, "block").angular_velocity[2] * M_PI / 180);
        furthest = fmax(furthest, -body_of(run, "block").turn[2]);
    }
    expect_within(run, fastest / sqrt(2 * GRAVITY * arm / (gyration + arm * arm)), 0.997, 1.003);
    expect_within(run, furthest, 179, 181);
    flow_close(run);
}

static void a_hinged_body_swings_as_its_shape_says(void **state)
{
    (void)state;
#define PIN "translate = 0 1\n[hinge.pin]\non = block\nat = -0.2 1.1\n"
#define AXLE "translate = 0 1 0\n[hinge.pin]\non = block\nat = -0.2 1.1 0\n"
    check_swing(PLANE BLOCK PIN, 0.2, (0.16 + 0.04) / 12);
    check_swing(PLANE BLOCK "inertia = 1.2\ncenter_of_mass = 0.1 1.1\n" PIN, 0.3, 1.2 / 40);
    check_swing(PLANE BLOCK PIN "[solid.nose]\nmin = 0.1 1\nmax = 0.4 1.2\non = block\n", 0.3, (0.36 + 0.04) / 12);
    check_swing(SPACE BRICK AXLE, 0.2, (0.16 + 0.04) / 12);
    check_swing(SPACE "[solid.block]\nshape = sphere\ncenter = 0 0.1 0\nradius = 0.15\nmass = 3\n" AXLE, 0.2,
                0.4 * 0.0225);
}

static void a_hinge_damps_and_springs_back(void **state)
{
    (void)state;
    double inertia = 40 * 0.2 / 12;
    flow *run = flow_open(PLANE BLOCK "translate = 0 1\nangular_velocity = 90\n[hinge.pin]\non = block\nat = 0 1.1\n"
                                      "damping = 1\nstiffness = 20\n",
                          "");
    flow_advance(run, 0.3);
    double decay = 1 / (2 * inertia), frequency = sqrt(20 / inertia - decay * decay);
    assert_near(body_of(run, "block").turn[2], 90 / frequency * exp(-decay * 0.3) * sin(frequency * 0.3), 0.1);
    flow_close(run);
}

static void a_spring_pulls_and_goes_slack(void **state)
{
    (void)state;
    const char *text =
        PLANE BLOCK "translate = 0 1\n[spring.line]\non = block\nat = 0 1.1\nanchor = 0 2\nstiffness = 4000\n";
    double weight = 40 * GRAVITY, half_period = M_PI / 10;
    flow *run = flow_open(text, "");
    flow_advance(run, half_period);
    assert_near(flow_measure(run, "line_tension"), 2 * weight, 0.01 * weight);
    flow_close(run);
    run = flow_open(text, "spring.line.stiffness=1e10; spring.line.damping=1e6; spring.line.length=1");
    flow_advance(run, 0.1);
    assert_near(flow_measure(run, "line_tension"), 0, 0);
    flow_advance(run, 0.6);
    assert_near(flow_measure(run, "line_tension"), weight, 0.01 * weight);
    assert_near(body_of(run, "block").position[1], 1, 1e-4);
    flow_close(run);
    run = flow_open(text, "spring.line.anchor=0 0; spring.line.push=on; spring.line.damping=800; solid.block.free=y");
    flow_advance(run, 1);
    assert_near(flow_measure(run, "line_tension"), -weight, 0.01 * weight);
    flow_close(run);
}

static void friction_stops_it_where_coulomb_says(void **state)
{
    (void)state;
    FOR_EACH (text, LIST_OF(PLANE BLOCK "velocity = 1.5 0\nfriction = 0.3\n",
                            SPACE BRICK "velocity = 0.9 0 1.2\nfriction = 0.3\n")) {
        flow *run = flow_open(text, "");
        flow_advance(run, 0.6);
        weir_body body = body_of(run, "block");
        expect_within(run, hypot(body.position[0], body.position[2]) / (1.5 * 1.5 / (2 * 0.3 * GRAVITY)), 0.99, 1.01);
        expect_within(run, body.position[1], 0.1 - 5e-4, 0.1 + 5e-4);
        expect_within(run, hypot(body.velocity[0], body.velocity[2]), 0, 1e-6);
        flow_close(run);
    }
}

static void a_moving_wall_carries_it(void **state)
{
    (void)state;
    flow *run = flow_open(
        PLANE BLOCK "translate = 0 0.5\n[solid.lift]\nmin = -0.5 0.3\nmax = 0.5 0.5\nshift = t^2, t^2\nstop = 1\n", "");
    flow_advance(run, 0.5);
    assert_near(body_of(run, "block").position[0], 0.25, 0.002);
    assert_near(body_of(run, "block").position[1], 0.85, 0.002);
    flow_close(run);
}

static void a_ball_bounces_and_never_sinks_in(void **state)
{
    (void)state;
    flow *run = flow_open(
        SPACE "[solid.ball]\nshape = sphere\ncenter = 0 0.65 0\nradius = 0.15\ndensity = 700\nrestitution = 0.6\n", "");
    double lowest = 1, highest = 0;
    while (run->summary->time < 0.7) {
        flow_step(run);
        lowest = fmin(lowest, body_of(run, "ball").position[1] - 0.15);
        highest = run->summary->time > 0.4 ? fmax(highest, body_of(run, "ball").position[1] - 0.15) : 0;
    }
    assert_near(highest / 0.5, 0.36, 0.01);
    assert_between(lowest, -1e-3, 3e-3);
    flow_close(run);
}

static void flush_boxes_stack_and_collide(void **state)
{
    (void)state;
    flow *run = flow_open(SPACE BRICK "[solid.top]\nmin = -0.2 0.3 -0.15\nmax = 0.2 0.5 0.15\ndensity = 8000\n", "");
    flow_advance(run, 0.5);
    assert_near(body_of(run, "top").position[1], 0.3, 1e-3);
    assert_near(body_of(run, "top").position[0], 0, 1e-3);
    assert_near(body_of(run, "top").velocity[1], 0, 1e-4);
    flow_close(run);
    run = flow_open(PLANE BLOCK "velocity = 1 0\n[solid.next]\nmin = 0.3 0\nmax = 0.7 0.2\ndensity = 1500\n",
                    "tank.friction=0; solid.block.restitution=1");
    flow_advance(run, 0.3);
    assert_near(body_of(run, "block").velocity[0], -0.5, 1e-3);
    assert_near(body_of(run, "next").velocity[0], 0.5, 1e-3);
    flow_close(run);
}

static void one_that_falls_out_of_the_scene_is_left(void **state)
{
    (void)state;
    flow *run = flow_open(SPACE BRICK "contact = off\nvelocity = 0 -30 0\n", "");
    flow_advance(run, 0.4);
    assert_contains(run->messages, "solid.block");
    assert_near(body_of(run, "block").velocity[1], 0, 0);
    flow_close(run);
}

static void mistakes_are_named(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {
        {"solid.block.translate=0 -0.1", "deep in [tank]"},
        {"solid.block.free=y rx", "rx"},
        {"solid.block.free=y; solid.block.velocity=1 0", "free"},
        {"solid.block.amplitude=0.1 0; solid.block.period=1", "amplitude"},
        {"solid.block.pivot=0 0", "pivot"},
        {"solid.block.on=dam", "density"},
        {"solid.block.density=0", "density"},
        {"solid.dam.free=y", "no density"},
        {"solid.dam.density=1; solid.dam.mass=1; hinge.pin.on=blok; hinge.pin.at=0 0", "block"},
        {"hinge.pin.on=dam; hinge.pin.at=0 0", "not free"},
        {"hinge.pin.on=block; hinge.pin.to=block; hinge.pin.at=0 0", "nothing to join"},
        {"spring.line.on=block; spring.line.at=0 0; spring.line.anchor=0 1", "stiffness"},
        {"simulation.periodic=x; solid.block.translate=2.9 0", "periodic"}};
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        flow *run = flow_try(PLANE BLOCK, mistakes[k][0]);
        assert_int_equal(run->error.status, WEIR_BAD_INPUT);
        assert_contains(run->error.message, mistakes[k][1]);
        flow_close(run);
    }
    flow *run = flow_try(PLANE BLOCK "mass = 3\n", "");
    assert_contains(run->error.message, "only one");
    flow_close(run);
    flow_close(flow_open(PLANE BLOCK, "solid.block.mass=3"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        FLOW_TEST(it_waits_for_its_start_and_then_flies),   FLOW_TEST(a_hinged_body_swings_as_its_shape_says),
        FLOW_TEST(a_hinge_damps_and_springs_back),          FLOW_TEST(a_spring_pulls_and_goes_slack),
        FLOW_TEST(friction_stops_it_where_coulomb_says),    FLOW_TEST(a_moving_wall_carries_it),
        FLOW_TEST(a_ball_bounces_and_never_sinks_in),       FLOW_TEST(flush_boxes_stack_and_collide),
        FLOW_TEST(one_that_falls_out_of_the_scene_is_left), FLOW_TEST(mistakes_are_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
