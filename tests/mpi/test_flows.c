/* Several ranks compute the flow that one does. WEIR_TEST_FIGURES=1 prints how closely, and
 * WEIR_TEST_ALL_RANKS=1 takes each pair of a solver and a wall through every number of ranks. */
#include "bodies/scenes.h"
#include "mpi/launch.h"
#include "shared/report/frame.h"
#include "waves/flume.h"

#include <unistd.h>

/* 576 particles, which stop before they reach the far wall. */
static const char DAM[] = "[simulation]\ndimension = 3\nspacing = 0.025\nduration = 0.12\n"
                          "[tank]\nmin = 0 0 0\nmax = 0.6 0.4 0.15\n[water.column]\nmin = 0 0 0\nmax = 0.3 0.2 0.15\n"
                          "[output]\ninterval = 0\nseries_interval = 0.04\n";
static const double DAM_SPACING = 0.025, SURGE_SPACING = 0.02;

/* Gives mpi_batch a run for each of the settings, into the folders NAME-0, NAME-1, ... */
static const char *runs_of(const char *file, const char *name, const char *const *settings, const char *further)
{
    const char *words = "";
    for (int k = 0; settings[k]; k++)
        words = formatted("%s '%s; %s-%d; %s; %s'", words, file, name, k, settings[k], further);
    return words;
}

static void launch(int ranks, const char *runs)
{
    assert_succeeds("WEIR_PLUGIN_PATH='" FIXTURE_PLUGINS "' %s '" BUILD_FOLDER "/tests/mpi/mpi_batch' %s",
                    ranks > 1 ? formatted(MPIRUN " -n %d", ranks) : "", runs);
}

static frame last_frame(const char *folder, const char *collection)
{
    weir_error error = {0};
    frame_list list;
    frame last;
    if (!frame_list_read(scratch_path(folder), collection, &list, &error) ||
        !frame_read(list.entries[list.count - 1].path, &last, &error))
        fail_msg("%s", error.message);
    free(list.entries);
    return last;
}

/* The root mean square distance between each particle's places in two runs, which must hold the same particles. */
static double distance_between(const char *first, const char *second)
{
    frame one = last_frame(first, "fluid.pvd"), other = last_frame(second, "fluid.pvd");
    assert_int_equal(other.count, one.count);
    const point **places = calloc((size_t)summary_number(first, "particles"), sizeof(point *));
    for (size_t k = 0; k < one.count; k++)
        places[one.ids[k]] = &one.points[k];
    double sum = 0;
    for (size_t k = 0; k < other.count; k++) {
        const point *place = places[other.ids[k]];
        if (!place)
            fail_msg("%s has particle %lld twice, or %s lacks it", second, (long long)other.ids[k], first);
        sum += pow(place->x - other.points[k].x, 2) + pow(place->y - other.points[k].y, 2) +
               pow(place->z - other.points[k].z, 2);
        places[other.ids[k]] = NULL;
    }
    double distance = sqrt(sum / fmax((double)one.count, 1));
    free(places);
    frame_free(&one);
    frame_free(&other);
    return distance;
}

static void assert_flows_agree(const char *first, const char *second, const char *const *settings, double spacing,
                               double limit)
{
    int misses = 0;
    for (int k = 0; settings[k]; k++) {
        const char *one = formatted("%s-%d", first, k), *other = formatted("%s-%d", second, k);
        double spacings = distance_between(one, other) / spacing;
        misses += !(spacings < limit);
        if (!(spacings < limit) || getenv("WEIR_TEST_FIGURES"))
            print_message("%s [%s]: %.2g spacings\n", other, settings[k], spacings);
        assert_near(summary_number(other, "boundary_particles"), summary_number(one, "boundary_particles"), 0);
    }
    assert_int_equal(misses, 0);
}

/* The pairs take turns, so that each solver and each wall meets each number of ranks. */
static void a_dam_break_with_every_solver_and_wall(void **state)
{
    (void)state;
    write_scratch("dam.ini", DAM);
    for (int ranks = 2; ranks <= 4; ranks++) {
        const char *pairs[256] = {0}, **next = pairs, *alone = formatted("alone%d", ranks);
        const char *shared = formatted("dam%d", ranks);
        int solvers = 0;
        FOR_PLUGINS (solver, WEIR_SOLVER) {
            int turn = solvers++;
            FOR_PLUGINS (wall, WEIR_BOUNDARY)
                if (turn++ % 3 == ranks - 2 || getenv("WEIR_TEST_ALL_RANKS"))
                    *next++ = formatted("pipeline.solver=%s; pipeline.boundary=%s", solver, wall);
        }
        launch(1, runs_of("dam.ini", alone, pairs, ""));
        launch(ranks, runs_of("dam.ini", shared, pairs, ""));
        for (int k = 0; pairs[k]; k++) {
            assert_near(summary_number(formatted("%s-%d", shared, k), "removed"), 0, 0);
            assert_near(summary_number(formatted("%s-%d", shared, k), "ranks"), ranks, 0);
        }
        assert_flows_agree(alone, shared, pairs, DAM_SPACING, 0.05);
    }
}

#define WIDE "tank.max=1.5 0.4; water.column.max=1.2 0.12; solid.step.min=0.56 0; solid.step.max=0.64 0.06; "
#define ROLLING "tank.angular_amplitude=3; tank.period=0.6; output.boundary_particles=on; "
#define WRAPPING "simulation.periodic=x; solid.step.translate=0 0.3; "

/* The step at which a falling particle is found lost depends on the rebuilds, so these nine are long gone by the end.
 */
#define LEAKING                                                                                                        \
    "tank.open=-y; solid.step.min=0 0; water.drop.min=0.5 0; water.drop.max=0.56 0.06; water.drop.velocity=0 -4; "     \
    "simulation.duration=0.08"

/* The wide pool is several halos long, so that no rank sees all of it, and the fast one changes hands. */
#define RESUMED_FEATURES                                                                                               \
    WIDE ROLLING "exact.velocity=x, y; exact.pressure=1000*y", LEAKING,                                                \
        "water.column.max=0.04 0.02", /* two particles, so that a rank has none */                                     \
        WIDE WRAPPING "pipeline.boundary=soaking; water.column.velocity=3 0", WIDE "pipeline.boundary=trailing",       \
        "device=sealed; pipeline.boundary=soaking; simulation.steps=25", /* as a card */                               \
        WIDE "pipeline.smoothing=count; pipeline.solver=dfsph; pipeline.neighbours=tree"
static const char *const RESUMED[] = {RESUMED_FEATURES, NULL};
static const char *const FEATURES[] = {
    RESUMED_FEATURES,
    WIDE "pipeline.boundary=soaking",
    WIDE ROLLING "pipeline.boundary=mirror; pipeline.solver=pcisph",
    WIDE WRAPPING "pipeline.boundary=mirror; water.column.velocity=-1 0",
    WIDE "pipeline.boundary=static; boundary.static.pressure=density; pipeline.solver=iisph",
    WIDE "pipeline.smoothing=aslsph; solver.wcsph.density=summation; pipeline.neighbours=hash",
    WIDE "solid.step.rotate=20; solid.step.translate=0 -0.2; simulation.jitter=0.02",
    NULL};

static int run_features(void **state)
{
    (void)state;
    write_scratch("surge.ini", SURGE);
    launch(1, runs_of("surge.ini", "one", FEATURES, ""));
    return 0;
}

static void features_on_three_ranks_with_an_exact_resume(void **state)
{
    (void)state;
    launch(3, formatted("%s %s %s", runs_of("surge.ini", "three", FEATURES, ""),
                        runs_of("surge.ini", "stopped", RESUMED, "stop=13"),
                        runs_of("surge.ini", "stopped", RESUMED, "")));
    assert_flows_agree("one", "three", FEATURES, SURGE_SPACING, 0.005);
    assert_near(summary_number("three-1", "removed"), 9, 0);
    for (int k = 0; RESUMED[k]; k++)
        assert_same_results(formatted("three-%d", k), formatted("stopped-%d", k));
}

static void a_checkpoint_resumes_on_any_number_of_ranks(void **state)
{
    (void)state;
    launch(1, runs_of("surge.ini", "handed", RESUMED, "stop=5"));
    launch(4, runs_of("surge.ini", "handed", RESUMED, "stop=11"));
    launch(2, runs_of("surge.ini", "handed", RESUMED, "stop=19"));
    launch(1, runs_of("surge.ini", "handed", RESUMED, ""));
    assert_flows_agree("one", "handed", RESUMED, SURGE_SPACING, 0.005);
}

static void a_paddle_absorbs_alike_on_three_ranks(void **state)
{
    (void)state;
    const char *const *waves = LIST_OF("solid.paddle.ramp=0.2; simulation.duration=0.4",
                                       "solid.paddle.ramp=0; device=sealed; simulation.steps=25");
    write_scratch("flume.ini", SHORT_FLUME);
    launch(1, runs_of("flume.ini", "paddle", waves, ""));
    launch(3, formatted("%s %s %s", runs_of("flume.ini", "paddles", waves, ""),
                        runs_of("flume.ini", "paused", waves, "stop=20"), runs_of("flume.ini", "paused", waves, "")));
    assert_flows_agree("paddle", "paddles", waves, 0.05, 0.005);
    assert_same_results("paddles-0", "paused-0");
}

static void solids_float_alike_on_three_ranks(void **state)
{
    (void)state;
    if (access(ODE_MODULE, F_OK) != 0)
        skip();
    const char *const *cases = LIST_OF("simulation.duration=0.2", "device=sealed; simulation.steps=25");
    write_scratch("harbour.ini", HARBOUR);
    launch(1, runs_of("harbour.ini", "float", cases, ""));
    launch(3,
           formatted("%s %s %s", runs_of("harbour.ini", "floats", cases, ""),
                     runs_of("harbour.ini", "moored", cases, "stop=20"), runs_of("harbour.ini", "moored", cases, "")));
    assert_flows_agree("float", "floats", cases, 0.02, 0.02);
    assert_same_results("floats-0", "moored-0");
}

static void probes_and_totals_agree(void **state)
{
    (void)state;
    const char *command = "tail -1 %s-0/series.csv";
    char *one = (char *)assert_succeeds(command, "one"), *three = (char *)assert_succeeds(command, "three");
    for (; *one; one++, three++) {
        double expected = strtod(one, &one), value = strtod(three, &three);
        assert_near(value, expected, 1e-3 * fabs(expected));
    }
}

#define FLAT "[simulation]\ndimension = 2\nspacing = 0.01\nduration = 1\n"
#define TANK "[tank]\nmin = 0 0\nmax = 1.2 0.8\n"
#define SHELF "[solid.shelf]\nmin = 0.2 0.2\nmax = 0.95 0.25\n"

/* Levels cross from rank to rank along columns, and round walls. */
static void the_ranks_lay_the_water_and_walls_that_one_does(void **state)
{
    (void)state;
    const char *const scenes[] = {
        /* two levels that meet under a shelf, in lattices that are offset; and a drop that rests on nothing */
        FLAT TANK SHELF "[water.low]\nmin = 0 0\nmax = 0.6 0.4\n[water.high]\nmin = 0.503 0.004\nmax = 1.2 0.6\n"
                        "[water.drop]\nshape = sphere\ncenter = 0.2 0.6\nradius = 0.15\n",
        FLAT "gravity = 3 -9\n" TANK SHELF "[water.pool]\nmin = -1 -1\nmax = 2 0.5\n",
        /* two full chambers */
        FLAT TANK "[solid.deck]\nmin = -0.1 0.3\nmax = 1.3 0.35\n[water.all]\nmin = 0 0\nmax = 1.2 0.8\n",
        FLAT TANK "[water.pair]\nmin = 0 0\nmax = 0.01 0.02\n", /* so that some ranks have none */
        /* sites with periodic copies, and with two sides */
        FLAT "periodic = x\n" TANK "[solid.fin]\nmin = 0.4 0\nmax = 0.42 0.3\n[water.pool]\nmin = 0 0\nmax = 1.2 0.4\n",
        "[simulation]\ndimension = 3\nspacing = 0.02\nduration = 1\n[tank]\nmin = 0 0 0\nmax = 0.5 0.7 0.4\n"
        "[solid.ball]\nshape = sphere\ncenter = 0.2 0.4 0.2\nradius = 0.15\n"
        "[water.low]\nmin = 0 0 0\nmax = 0.2 0.45 0.4\n[water.high]\nmin = 0.2 0 0\nmax = 0.5 0.6 0.4\n"};
    for (size_t k = 0; k < sizeof scenes / sizeof *scenes; k++)
        write_scratch(formatted("lattice%zu.ini", k), scenes[k]);
    assert_succeeds(MPIRUN " -n 4 '" BUILD_FOLDER "/tests/mpi/mpi_lattice' lattice?.ini");
}

/* The water slides onto floor that other ranks have started, with passes over wall neighbours, and that they keep. */
static void each_rank_holds_only_some_of_the_walls(void **state)
{
    (void)state;
    write_scratch("slide.ini", "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 0.1\n"
                               "[tank]\nmin = 0 0\nmax = 4 200\n[output]\ninterval = 0\n"
                               "[water.slab]\nmin = 0 0\nmax = 0.4 0.08\nvelocity = 10 0\n");
    const char *const *walls = LIST_OF("pipeline.boundary=static; boundary.static.pressure=fluid",
                                       "tank.angular_amplitude=0.01; tank.period=1");
    launch(1, runs_of("slide.ini", "slid", walls, ""));
    launch(4, runs_of("slide.ini", "slides", walls, ""));
    assert_flows_agree("slid", "slides", walls, 0.02, 0.005);
    assert_between(summary_number("slides-0", "device_memory_bytes") / summary_number("slid-0", "device_memory_bytes"),
                   0, 0.3);
}

static void a_wall_particle_is_written_once(void **state)
{
    (void)state;
    frame walls = last_frame("three-0", "boundary.pvd");
    assert_true(walls.count > 100);
    for (size_t k = 0; k < walls.count; k++)
        for (size_t j = 0; j < k; j++)
            assert_memory_not_equal(&walls.points[k], &walls.points[j], sizeof(point));
    frame_free(&walls);
}

static void a_program_writes_and_saves_across_the_ranks(void **state)
{
    (void)state;
    const char *rewrite =
        formatted("'" BUILD_FOLDER "/tests/mpi/mpi_rewrite' '%s' state", write_scratch("rewrite.ini", DAM));
    double alone = strtod(assert_succeeds("%s", rewrite), NULL);
    assert_between(alone / (576 * 575 / 2.0), 0.4, 0.5); /* the column now stands at the far end */
    assert_near(strtod(assert_succeeds(MPIRUN " -n 3 %s", rewrite), NULL) / alone, 1, 1e-5);
}

int main(void)
{
    if (!can_launch())
        return SKIPPED;
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_dam_break_with_every_solver_and_wall),
                                       cmocka_unit_test(features_on_three_ranks_with_an_exact_resume),
                                       cmocka_unit_test(probes_and_totals_agree),
                                       cmocka_unit_test(a_paddle_absorbs_alike_on_three_ranks),
                                       cmocka_unit_test(solids_float_alike_on_three_ranks),
                                       cmocka_unit_test(a_program_writes_and_saves_across_the_ranks),
                                       cmocka_unit_test(the_ranks_lay_the_water_and_walls_that_one_does),
                                       cmocka_unit_test(each_rank_holds_only_some_of_the_walls),
                                       cmocka_unit_test(a_wall_particle_is_written_once),
                                       cmocka_unit_test(a_checkpoint_resumes_on_any_number_of_ranks)};
    return cmocka_run_group_tests(tests, run_features, NULL);
}
