/* Free solids in water. WEIR_TEST_ALL_PAIRS=1 takes every solver with every wall through the test of stability. */
#include "bodies/scenes.h"
#include "output/resumes.h"

static const double GRAVITY = 9.81;

#define POOL                                                                                                           \
    "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 9\n[tank]\nmin = 0 0\nmax = 0.48 0.6\n"                   \
    "[water.pool]\nmin = 0 0\nmax = 0.48 0.32\n[solid.box]\nmin = 0.16 0.1\nmax = 0.32 0.22\ndensity = 500\n"          \
    "[probe.at]\ntype = position\non = box\n[probe.speed]\ntype = solid_velocity\non = box\n"                          \
    "[probe.load]\ntype = force\non = box\n"

/* Let go under water, the box has an added mass of one to three times what it displaces in so small a tank. An unstable
 * coupling shows as a speed that swings from step to step. Walls of poor loads may be a factor of two out. */
static void check_release(const char *pipeline, double ratio)
{
    flow *run = flow_try(POOL, formatted("%s; solid.box.density=%g", pipeline, 1000 * ratio));
    double end = ratio < 1 ? 0.12 : 0.08, speed = 0, gain = 0, swing = 0;
    while (run->simulation && run->summary->time < end) {
        flow_step(run);
        weir_body box;
        assert_true(weir_read_body(run->simulation, "box", &box, &run->error));
        if (run->summary->time > end / 2)
            swing = fmax(swing, fabs(box.velocity[1] - speed - gain));
        gain = box.velocity[1] - speed;
        speed = box.velocity[1];
    }
    if (run->simulation) {
        double unhindered = GRAVITY * (1 - ratio) * end;
        expect_within(run, speed / unhindered, 0.5 / (ratio + 3), 1.2 / (ratio + 1));
        expect_within(run, swing / fabs(speed), 0, 0.25);
    } else { /* mdbc needs an equation of state, and consistent a wall with more than forces */
        assert_true(strstr(pipeline, "mdbc") || strstr(pipeline, "radial"));
    }
    flow_close(run);
}

static void the_coupling_is_stable_for_light_and_heavy(void **state)
{
    (void)state;
    FOR_PLUGINS (solver, WEIR_SOLVER)
        FOR_EACH (wall, flow_every_wall()) {
            const char *pipeline = formatted("pipeline.solver=%s; pipeline.boundary=%s", solver, wall);
            bool is_chosen = !strcmp(wall, "fixed-ghost") || !strcmp(wall, "mirror") || !strcmp(solver, "dfsph");
            for (int heavy = 0; heavy < 2 && (is_chosen || getenv("WEIR_TEST_ALL_PAIRS")); heavy++)
                check_release(pipeline, heavy ? 10 : 0.1);
        }
}

static void a_blob_hands_over_its_momentum(void **state)
{
    (void)state;
    const char *text =
        "[simulation]\ndimension = 2\nspacing = 0.01\nduration = 9\ngravity = 0 0\n"
        "[water.blob]\nmin = -0.3 -0.1\nmax = -0.02 0.1\nvelocity = 1 0\n"
        "[solid.box]\nmin = 0 -0.07\nmax = 0.2 0.13\nmass = 20\n[probe.speed]\ntype = solid_velocity\non = box\n";
    FOR_EACH (pipeline, LIST_OF("", "pipeline.solver=wcsph", "pipeline.solver=dfsph",
                                "pipeline.solver=wcsph; pipeline.boundary=clamp")) {
        flow *run = flow_open(text, pipeline);
        flow_advance(run, 0.4);
        double *velocity = flow_read(run, "velocity"), of_box = 20 * flow_measure(run, "speed_x"), of_water = 0;
        for (int64_t k = 0; k < run->summary->present; k++)
            of_water += 0.1 * velocity[3 * k];
        double margin = *pipeline ? 1e-3 : 0.01; /* consistent's forces do not act in pairs */
        expect_within(run, (of_box + of_water) / 56, 1 - margin, 1 + margin);
        expect_within(run, of_box / 56, 0.1, 2 * 20.0 / 76);
        free(velocity);
        flow_close(run);
    }
}

static void a_box_finds_its_draught(void **state)
{
    (void)state;
    flow *run = flow_open(POOL, "solid.box.translate=0 0.18; solid.box.free=y; simulation.settle=1.5");
    double level = ((double)run->summary->particles * 0.02 * 0.02 + 0.16 * 0.06) / 0.48;
    flow_advance(run, 1.5);
    assert_near(flow_mean(run, "at_y", 2.2, 35), level, 0.1 * 0.02);
    assert_near(flow_measure(run, "at_x"), 0.24, 1e-7);
    flow_close(run);
}

/* No particle lies under it, and yet the water buoys it up. */
static void a_box_on_the_floor_feels_its_buoyancy(void **state)
{
    (void)state;
    flow *run = flow_open(POOL, "solid.box.translate=0 -0.1; solid.box.density=1200");
    assert_near(flow_mean(run, "load_y", 0.1, 5) / (1000 * GRAVITY * 0.16 * 0.12), 1, 0.01);
    assert_near(flow_measure(run, "at_y"), 0.06, 1e-4);
    flow_close(run);
    run = flow_open(POOL, "solid.box.translate=0 -0.1");
    flow_advance(run, 0.5);
    assert_between(flow_measure(run, "at_y"), 0.12, 0.4);
    flow_close(run);
}

static void a_block_lands_flat_and_lies_still(void **state)
{
    (void)state;
    FOR_EACH (solver, LIST_OF("consistent", "wcsph", "dfsph")) {
        flow *run = flow_open(POOL, formatted("solid.box.density=7850; pipeline.solver=%s", solver));
        flow_advance(run, 0.7);
        expect_within(run, (flow_measure(run, "at_y") - 0.06) / 0.02, -0.02, 0.02);
        expect_within(run, hypot(flow_measure(run, "speed_x"), flow_measure(run, "speed_y")), 0, 1e-3);
        expect_within(run, (double)run->summary->removed, 0, 0);
        flow_close(run);
    }
}

/* Whether particles are caught under it is a matter of chance, so there are several tries. */
static void pinched_particles_do_not_throw_a_block_off(void **state)
{
    (void)state;
    FOR_EACH (solver, LIST_OF("dfsph", "iisph"))
        for (int density = 5000; density <= 10000; density += 625) {
            flow *run = flow_open(POOL, formatted("solid.box.density=%d; pipeline.solver=%s", density, solver));
            flow_advance(run, 0.7);
            expect_within(run, (flow_measure(run, "at_y") - 0.06) / 0.02, -0.02, 0.02);
            flow_close(run);
        }
}

static void a_raft_drifts_across_periodic_faces(void **state)
{
    (void)state;
    flow *run = flow_open(POOL, "simulation.periodic=x; water.pool.velocity=1 0; solid.box.translate=0 0.16; "
                                "solid.box.velocity=1 0; solid.box.free=x y");
    flow_advance(run, 0.5);
    assert_near(flow_measure(run, "at_x"), 0.74, 0.002);
    assert_near(flow_measure(run, "at_y"), 0.32, 0.002);
    flow_close(run);
}

static void a_raft_leaves_by_an_outlet(void **state)
{
    (void)state;
    flow *run = flow_open(
        POOL "[inlet.river]\nface = -x\nlevel = 0.32\nvelocity = 0.6 0\n[outlet.end]\nface = +x\nlevel = 0.32\n",
        "water.pool.velocity=0.6 0; solid.box.translate=0.1 0.16; solid.box.velocity=0.6 0");
    flow_advance(run, 1.4);
    assert_between(flow_measure(run, "at_x"), 0.48 + 0.08 + 0.05, 1);
    assert_contains(run->messages, "solid.box");
    expect_within(run, flow_measure(run, "particles") / (24 * 16), 0.9, 1.1);
    flow_close(run);
}

static void threads_and_restarts_change_no_byte(void **state)
{
    (void)state;
    check_resumes(HARBOUR, "");
    check_resumes(HARBOUR, "pipeline.solver=dfsph; pipeline.boundary=clamp");
    run_until(HARBOUR, "threads=3", "threaded", INT64_MAX);
    assert_string_equal(differences("straight-1", "threaded"), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(the_coupling_is_stable_for_light_and_heavy),
                                       FLOW_TEST(a_blob_hands_over_its_momentum),
                                       FLOW_TEST(a_box_finds_its_draught),
                                       FLOW_TEST(a_box_on_the_floor_feels_its_buoyancy),
                                       FLOW_TEST(a_block_lands_flat_and_lies_still),
                                       FLOW_TEST(pinched_particles_do_not_throw_a_block_off),
                                       FLOW_TEST(a_raft_drifts_across_periodic_faces),
                                       FLOW_TEST(a_raft_leaves_by_an_outlet),
                                       FLOW_TEST(threads_and_restarts_change_no_byte)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
