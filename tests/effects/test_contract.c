/* What the host promises any effect. */
#include "mpi/launch.h"
#include "output/resumes.h"

#include <weir/table.h>

#define POOL                                                                                                           \
    "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 0.1\nreference_speed = 2\n"                               \
    "[tank]\nmin = 0 0\nmax = 0.4 0.3\n[water.pool]\nmin = 0 0\nmax = 0.4 0.16\n"
#define PUSHED POOL "[effect.push]\ntype = push\n[probe.load]\ntype = force\non = tank\n"

/* Every shipped effect, one of them twice, and a body force. */
#define CROWDED                                                                                                        \
    SURGE "[effect.beach]\ntype = sponge\nmin = 0.2 0\nmax = 0.6 0.4\n[effect.skin]\ntype = surface-tension\n"         \
          "coefficient = 1\n[effect.eddies]\ntype = smagorinsky\n"                                                     \
          "[effect.mud]\ntype = bingham\nyield_stress = 20\nshape = sphere\ncenter = 0 0\nradius = 0.15\n"             \
          "[effect.ink]\ntype = tracer\ndiffusivity = 0.01\ninitial = x < 0.1\n"                                       \
          "[effect.heat]\ntype = tracer\ndiffusivity = 0.003\nsource = 1 + t * y\nmin = 0.2 0\nmax = 0.3 0.1\n"        \
          "[effect.wind]\ntype = push\nforce = y * cos(t), 0\n"

static void expect_to_slide(const char *solver, const char *wall)
{
    flow *run = flow_open(PUSHED, formatted("pipeline.solver=%s; pipeline.boundary=%s; simulation.periodic=x; "
                                            "effect.push.force=3 0; effect.more.type=push; effect.more.force=40*t, 0",
                                            solver, wall));
    flow_advance(run, 0.1);
    double *velocity = flow_read(run, "velocity"), mean = 0, count = (double)run->summary->present;
    for (int64_t i = 0; i < run->summary->present; i++)
        mean += velocity[3 * i] / count;
    expect_within(run, mean, 0.5 - 20 * run->summary->dt * 0.1 - 0.005, 0.5 + 20 * run->summary->dt * 0.1 + 0.005);
    expect_within(run, flow_measure(run, "load_x"), -5, 5); /* the effects push with 450 N/m */
    free(velocity);
    flow_close(run);
}

/* 3 t + 20 t^2, to the first order of the step. */
static void every_solver_takes_the_sum_of_the_effects_and_no_load_counts_it(void **state)
{
    (void)state;
    FOR_PLUGINS (solver, WEIR_SOLVER)
        expect_to_slide(solver, "fixed-ghost");
    expect_to_slide("consistent", "penalty");
    expect_to_slide("frozen-solver", "fixed-ghost");
    expect_to_slide("frozen-solver", "frozen-penalty");
    expect_to_slide("ballistic", "fixed-ghost");
}

/* Along a periodic axis neither is a weight, which a half space would push against. */
static void an_old_solver_and_wall_feel_an_effect_as_they_do_gravity(void **state)
{
    (void)state;
    const char *old = "pipeline.solver=frozen-solver; pipeline.boundary=frozen-penalty; simulation.periodic=x";
    flow *plain = flow_open(PUSHED, formatted("%s; effect.push.enabled=off; simulation.gravity=5 -9.81", old));
    flow *pushed = flow_open(PUSHED, formatted("%s; effect.push.force=5 0", old));
    flow_advance(plain, 0.1), flow_advance(pushed, 0.1);
    expect_within(pushed, flow_measure(pushed, "kinetic_energy") / flow_measure(plain, "kinetic_energy"), 0.999, 1.001);
    FOR_EACH (column, LIST_OF("load_x", "load_y")) /* the effect pushes with 320 N/m */
        expect_within(pushed, flow_measure(pushed, column) - flow_measure(plain, column), -1, 1);
    flow_close(plain), flow_close(pushed);
}

static void walls_bear_a_body_force_as_they_do_gravity(void **state)
{
    (void)state;
    FOR_PLUGINS (wall, WEIR_BOUNDARY) {
        const char *common = formatted("pipeline.boundary=%s; water.pool.pressure=9810*(0.16-y)", wall);
        flow *plain = flow_open(PUSHED, common);
        flow *split = flow_open(PUSHED, formatted("%s; simulation.gravity=0 -7.81; effect.push.force=0 -2", common));
        flow_advance(plain, 0.05), flow_advance(split, 0.05);
        /* Unaided, a wall lacks a fifth of a layer's weight, which in this time makes several mm/s. */
        expect_within(split, flow_measure(split, "max_speed") - flow_measure(plain, "max_speed"), -INFINITY, 2e-4);
        expect_within(split, flow_measure(split, "load_y") / flow_measure(plain, "load_y"), 0.999, 1.001);
        flow_close(plain), flow_close(split);
    }
}

typedef double depth_at(const double *at); /* negative outside; NaN if only inside is known */

static double in_box(const double *at)
{
    return at[0] - 100.2;
}

static double in_band(const double *at)
{
    return 0.1 - fabs(at[0] - 0.2);
}

static double in_disc(const double *at)
{
    return 0.05 - hypot(at[0] - 0.2, at[1] - 0.08);
}

static double in_wedge(const double *at)
{
    return at[0] - at[1] > 0.21 ? NAN : -1;
}

static double in_ball(const double *at)
{
    return 0.07 - hypot(hypot(at[0] - 0.2, at[1] - 0.08), at[2] - 0.08);
}

static void expect_region(const char *settings, depth_at *exact)
{
    flow *run = flow_open(POOL "[effect.ink]\ntype = tracer\ninitial = 1\n[output]\nfields = region_depth\n", settings);
    double *at = flow_read(run, "position"), *ink = flow_read(run, "ink"), *depth = flow_read(run, "region_depth");
    double inside = 0, slack = 0.25 * 0.02;
    for (int64_t i = 0; i < run->summary->present; i++) {
        double right = exact(at + 3 * i);
        inside += ink[i];
        if (!(fabs(right) < slack))
            expect_within(run, ink[i], !(right < 0), !(right < 0));
        if (right > slack)
            expect_within(run, depth[i], right - slack, right + slack);
    }
    expect_within(run, inside, 15, 0.6 * (double)run->summary->present);
    free(at), free(ink), free(depth);
    flow_close(run);
}

/* The floor, the tank's end and the air are not sides that face the water. */
static void a_region_is_any_shape_and_its_depth_counts_from_the_water(void **state)
{
    (void)state;
    expect_region("tank.translate=100 0; water.pool.translate=100 0; effect.ink.min=100.2 0; effect.ink.max=900 0.2",
                  in_box);
    expect_region("effect.ink.min=0.1 0; effect.ink.max=0.3 0.2", in_band);
    expect_region("effect.ink.shape=sphere; effect.ink.center=0.2 0.08; effect.ink.radius=0.05", in_disc);
    expect_region("effect.ink.shape=polygon; effect.ink.points=0.21 0, 0.51 0, 0.51 0.3", in_wedge);
    expect_region("simulation.dimension=3; tank.min=0 0 0; tank.max=0.4 0.3 0.16; water.pool.min=0 0 0; "
                  "water.pool.max=0.4 0.16 0.16; effect.ink.shape=sphere; effect.ink.center=0.2 0.08 0.08; "
                  "effect.ink.radius=0.07",
                  in_ball);
}

static void an_effect_pushes_only_inside_its_region(void **state)
{
    (void)state;
    flow *run = flow_open(PUSHED, "pipeline.solver=ballistic; effect.push.force=0, x; effect.push.radius=2; "
                                  "effect.push.min=0.2 0; effect.push.max=0.4 0.3");
    flow_step(run);
    double *at = flow_read(run, "position"), *velocity = flow_read(run, "velocity");
    for (int64_t i = 0; i < run->summary->present; i++)
        assert_near(velocity[3 * i + 1] / run->summary->dt, at[3 * i] > 0.2 ? at[3 * i] : 0, 1e-6);
    free(at), free(velocity);
    flow_close(run);
}

static void threads_and_resumes_change_no_byte(void **state)
{
    (void)state;
    check_resumes(CROWDED, "");
    check_resumes(CROWDED, "pipeline.solver=dfsph; pipeline.boundary=mirror");
    check_resumes(CROWDED, "pipeline.solver=frozen-solver; pipeline.boundary=penalty");
    run_until(CROWDED, "simulation.spacing=0.004; simulation.steps=12", "one", INT64_MAX);
    run_until(CROWDED, "simulation.spacing=0.004; simulation.steps=12; threads=3", "three", INT64_MAX);
    assert_same_results("one", "three");
}

static double last_value(const char *folder, const char *name)
{
    weir_error error = {0};
    weir_table *table = weir_table_read(scratch_path(formatted("%s/series.csv", folder)), &error);
    int column = table ? weir_table_column(table, name, &error) : -1;
    if (column < 0)
        fail_msg("%s", error.message);
    double value = table->values[(table->rows - 1) * table->columns + (size_t)column];
    weir_table_free(table);
    return value;
}

static void assert_runs_alike(const char *launcher, const char *settings)
{
    write_scratch("crowded.ini", CROWDED);
    assert_succeeds("weir run crowded.ini -o usual --force --threads 1");
    assert_succeeds("rm -rf other && %s '" BUILD_FOLDER "/tests/mpi/mpi_batch' 'crowded.ini; other; %s'", launcher,
                    settings);
    FOR_EACH (name, LIST_OF("kinetic_energy", "force_x", "heat_total"))
        assert_near(last_value("other", name) / last_value("usual", name), 1, 1e-3);
    assert_near(last_value("other", "ink_total"), 0.1 * 0.2, 1e-8);
}

static void a_device_with_its_own_memory_agrees(void **state)
{
    (void)state;
    assert_runs_alike("", "device=sealed");
}

static void ranks_agree(void **state)
{
    (void)state;
    if (!can_launch())
        skip();
    assert_runs_alike(MPIRUN " -n 2", "");
}

static void the_written_config_repeats_the_run_and_guards_the_resume(void **state)
{
    (void)state;
    write_scratch("crowded.ini", CROWDED);
    assert_succeeds("weir run crowded.ini -o first --threads 1 && weir run first/config.ini -o second --threads 1");
    assert_succeeds("cmp first/series.csv second/series.csv && grep -qa 'Name=\"heat\"' first/frames/fluid_00001.vtu");
    assert_contains(assert_succeeds("weir check crowded.ini"), "tracer (heat)");
    const char *changes[][2] = {{"effect.ink.diffusivity=0.02", "effect.ink.diffusivity was"},
                                {"effect.ink.initial=y", "effect.ink.initial was"},
                                {"effect.eddies.type=surface-tension", "effect.eddies.type was"},
                                {"effect.heat.enabled=off", "effect.heat"}};
    for (size_t k = 0; k < sizeof changes / sizeof *changes; k++)
        assert_ends(WEIR_BAD_INPUT, changes[k][1], "weir run crowded.ini -o first --resume --set %s", changes[k][0]);
}

static void bad_input_is_refused_with_its_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"effect.a.rate=1", "[effect.a] needs a value for type"},
        {"effect.a.type=spunge", "did you mean sponge?"},
        {"effect.a.type=wcsph", "not an effect plugin"},
        {"pipeline.solver=sponge", "is an effect plugin"},
        {"effects.a.type=sponge", "did you mean [effect.a]?"},
        {"effect.type=sponge", "did you mean [effect.NAME]?"},
        {"effect.a.type=sponge", "effect.a: "},
        {"effect.a.type=bingham", "yield_stress"},
        {"effect.a.type=tracer; effect.a.difusivity=1", "did you mean diffusivity?"},
        {"effect.a.type=tracer; effect.a.diffusivity=-1", "effect.a.diffusivity: must be"},
        {"effect.a.type=tracer; effect.a.initial=q", "is not a formula"},
        {"effect.a.type=tracer; effect.a.initial=log(x - 0.2)", "effect.a.initial is not a finite number at x = "},
        {"effect.a.type=tracer; effect.a.enabled=maybe", "on or off"},
        {"effect.a.type=tracer; effect.a.min=0 0", "needs a value for max"},
        {"effect.a.type=tracer; effect.a.min=0 0; effect.a.max=1 0", "must be above min"},
        {"effect.a.type=tracer; effect.a.min=5 0; effect.a.max=6 1", "outside the tank"},
        {"effect.a.type=push; effect.a.force=x", "gives 1 value"},
        {"effect.a.type=sponge; effect.a.velocity=1 2 3", "needs 2 numbers"},
        {"effect.pressure.type=tracer", "there is a field pressure already"},
        {"effect.q.type=tracer; probe.q.type=flow; probe.q.at=0.1 0", "both have a column q_total"}};
    for (size_t k = 0; k < sizeof cases / sizeof *cases; k++) {
        flow *run = flow_try(POOL, cases[k][0]);
        assert_contains(run->error.message, cases[k][1]);
        assert_int_equal(run->error.status, WEIR_BAD_INPUT);
        flow_close(run);
    }
}

/* Sliding water slows as exp(-5 t), and grows older. */
static void the_template_runs_as_it_is(void **state)
{
    (void)state;
    write_scratch("pool.ini", POOL "velocity = 1 0\n");
    assert_succeeds(
        "weir new effect reeds && XDG_CACHE_HOME=$PWD/cache weir run pool.ini -o reeds --threads 1 --plugins "
        "reeds.c --set effect.age.type=reeds --set simulation.periodic=x");
    assert_near(last_value("reeds", "max_speed"), exp(-0.5), 0.005);
    assert_near(last_value("reeds", "age_total"), 0.1 * 0.4 * 0.16, 1e-7);
}

int main(void)
{
    setenv("WEIR_PLUGIN_PATH", BUILD_FOLDER "/tests/effects/plugins:" BUILD_FOLDER "/tests/compatibility/plugins", 1);
    const struct CMUnitTest tests[] = {FLOW_TEST(every_solver_takes_the_sum_of_the_effects_and_no_load_counts_it),
                                       FLOW_TEST(an_old_solver_and_wall_feel_an_effect_as_they_do_gravity),
                                       FLOW_TEST(walls_bear_a_body_force_as_they_do_gravity),
                                       FLOW_TEST(a_region_is_any_shape_and_its_depth_counts_from_the_water),
                                       FLOW_TEST(an_effect_pushes_only_inside_its_region),
                                       FLOW_TEST(threads_and_resumes_change_no_byte),
                                       FLOW_TEST(a_device_with_its_own_memory_agrees),
                                       FLOW_TEST(ranks_agree),
                                       FLOW_TEST(the_written_config_repeats_the_run_and_guards_the_resume),
                                       FLOW_TEST(bad_input_is_refused_with_its_cause),
                                       FLOW_TEST(the_template_runs_as_it_is)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
