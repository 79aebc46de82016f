/* The probe `flow`, and probes that are limited to a region. */
#include "scenarios/cases.h"

/* ---- Flow ---- */

/* A stream of 0.2 m by 0.5 m/s, with nothing to slow it. Two of the planes lie on the periodic faces. */
static const char stream[] = PLANE(0.02) "periodic = x\n[tank]\nmin = 0 0\nmax = 0.3 0.4\n"
                                         "[water.pool]\nmin = 0 0\nmax = 0.3 0.2\nvelocity = 0.5 0\n"
                                         "[probe.q]\ntype = flow\nat = 0.123 0\n"
                                         "[probe.seam]\ntype = flow\nat = 0 0\n"
                                         "[probe.back]\ntype = flow\nat = 0.3 0\ndirection = -x\nmin = 0.3 0\n"
                                         "[probe.slant]\ntype = flow\nat = 0.15 0.1\ndirection = 2 1\n"
                                         "[probe.low]\ntype = flow\nat = 0.1 0\nmin = 0.1 0\nmax = 0.1 0.08\n";

static void a_stream_has_its_discharge_at_every_step(void **state)
{
    (void)state;
    static const struct {
        const char *name;
        double discharge;
    } planes[] = {{"q", 0.1}, {"seam", 0.1}, {"back", -0.1}, {"slant", 0.1}, {"low", 0.04}};
    flow *run = flow_open(stream, "output.series_interval=0");
    for (; run->summary->time < 0.7; flow_step(run))
        for (size_t k = 0; k < sizeof planes / sizeof *planes && run->summary->steps % 7 == 0; k++) {
            expect_within(run, flow_measure(run, planes[k].name) / planes[k].discharge, 0.99, 1.01);
            double excess =
                flow_measure(run, formatted("%s_total", planes[k].name)) - planes[k].discharge * run->summary->time;
            expect_within(run, excess / (0.02 * 0.02), -0.5, 0.5); /* particles */
        }
    flow_close(run);
}

static void so_it_has_in_3d(void **state)
{
    (void)state;
    flow *run = flow_open(SPACE(0.025) "periodic = x z\n[tank]\nmin = 0 0 0\nmax = 0.2 0.2 0.15\n"
                                       "[water.pool]\nmin = 0 0 0\nmax = 0.2 0.1 0.15\nvelocity = 0.3 0 0.5\n"
                                       "[probe.q]\ntype = flow\nat = 0 0 0.07\ndirection = +z\n",
                          "");
    flow_advance(run, 0.1);
    expect_within(run, flow_measure(run, "q") / (0.5 * 0.2 * 0.1), 0.99, 1.01);
    expect_within(run, flow_measure(run, "q_total") / (0.1 * 0.5 * 0.2 * 0.1), 0.99, 1.01);
    flow_close(run);
}

/* Of the water past x, with each particle a square. */
static double volume_past(flow *run, double x, double spacing)
{
    double *at = flow_read(run, "position"), volume = 0;
    for (int64_t i = 0; i < run->summary->present; i++)
        volume += spacing * fmin(fmax(at[3 * i] - x + spacing / 2, 0), spacing);
    free(at);
    return volume;
}

/* The window begins at the step's top, and its plane is the step's face: water rises along that, and turns in. */
static void the_total_is_the_water_that_crossed(void **state)
{
    (void)state;
    FOR_EACH (solver, LIST_OF("consistent", "dfsph")) {
        flow *run = flow_open(WAVE "[probe.over]\ntype = flow\nat = 0.45 0\n"
                                   "[probe.crest]\ntype = flow\nat = 0.4 0.1\nmin = 0.4 0.1\n",
                              formatted("pipeline.solver=%s; output.series_interval=0", solver));
        double summed = 0, particle = 0.02 * 0.02;
        while (run->summary->time < 0.6) {
            flow_step(run);
            summed += flow_measure(run, "crest") * run->summary->dt;
        }
        expect_within(run, flow_measure(run, "over_total") / particle, 40, 225);
        expect_within(run, (flow_measure(run, "over_total") - volume_past(run, 0.45, 0.02)) / particle, -1e-3, 1e-3);
        expect_within(run, (flow_measure(run, "crest_total") - volume_past(run, 0.4, 0.02)) / particle, -1, 1);
        expect_within(run, (summed - flow_measure(run, "crest_total")) / particle, -2, 2);
        flow_close(run);
    }
}

/* A plane that moves through still water, on a solid that is out of it. */
static void a_plane_moves_with_its_wall(void **state)
{
    (void)state;
    flow *run = flow_open(PLANE(0.02) "[tank]\nmin = 0 0\nmax = 0.4 0.3\n[water.pool]\nmin = 0 0\nmax = 0.4 0.1\n"
                                      "[solid.cart]\nmin = 0.1 0.2\nmax = 0.16 0.26\nvelocity = 0.5 0\n"
                                      "[probe.q]\ntype = flow\non = cart\nat = 0.1 0\nmin = 0.1 0\nmax = 0.1 0.06\n",
                          "");
    expect_within(run, flow_measure(run, "q") / (-0.5 * 0.06), 0.99, 1.01);
    flow_advance(run, 0.3);
    expect_within(run, flow_measure(run, "q") / (-0.5 * 0.06), 0.99, 1.01);
    expect_within(run, flow_measure(run, "q_total") / (-0.15 * 0.06), 0.99, 1.01);
    flow_close(run);
}

/* ---- Regions ---- */

static void a_region_hides_the_water_outside_it(void **state)
{
    (void)state;
    flow *run = flow_open(PLANE(0.02) "[tank]\nmin = 0 0\nmax = 1 0.6\n"
                                      "[water.low]\nmin = 0 0\nmax = 0.3 0.1\nvelocity = 1 0\n"
                                      "[water.high]\nmin = 0 0.1\nmax = 0.2 0.3\n"
                                      "[probe.upper]\ntype = front\nmin = 0 0.1\n"
                                      "[probe.rise]\ntype = front\ndirection = +y\nmin = 0.2 0\nmax = 1 1\n"
                                      "[probe.dry]\ntype = front\nmin = 0.5 0\n"
                                      "[probe.gauge]\ntype = height\nat = 0.1 0\nmax = 1 0.2\n"
                                      "[probe.u]\ntype = velocity\nat = 0.1 0.1\nmax = 1 0.1\n",
                          "");
    expect_within(run, flow_measure(run, "upper"), 0.199, 0.201);
    expect_within(run, flow_measure(run, "rise"), 0.099, 0.101);
    expect_within(run, flow_measure(run, "dry"), 0, 0);
    expect_within(run, flow_measure(run, "gauge"), 0.199, 0.201);
    expect_within(run, flow_measure(run, "u_x"), 0.999, 1.001);
    flow_close(run);
}

/* Still water, 0.4 m deep. The limits are half a particle's head at the mean depth. */
static void a_strip_of_a_wall_has_its_share_of_the_load(void **state)
{
    (void)state;
    FOR_EACH (wall, LIST_OF("fixed-ghost", "mirror", "clamp")) {
        flow *run = flow_open(PLANE(0.02) "[tank]\nmin = 0 0\nmax = 0.3 0.5\n[water.pool]\nmin = 0 0\nmax = 0.3 0.4\n"
                                          "[probe.strip]\ntype = force\non = tank\nmin = 0.3 0.1\nmax = 0.3 0.2\n"
                                          "[probe.side]\ntype = force\non = tank\nmin = 0.3 0\n"
                                          "[probe.all]\ntype = force\non = tank\n",
                              formatted("pipeline.boundary=%s", wall));
        flow_advance(run, 0.1);
        expect_within(run, flow_mean(run, "strip_x", 0.2, 10) / (DENSITY * GRAVITY * 0.25 * 0.1), 0.96, 1.04);
        expect_within(run, flow_mean(run, "side_x", 0.3, 10) / (DENSITY * GRAVITY * 0.2 * 0.4), 0.95, 1.05);
        expect_within(run, flow_measure(run, "all_x") / (DENSITY * GRAVITY * 0.2 * 0.4), -0.01, 0.01);
        flow_close(run);
    }
}

/* At each edge a face takes up to a third of a spacing's worth from its neighbour, or gives it. */
static void so_has_each_face_of_a_block(void **state)
{
    (void)state;
    flow *run = flow_open(PLANE(0.02) "[tank]\nmin = 0 0\nmax = 0.5 0.5\n[water.pool]\nmin = 0 0\nmax = 0.5 0.4\n"
                                      "[solid.block]\nmin = 0.1 0\nmax = 0.4 0.1\n"
                                      "[probe.left]\ntype = force\non = block\nmax = 0.1 1\n"
                                      "[probe.right]\ntype = force\non = block\nmin = 0.4 0\n"
                                      "[probe.top]\ntype = force\non = block\nmin = 0 0.1\n"
                                      "[probe.turn]\ntype = torque\non = block\nmin = 0 0.1\nat = 0.1 0\n"
                                      "[probe.all]\ntype = force\non = block\n",
                          "");
    flow_advance(run, 0.05);
    double top = flow_measure(run, "top_y"), sides = flow_measure(run, "left_y") + flow_measure(run, "right_y");
    expect_within(run, -top / (DENSITY * GRAVITY * 0.3), 0.3 - 0.04 / 3, 0.3 + 0.04 / 3);
    expect_within(run, flow_measure(run, "left_x") / (DENSITY * GRAVITY * 0.35), 0.1 - 0.02 / 3, 0.1 + 0.02 / 3);
    expect_within(run, flow_measure(run, "turn") / top, 0.149, 0.151);
    expect_within(run, (top + sides) / flow_measure(run, "all_y"), 0.999, 1.001);
    flow_close(run);
}

static void a_region_that_its_probe_misses_is_refused(void **state)
{
    (void)state;
    static const char *const mistakes[][2] = {{"probe.low.max=0.1 -1", "probe.low.max"},
                                              {"probe.low.at=0.2 0", "probe.low.at"},
                                              {"probe.q_total.at=0.1 0.1", "q_total"}};
    for (size_t k = 0; k < sizeof mistakes / sizeof *mistakes; k++) {
        flow *run = flow_try(stream, mistakes[k][0]);
        assert_null(run->simulation);
        assert_non_null(strstr(run->error.message, mistakes[k][1]));
        flow_close(run);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(a_stream_has_its_discharge_at_every_step),
                                       FLOW_TEST(so_it_has_in_3d),
                                       FLOW_TEST(the_total_is_the_water_that_crossed),
                                       FLOW_TEST(a_plane_moves_with_its_wall),
                                       FLOW_TEST(a_region_hides_the_water_outside_it),
                                       FLOW_TEST(a_strip_of_a_wall_has_its_share_of_the_load),
                                       FLOW_TEST(so_has_each_face_of_a_block),
                                       FLOW_TEST(a_region_that_its_probe_misses_is_refused)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
