/* How water starts: against slanted walls, round solids, and where bodies overlap. */
#include "cases.h"

#define POOL                                                                                                           \
    PLANE(0.025)                                                                                                       \
    "[tank]\nmin = 0 0\nmax = 0.8 0.6\n"                                                                               \
    "[water.pool]\nmin = 0 0\nmax = 0.8 0.4\n"
static const double SPACING = 0.025, DEPTH = 0.4;

/* A piece of wall, in the x-y plane, with the water on its left. */
typedef struct side {
    double x, y, end_x, end_y;
} side;

static double distance_to(side wall, const double *at)
{
    double x = wall.end_x - wall.x, y = wall.end_y - wall.y;
    double along = fmin(fmax(((at[0] - wall.x) * x + (at[1] - wall.y) * y) / (x * x + y * y), 0), 1);
    return hypot(at[0] - wall.x - along * x, at[1] - wall.y - along * y);
}

/* The first particles are those that are the nearest to some point of a wetted wall, a spacing or more from its ends.
 */
static void expect_first_layer(flow *run, const side *walls, size_t wall_count, double spacing, double z)
{
    double *positions = flow_read(run, "position"), *end = positions + 3 * run->summary->present;
    double nearest_gap = INFINITY, widest_gap = 0;
    for (const side *wall = walls; wall < walls + wall_count; wall++) {
        for (const double *at = positions; at < end; at += 3)
            nearest_gap = fmin(nearest_gap, distance_to(*wall, at) / spacing);
        int samples = (int)(4 * hypot(wall->end_x - wall->x, wall->end_y - wall->y) / spacing);
        for (int sample = 4; sample <= samples - 4; sample++) {
            double x = wall->x + (wall->end_x - wall->x) * sample / samples, least = INFINITY, gap = INFINITY;
            double y = wall->y + (wall->end_y - wall->y) * sample / samples;
            const double *first = positions;
            for (const double *at = positions; at < end; at += 3)
                if (hypot(hypot(at[0] - x, at[1] - y), at[2] - z) < least)
                    least = hypot(hypot(at[0] - x, at[1] - y), at[2] - z), first = at;
            for (size_t k = 0; k < wall_count; k++)
                gap = fmin(gap, distance_to(walls[k], first) / spacing);
            widest_gap = y < DEPTH - 2 * spacing ? fmax(widest_gap, gap) : widest_gap;
        }
    }
    expect_within(run, nearest_gap, 0.25, 0.75);
    expect_within(run, widest_gap, 0.25, 0.75);
    free(positions);
}

static void the_first_particles_sit_half_a_spacing_from_a_wedge(void **state)
{
    (void)state;
    /* At 45 degrees a row of the lattice lies on the slope itself. */
    static const double degrees[] = {10, 20, 30, 45, 45.5, 60, 75};
    for (size_t k = 0; k < sizeof degrees / sizeof *degrees; k++) {
        double slope = tan(degrees[k] * M_PI / 180), half = fmin(0.2, 0.3 / slope), top = half * slope;
        side walls[] = {
            {0, 0.6, 0, 0},          {0, 0, 0.4 - half, 0}, {0.4 - half, 0, 0.4, top}, {0.4, top, 0.4 + half, 0},
            {0.4 + half, 0, 0.8, 0}, {0.8, 0, 0.8, 0.6}};
        flow *run = flow_open(POOL, formatted("solid.wedge.shape=polygon; solid.wedge.points=%g 0, %g 0, 0.4 %g",
                                              0.4 - half, 0.4 + half, top));
        expect_first_layer(run, walls, 6, SPACING, 0);
        flow_close(run);
    }
}

static void the_first_particles_sit_half_a_spacing_from_a_beach(void **state)
{
    (void)state;
    static const int degrees[] = {30, 45, 70};
    for (int k = 0; k < 6; k++) {
        int angle = degrees[k % 3];
        double rise = 0.5 * tan(angle * M_PI / 180);
        side walls[] = {{0, 0.6, 0, 0}, {0, 0, 0.3, 0}, {0.3, 0, 0.8, rise}, {0.8, rise, 0.8, rise + 0.6}};
        flow *run = k < 3 ? flow_open(POOL "[solid.beach]\nmin = 0 -2\nmax = 2 0\ntranslate = 0.3 0\n",
                                      formatted("solid.beach.rotate=%d", angle))
                          : flow_open(SPACE(0.04) "[tank]\nmin = 0 0 0\nmax = 0.8 0.6 0.24\n"
                                                  "[water.pool]\nmin = 0 0 0\nmax = 0.8 0.4 0.24\n"
                                                  "[solid.beach]\nmin = 0 -2 -1\nmax = 2 0 1\ntranslate = 0.3 0 0\n",
                                      formatted("solid.beach.rotate=0 0 %d", angle));
        expect_first_layer(run, walls, 4, k < 3 ? SPACING : 0.04, k < 3 ? 0 : 0.1);
        flow_close(run);
    }
}

static void a_lattice_in_balance_is_not_moved(void **state)
{
    (void)state;
    const char *text = PLANE(0.025) "[tank]\nmin = 0 0\nmax = 0.8 0.6\n"
                                    "[water.left]\nmin = 0 0\nmax = 0.3 0.4\n"
                                    "[water.right]\nmin = 0.3 0\nmax = 0.6 0.4\n"
                                    "[solid.block]\nmin = 0.1 0.1\nmax = 0.2 0.2\n";
    FOR_EACH (kernel, LIST_OF("kernel.support=2.2", "kernel.support=3", "kernel.type=cubic; kernel.support=2",
                              "kernel.type=quintic; kernel.support=4", "kernel.type=mueller")) {
        flow *run = flow_open(text, kernel);
        double *at = flow_read(run, "position"), moved = 0;
        for (int64_t k = 0; k < 3 * run->summary->present; k++)
            moved = k % 3 < 2 ? fmax(moved, fabs(remainder(at[k] / SPACING - 0.5, 1))) : moved;
        expect_within(run, moved, 0, 1e-4);
        free(at);
        flow_close(run);
    }
}

/* Whatever is done, a particle at the surface may have a fifth of a spacing to fall, and so reach sqrt(0.4 g dx): the
 * limit of 0.1 sqrt(g H) needs water about 40 particles deep. */
#define WELL PLANE(0.025) "[tank]\nmin = 0 0\nmax = 0.5 1.2\n"
#define FULL_WELL WELL "[water.a]\nmin = 0 0\nmax = 0.5 1\n"

/* Two things forbid that limit elsewhere. The iterative solvers sum the density, so their water drops by what a cut
 * lattice lacks of its volume: 0.3 dx gives 0.12. And a wall method that sees planes finds the water up to 7% too dense
 * at a solid's edge, which they then push away. */
static double calm_speed(const flow *run, bool has_solid)
{
    if (uses(run, WEIR_SOLVER, "wcsph"))
        return 0.1;
    return sees_planes(run) && has_solid ? 0.18 : 0.13;
}

static void expect_calm_start(const char *text, double left_out, double margin)
{
    FOR_EACH (pair, flow_pairs()) {
        flow *run = flow_open(text, pair);
        assert_near((double)run->summary->left_out, left_out, margin);
        double top_speed = top_speed_until(run, 0.1) / sqrt(GRAVITY * 1);
        expect_within(run, top_speed, 0, calm_speed(run, strstr(text, "[solid.")));
        assert_int_equal(run->summary->penetrated, 0);
        flow_close(run);
    }
}

static void water_over_a_wedge_starts_calm(void **state)
{
    (void)state;
    expect_calm_start(FULL_WELL "[solid.wedge]\nshape = polygon\npoints = 0.1 0, 0.4 0, 0.25 0.15\n", 36, 6);
}

static void water_on_a_beach_starts_calm(void **state)
{
    (void)state;
    expect_calm_start(FULL_WELL "[solid.beach]\nshape = polygon\npoints = 0.5 0, 0.5 1.1, 0.15 0\n", 305.5, 4);
}

static void a_solid_in_the_water_is_left_out(void **state)
{
    (void)state;
    expect_calm_start(FULL_WELL "[solid.block]\nmin = 0.15 0.4\nmax = 0.35 0.55\n", 8 * 6, 0);
    expect_calm_start(FULL_WELL "[solid.block]\nmin = 0.16 0.407\nmax = 0.345 0.56\n", 8 * 6, 0);
    expect_calm_start(FULL_WELL "[solid.disc]\nshape = sphere\ncenter = 0.26 0.5\nradius = 0.1\n", M_PI * 16, 3);
}

static void overlapping_water_is_left_out(void **state)
{
    (void)state;
#define LEFT_PART WELL "[water.left]\nmin = 0 0\nmax = 0.3 1\n"
    expect_calm_start(LEFT_PART "[water.right]\nmin = 0.2 0\nmax = 0.5 1\n", 4 * 40, 0);
    /* The second lattice is out of step with the first: the seam is too tight, or too wide. */
    expect_calm_start(LEFT_PART "[water.right]\nmin = 0.195 0\nmax = 0.5 1\n", 4 * 40, 0);
    expect_calm_start(LEFT_PART "[water.right]\nmin = 0.21 0\nmax = 0.5 1\n", 4 * 40, 0);
}

static void a_tank_that_is_no_whole_number_of_spacings_wide_starts_calm(void **state)
{
    (void)state;
    expect_calm_start(PLANE(0.025) "[tank]\nmin = 0 0\nmax = 0.31 1.2\n"
                                   "[water.a]\nmin = 0 0\nmax = 0.31 1\n",
                      0, 0);
}

/* 57,000 particles, which are packed in fewer and longer steps. The tank's far side lies 0.4 spacings past the lattice.
 */
#define LARGE_POOL                                                                                                     \
    PLANE(0.0025)                                                                                                      \
    "[tank]\nmin = 0 0\nmax = 1.001 0.6\n[water.pool]\nmin = 0 0\nmax = 1.001 0.4\n"                                   \
    "[solid.wedge]\nshape = polygon\npoints = 0.2 0, 0.6 0, 0.4 0.12\n"

static void many_particles_settle_with_every_kernel(void **state)
{
    (void)state;
    const side walls[] = {{0.2, 0, 0.4, 0.12}, {0.4, 0.12, 0.6, 0}, {1.001, 0.3, 1.001, 0.35}};
    FOR_EACH (kernel, LIST_OF("kernel.type=wendland", "kernel.type=cubic", "kernel.type=quintic; kernel.support=4",
                              "kernel.type=mueller")) {
        flow *run = flow_open(LARGE_POOL, kernel);
        assert_true(run->summary->particles > 50000);
        double *at = flow_read(run, "position"), nearest = INFINITY, moved_far_off = 0;
        for (const double *each = at; each < at + 3 * run->summary->present; each += 3) {
            for (int k = 0; k < 3; k++)
                nearest = fmin(nearest, distance_to(walls[k], each) / 0.0025);
            if (each[0] < 0.2 && each[1] > 0.3)
                moved_far_off = fmax(moved_far_off, fabs(remainder(each[0] / 0.0025 - 0.5, 1)));
        }
        expect_within(run, nearest, 0.35, 0.55);
        expect_within(run, moved_far_off, 0, 0.01);
        flow_advance(run, 0.002);
        expect_within(run, flow_measure(run, "max_speed") / sqrt(GRAVITY * DEPTH), 0, 0.005);
        free(at);
        flow_close(run);
    }
}

static void many_particles_are_packed_alike_on_any_threads(void **state)
{
    (void)state;
    flow *one = flow_open(LARGE_POOL, "threads=1"), *three = flow_open(LARGE_POOL, "threads=3");
    double *first = flow_read(one, "position"), *second = flow_read(three, "position");
    assert_memory_equal(first, second, 3 * (size_t)one->summary->present * sizeof *first);
    free(first);
    free(second);
    flow_close(one);
    flow_close(three);
}

static void set_up_keeps_to_the_threads_that_it_is_given(void **state)
{
    (void)state;
    write_scratch("pool.ini", LARGE_POOL);
    command_result check = run_command("OMP_NUM_THREADS=5 OMP_DISPLAY_AFFINITY=true OMP_AFFINITY_FORMAT='team of %%N' "
                                       "weir check pool.ini --threads 2 --set simulation.duration=1 2>&1");
    assert_int_equal(check.status, 0);
    assert_contains(check.output, "team of 2");
    assert_null(strstr(check.output, "team of 5"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {FLOW_TEST(the_first_particles_sit_half_a_spacing_from_a_wedge),
                                       FLOW_TEST(the_first_particles_sit_half_a_spacing_from_a_beach),
                                       FLOW_TEST(a_lattice_in_balance_is_not_moved),
                                       FLOW_TEST(water_over_a_wedge_starts_calm),
                                       FLOW_TEST(water_on_a_beach_starts_calm),
                                       FLOW_TEST(a_solid_in_the_water_is_left_out),
                                       FLOW_TEST(overlapping_water_is_left_out),
                                       FLOW_TEST(a_tank_that_is_no_whole_number_of_spacings_wide_starts_calm),
                                       FLOW_TEST(many_particles_settle_with_every_kernel),
                                       FLOW_TEST(many_particles_are_packed_alike_on_any_threads),
                                       FLOW_TEST(set_up_keeps_to_the_threads_that_it_is_given)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
