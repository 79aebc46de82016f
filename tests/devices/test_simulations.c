/* Whole simulations on a device, against the CPU. Usage: test_devices_simulations [DEVICE] */
#include "support/support.h"

#include "devices/mock.h"

#include <dlfcn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <weir/weir.h>

static const char *device_name;
static weir_catalog *catalog;
static weir_error error;
#define MUST(call) ((call) ? (void)0 : (void)(fail_msg("%s", error.message)))

static const double SPACING = 0.02, SPEED = 2, DENSITY = 1000;

static double jitter(void)
{
    return 2 * drand48() - 1;
}

static const char *point(int dimension, double x, double y, double z)
{
    return dimension == 2 ? formatted("%g %g", x, y) : formatted("%g %g %g", x, y, z);
}

/* Water in a tank's corner. Each particle is a body of water with a velocity of its own, and is moved off its site. */
static const char *disordered_case(int dimension)
{
    char *text;
    size_t bytes;
    FILE *file = open_memstream(&text, &bytes);
    fprintf(file, "[simulation]\ndimension = %d\nspacing = %g\nduration = 9\nreference_speed = %g\njitter = 0.1\n",
            dimension, SPACING, SPEED);
    fprintf(file, "[tank]\nmin = %s\nmax = %s\n", point(dimension, 0, 0, 0), point(dimension, 0.3, 0.3, 0.14));
    fputs("[boundary.radial]\nwall_density = on\n", file); /* or it refuses the default solver */
    srand48(1);
    for (int site = 0, side = dimension == 2 ? 11 : 5; site < pow(side, dimension); site++) {
        double low[3], velocity[3];
        for (int axis = 0, rest = site; axis < 3; axis++, rest /= side) {
            low[axis] = SPACING * (rest % side);
            velocity[axis] = 0.1 * SPEED * jitter();
        }
        fprintf(file, "[water.w%d]\nmin = %s\nmax = %s\nvelocity = %s\n", site,
                point(dimension, low[0], low[1], low[2]),
                point(dimension, low[0] + SPACING, low[1] + SPACING, low[2] + SPACING),
                point(dimension, velocity[0] - 0.1 * SPEED, velocity[1], velocity[2]));
    }
    fclose(file);
    const char *kept = formatted("%s", text);
    free(text);
    return kept;
}

/* Makes the plugin, if there is one, part of the pipeline. */
static weir_simulation *open_case(const char *text, const weir_plugin *plugin, const char *name)
{
    error = (weir_error){0};
    weir_config *config = weir_config_parse(text, "the case", &error);
    MUST(config);
    static const char *const needs[][3] = {{"sponge", "rate", "5"},
                                           {"bingham", "yield_stress", "20"},
                                           {"tracer", "initial", "x"},
                                           {"tracer", "diffusivity", "0.01"}};
    if (plugin && plugin->kind != WEIR_EFFECT)
        MUST(weir_config_set(config, formatted("pipeline.%s", weir_kind_name(plugin->kind)), plugin->name, "", &error));
    else if (plugin && strcmp(plugin->name, "inlet") != 0 &&
             strcmp(plugin->name, "outlet") != 0) /* which need a scene of their own */
        MUST(weir_config_set(config, "effect.tested.type", plugin->name, "", &error));
    for (size_t k = 0; plugin && k < sizeof needs / sizeof *needs; k++)
        if (strcmp(plugin->name, needs[k][0]) == 0)
            MUST(weir_config_set(config, formatted("effect.tested.%s", needs[k][1]), needs[k][2], "", &error));
    weir_simulation *simulation =
        weir_open(config, catalog, &(weir_options){.size = sizeof(weir_options), .threads = 1, .device = name}, &error);
    weir_config_free(config);
    MUST(simulation);
    assert_string_equal(weir_summarise(simulation)->device, strcmp(name, "mock-cuda") ? name : "cuda");
    return simulation;
}

static void take_steps(weir_simulation *simulation, int count)
{
    while (count--)
        MUST(weir_step(simulation, INFINITY, &error));
}

static void step_until(weir_simulation *simulation, double time)
{
    while (weir_summarise(simulation)->time < time * (1 - 1e-9))
        MUST(weir_step(simulation, time, &error));
}

enum { MOST_PARTICLES = 512, MOST_COLUMNS = 32 };

/* Returns how many particles there are. Rows of absent ones are zero. */
static size_t read_by_id(weir_simulation *simulation, const char *field, double rows[MOST_PARTICLES][3])
{
    weir_values ids, values;
    MUST(weir_read(simulation, WEIR_FLUID, "id", &ids, &error));
    MUST(weir_read(simulation, WEIR_FLUID, field, &values, &error));
    memset(rows, 0, sizeof(double[MOST_PARTICLES][3]));
    for (size_t i = 0; i < values.count * values.components; i++) {
        int32_t id = ((int32_t *)ids.data)[i / values.components];
        assert_in_range(id, 0, MOST_PARTICLES - 1);
        rows[id][i % values.components] =
            values.type == WEIR_FLOAT64 ? ((double *)values.data)[i] : ((float *)values.data)[i];
    }
    free(ids.data);
    free(values.data);
    return values.count;
}

/* The largest difference in any particle's state. Lengths count in spacings; the rest in the scene's own scales.
 * Each pressure iteration rounds the density afresh, and those errors add up as a random walk. */
static double difference(weir_simulation *one, weir_simulation *other)
{
    const char *const fields[] = {"position", "support", "velocity", "density", "pressure"};
    double roundings = sqrt(fmax(1, weir_summarise(one)->iterations));
    const double scales[] = {SPACING, SPACING, SPEED, DENSITY, roundings * DENSITY * SPEED * SPEED};
    static double a[MOST_PARTICLES][3], b[MOST_PARTICLES][3];
    double largest = 0;
    for (size_t field = 0; field < sizeof scales / sizeof *scales; field++) {
        size_t count = read_by_id(one, fields[field], a);
        assert_true(count > 100 && count == read_by_id(other, fields[field], b));
        for (size_t i = 0; i < sizeof a / sizeof **a; i++) {
            double gap = fabs(a[i / 3][i % 3] - b[i / 3][i % 3]) / scales[field];
            assert_true(isfinite(gap));
            largest = fmax(largest, gap);
        }
    }
    return largest;
}

/* The last bit of a density is 1e-5 of the scale of pressure, and this allows for ten such bits. */
static const double ROUNDING = 1e-4;

static void one_step_agrees_with_the_cpu_for_every_plugin(void **state)
{
    (void)state;
    double worst = 0;
    for (int dimension = 2; dimension <= 3; dimension++) {
        const char *text = disordered_case(dimension);
        for (size_t i = 0; i < weir_catalog_count(catalog); i++) {
            const weir_plugin *plugin = weir_catalog_plugin(catalog, i);
            weir_simulation *cpu = open_case(text, plugin, "cpu"), *tested = open_case(text, plugin, device_name);
            take_steps(cpu, 1);
            take_steps(tested, 1);
            double gap = difference(cpu, tested);
            if (gap > ROUNDING)
                print_error("%s in %dD differs by %g\n", plugin->name, dimension, gap);
            worst = fmax(worst, gap);
            weir_close(cpu);
            weir_close(tested);
        }
    }
    print_message("largest difference after one step: %.1e\n", worst);
    assert_between(worst, 0, ROUNDING);
}

static weir_simulation *open_in_groups(const char *text, int size)
{
    setenv("WEIR_GROUP_SIZE", formatted("%d", size), 1);
    weir_simulation *sim = open_case(text, NULL, device_name);
    unsetenv("WEIR_GROUP_SIZE");
    return sim;
}

static void every_size_of_group_finds_the_same_neighbours(void **state)
{
    (void)state;
    const char *text = disordered_case(3);
    weir_simulation *cpu = open_case(text, NULL, "cpu");
    take_steps(cpu, 1);
    for (int size = 1; size <= 32; size *= 2) {
        weir_simulation *tested = open_in_groups(text, size);
        take_steps(tested, 1);
        double gap = difference(cpu, tested);
        assert_between(gap, 0, ROUNDING);
        weir_close(tested);
    }
    weir_close(cpu);
}

static void groups_of_up_to_16_give_the_same_bits(void **state)
{
    (void)state;
    for (int dimension = 2; dimension <= 3; dimension++) {
        const char *text = disordered_case(dimension);
        weir_simulation *runs[3];
        for (int run = 0; run < 3; run++) {
            runs[run] = open_in_groups(text, 16 >> run);
            step_until(runs[run], 0.03);
            assert_true(weir_summarise(runs[run])->rebuilds > 1);
            assert_near(difference(runs[0], runs[run]), 0, 0);
        }
        for (int run = 0; run < 3; run++)
            weir_close(runs[run]);
    }
}

static void two_runs_give_the_same_bits_for_every_plugin(void **state)
{
    (void)state;
    const char *text = disordered_case(2);
    for (size_t i = 0; i < weir_catalog_count(catalog); i++) {
        const weir_plugin *plugin = weir_catalog_plugin(catalog, i);
        weir_simulation *runs[2];
        for (int run = 0; run < 2; run++)
            step_until(runs[run] = open_case(text, plugin, device_name), 0.03);
        assert_true(weir_summarise(runs[0])->rebuilds > 1);
        if (difference(runs[0], runs[1]) != 0)
            fail_msg("two runs with %s differ", plugin->name);
        weir_close(runs[0]);
        weir_close(runs[1]);
    }
}

#define PLANE "[simulation]\ndimension = 2\nspacing = 0.02\nduration = 9\nreference_speed = 2\n"
#define DROP PLANE "[water.drop]\nmin = 0 0\nmax = 0.1 0.1\n"

/* Each column of the series is to agree within `share` of its largest value, at ten times up to `duration`. */
static void compare_series(const char *text, double duration, double share, const char *const *names)
{
    weir_simulation *runs[2] = {open_case(text, NULL, "cpu"), open_case(text, NULL, device_name)};
    size_t columns = weir_series_count(runs[0]);
    assert_in_range(columns, 1, MOST_COLUMNS);
    double rows[2][MOST_COLUMNS], gaps[MOST_COLUMNS] = {0}, sizes[MOST_COLUMNS] = {0};
    for (int row = 1; row <= 10; row++) {
        for (int run = 0; run < 2; run++) {
            step_until(runs[run], duration * row / 10);
            MUST(weir_measure(runs[run], rows[run], &error));
        }
        for (size_t column = 0; column < columns; column++) {
            assert_true(isfinite(rows[1][column]));
            gaps[column] = fmax(gaps[column], fabs(rows[0][column] - rows[1][column]));
            sizes[column] = fmax(sizes[column], fabs(rows[0][column]));
        }
    }
    for (; *names; names++) {
        size_t column = 0;
        while (column < columns && strcmp(weir_series_name(runs[0], column), *names) != 0)
            column++;
        if (column == columns || !(gaps[column] < share * sizes[column]))
            fail_msg("%s differs by %g of %g", *names, gaps[column], sizes[column]);
    }
    assert_int_equal(weir_summarise(runs[0])->removed, weir_summarise(runs[1])->removed);
    weir_close(runs[0]);
    weir_close(runs[1]);
}

static void a_dam_breaks_alike(void **state)
{
    (void)state;
    compare_series(PLANE "[tank]\nmin = 0 0\nmax = 0.8 0.5\n[water.column]\nmin = 0 0\nmax = 0.2 0.3\n"
                         "[probe.front]\ntype = front\ndirection = +x\n",
                   0.35, 0.01, (const char *[]){"front", "kinetic_energy", NULL});
}

static void moving_walls_and_probes_agree(void **state)
{
    (void)state;
    compare_series(
        PLANE "[tank]\nmin = 0 0\nmax = 0.4 0.4\nangular_amplitude = 5\nperiod = 0.5\n"
              "[water.pool]\nmin = 0 0\nmax = 0.4 0.2\n"
              "[solid.ball]\nshape = sphere\ncenter = 0.25 0.1\nradius = 0.04\nvelocity = 0.2 0\n"
              "[probe.p]\nat = 0.1 0.05\n[probe.v]\ntype = velocity\nat = 0.1 0.1\n"
              "[probe.h]\ntype = height\nat = 0.1 0\n[probe.f]\ntype = force\non = ball\n"
              "[probe.q]\ntype = flow\nat = 0.2 0\n[probe.top]\ntype = force\non = ball\nmin = 0 0.1\n",
        0.05, 0.01,
        (const char *[]){"p", "v_x", "h", "f_x", "f_y", "q_total", "top_y", "max_speed", "neighbours_mean", NULL});
}

static void a_periodic_channel_agrees(void **state)
{
    (void)state;
    compare_series(PLANE "periodic = x\n[fluid]\nviscosity = 0.01\n[tank]\nmin = 0 0\nmax = 0.2 0.4\nslip = none\n"
                         "[water.layer]\nmin = 0 0\nmax = 0.2 0.2\nvelocity = 2 0\n",
                   0.1, 0.001, (const char *[]){"kinetic_energy", "potential_energy", "neighbours_mean", NULL});
}

static void inlets_and_outlets_agree(void **state)
{
    (void)state;
    compare_series(
        PLANE "[tank]\nmin = 0 0\nmax = 0.3 0.3\n[water.reach]\nmin = 0 0\nmax = 0.3 0.1\n"
              "[inlet.river]\nface = -x\nlevel = 0.1\nvelocity = 0.5 + t, 0\n[outlet.end]\nface = +x\nlevel = 0.08\n"
              "[probe.out]\ntype = flow\nat = 0.3 0\n",
        0.1, 0.01, (const char *[]){"particles", "kinetic_energy", "out", NULL});
}

static void a_resumed_run_gives_the_same_bits(void **state)
{
    (void)state;
    const char *text = "[simulation]\ndimension = 2\nspacing = 0.02\nduration = %g\n[tank]\nmin = 0 0\nmax = 0.8 0.5\n"
                       "[water.column]\nmin = 0 0\nmax = 0.2 0.3\n[output]\ninterval = 0.03\nseries_interval = 0.01\n";
    weir_simulation *runs[3];
    for (int run = 0; run < 3; run++) {
        runs[run] = open_case(formatted(text, run == 1 ? 0.03 : 0.06), NULL, device_name);
        weir_run_options options = {.size = sizeof options, .resume = run == 2};
        MUST(weir_run(runs[run], scratch_path(run ? "parts" : "whole"), &options, &error));
    }
    assert_true(difference(runs[0], runs[2]) == 0 && difference(runs[0], runs[1]) > 0);
    for (int run = 0; run < 3; run++)
        weir_close(runs[run]);
}

/* The host reads one small record in a step, to learn whether the lists still hold. Its timers wait for nothing. */
static void a_quiet_step_waits_once(void **state)
{
    (void)state;
    if (strcmp(device_name, "mock-cuda") != 0)
        skip();
    static const char *const solvers[] = {"consistent", "wcsph"};
    for (size_t k = 0; k < sizeof solvers / sizeof *solvers; k++) {
        weir_simulation *simulation =
            open_case(formatted(PLANE "[pipeline]\nsolver = %s\n[tank]\nmin = 0 0\nmax = 0.2 0.3\n"
                                      "[water.pool]\nmin = 0 0\nmax = 0.2 0.2\n",
                                solvers[k]),
                      NULL, device_name);
        void *module = dlopen(BUILD_FOLDER "/" MOCK_MODULE, RTLD_NOW | RTLD_NOLOAD);
        assert_non_null(module);
        const mock_machine *card = dlsym(module, "mock");
        const weir_summary *summary = weir_summarise(simulation);
        take_steps(simulation, 3);
        weir_summary before = *summary;
        long waits = card->waits;
        take_steps(simulation, 10);
        assert_int_equal(card->waits - waits, 10);
        assert_int_equal(summary->rebuilds, before.rebuilds);
        assert_true(summary->solver_seconds > before.solver_seconds &&
                    summary->boundary_seconds > before.boundary_seconds);
        assert_near(summary->solver_seconds + summary->boundary_seconds + summary->neighbours_seconds,
                    summary->stepping_seconds, 1e-9);
        weir_close(simulation);
        dlclose(module);
    }
}

/* It waits for each size that it must know: of three sets of boxes, two indices, the awake walls and three lists, and
 * whether each of four searches had room. With the step's own wait that is 14, and a sort adds one. */
static void a_rebuild_waits_for_sizes_alone(void **state)
{
    (void)state;
    if (strcmp(device_name, "mock-cuda") != 0)
        skip();
    weir_simulation *simulation =
        open_case(PLANE "skin = 0\n[tank]\nmin = 0 0\nmax = 0.2 0.3\n[water.pool]\nmin = 0 0\nmax = 0.2 0.2\n", NULL,
                  device_name);
    void *module = dlopen(BUILD_FOLDER "/" MOCK_MODULE, RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(module);
    const mock_machine *card = dlsym(module, "mock");
    take_steps(simulation, 3);
    long waits = card->waits, rebuilds = weir_summarise(simulation)->rebuilds;
    take_steps(simulation, 10);
    assert_int_equal(weir_summarise(simulation)->rebuilds - rebuilds, 10);
    assert_in_range(card->waits - waits, 10, 10 * 14 + 1);
    weir_close(simulation);
    dlclose(module);
}

static void cuda_without_a_card_is_bad_input(void **state)
{
    (void)state;
    write_scratch("drop.ini", DROP);
    command_result result = run_command("CUDA_VISIBLE_DEVICES= weir run drop.ini --device cuda -o drop");
    assert_int_equal(result.status, WEIR_BAD_INPUT);
    assert_contains(result.errors, "CUDA");
    assert_int_not_equal(access(scratch_path("drop"), F_OK), 0);
}

static bool device_opens(void)
{
    weir_config *config = weir_config_parse(DROP, "the case", &error);
    weir_options options = {.size = sizeof options, .device = device_name};
    weir_simulation *simulation = weir_open(config, catalog, &options, &error);
    weir_config_free(config);
    if (!simulation)
        fprintf(stderr, "%s\n", error.message);
    weir_close(simulation);
    return error.status == WEIR_OK;
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_step_agrees_with_the_cpu_for_every_plugin),
        cmocka_unit_test(every_size_of_group_finds_the_same_neighbours),
        cmocka_unit_test(groups_of_up_to_16_give_the_same_bits),
        cmocka_unit_test(two_runs_give_the_same_bits_for_every_plugin),
        cmocka_unit_test(a_dam_breaks_alike),
        cmocka_unit_test(moving_walls_and_probes_agree),
        cmocka_unit_test(a_periodic_channel_agrees),
        cmocka_unit_test(inlets_and_outlets_agree),
        cmocka_unit_test(a_resumed_run_gives_the_same_bits),
        cmocka_unit_test(a_quiet_step_waits_once),
        cmocka_unit_test(a_rebuild_waits_for_sizes_alone),
        cmocka_unit_test(cuda_without_a_card_is_bad_input),
    };
    device_name = count > 1 ? arguments[1] : DEFAULT_DEVICE;
    MUST(catalog = weir_catalog_open(NULL, 0, (weir_log){0}, &error));
    int status = 1;
    if (device_opens())
        status = cmocka_run_group_tests_name(device_name, tests, NULL, NULL);
    else if (!strcmp(device_name, "cuda") && error.status == WEIR_BAD_INPUT)
        status = SKIPPED;
    weir_catalog_close(catalog);
    return status;
}
