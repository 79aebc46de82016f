#include "support/flow.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_OF_A_KIND = 32 };

static weir_catalog *catalog;
static int misses;

static void close_catalog(void)
{
    weir_catalog_close(catalog);
}

static const weir_catalog *shipped_plugins(void)
{
    weir_error error = {0};
    if (!catalog) {
        catalog = weir_catalog_open(NULL, 0, (weir_log){0}, &error);
        atexit(close_catalog);
    }
    if (!catalog)
        fail_msg("%s", error.message);
    return catalog;
}

static bool has_own_tests(const char *name)
{
    FOR_EACH (wall, WALLS_WITH_OWN_TESTS)
        if (strcmp(wall, name) == 0)
            return true;
    return false;
}

static const char *const *list_plugins(weir_kind kind, bool all)
{
    static const char *lists[2][WEIR_EFFECT + 1][MOST_OF_A_KIND + 1];
    const char **names = lists[all][kind];
    size_t count = 0;
    for (size_t k = 0; k < weir_catalog_count(shipped_plugins()) && count < MOST_OF_A_KIND; k++) {
        const weir_plugin *plugin = weir_catalog_plugin(catalog, k);
        if (plugin->kind == kind && (all || !has_own_tests(plugin->name)))
            names[count++] = plugin->name;
    }
    assert_in_range(count, 1, MOST_OF_A_KIND - 1);
    return names;
}

const char *const *flow_plugins(weir_kind kind)
{
    return list_plugins(kind, false);
}

const char *const *flow_every_wall(void)
{
    return list_plugins(WEIR_BOUNDARY, true);
}

const char *const *flow_pairs(void)
{
    static const char *pairs[MOST_OF_A_KIND * MOST_OF_A_KIND];
    size_t count = 0;
    FOR_PLUGINS (solver, WEIR_SOLVER)
        FOR_PLUGINS (wall, WEIR_BOUNDARY)
            pairs[count++] = formatted("pipeline.solver=%s; pipeline.boundary=%s", solver, wall);
    return pairs;
}

static void *memory(size_t count, size_t size)
{
    void *data = calloc(count + 1, size);
    if (!data)
        fail_msg("out of memory");
    return data;
}

static void insist(const flow *run, bool succeeded)
{
    if (!succeeded)
        fail_msg("[%s] %s", run->settings, run->error.message);
}

static void keep_message(void *user, weir_level level, const char *text)
{
    flow *run = user;
    size_t length = strlen(run->messages);
    snprintf(run->messages + length, sizeof run->messages - length, "%s: %s\n",
             level == WEIR_WARNING ? "warning" : "note", text);
}

static void apply_settings(flow *run, weir_config *config, weir_options *options)
{
    for (const char *next = run->settings; *(next += strspn(next, "; ")); next += strcspn(next, ";")) {
        int length = (int)strcspn(next, ";"), key_length = (int)strcspn(next, "=");
        assert_true(key_length < length);
        const char *key = formatted("%.*s", key_length, next);
        const char *value = formatted("%.*s", length - key_length - 1, next + key_length + 1);
        if (strcmp(key, "threads") == 0)
            options->threads = (int)strtol(value, NULL, 10);
        else
            insist(run, weir_config_set(config, key, value, "the test", &run->error));
    }
}

flow *flow_try(const char *source, const char *settings)
{
    flow *run = memory(0, sizeof *run);
    run->settings = settings;
    weir_config *config = strchr(source, '\n') ? weir_config_parse(source, "case.ini", &run->error)
                                               : weir_config_read(source, &run->error);
    insist(run, config != NULL);
    weir_options options = {.size = sizeof options, .threads = 1, .log = {keep_message, run}};
    apply_settings(run, config, &options);
    run->simulation = weir_open(config, shipped_plugins(), &options, &run->error);
    run->summary = run->simulation ? weir_summarise(run->simulation) : NULL;
    weir_config_free(config);
    return run;
}

flow *flow_open(const char *source, const char *settings)
{
    flow *run = flow_try(source, settings);
    insist(run, run->simulation != NULL);
    return run;
}

void flow_close(flow *run)
{
    weir_close(run->simulation);
    free(run);
}

void flow_step(flow *run)
{
    insist(run, weir_step(run->simulation, INFINITY, &run->error));
}

void flow_advance(flow *run, double time)
{
    while (run->summary->time < time * (1 - 1e-12))
        insist(run, weir_step(run->simulation, time, &run->error));
}

double flow_measure(flow *run, const char *column)
{
    size_t count = weir_series_count(run->simulation), index = 0;
    while (index < count && strcmp(weir_series_name(run->simulation, index), column) != 0)
        index++;
    if (index == count)
        fail_msg("[%s] there is no column %s", run->settings, column);
    double *row = memory(count, sizeof *row);
    insist(run, weir_measure(run->simulation, row, &run->error));
    double value = row[index];
    free(row);
    return value;
}

double flow_energy(flow *run)
{
    return flow_measure(run, "kinetic_energy") + flow_measure(run, "potential_energy");
}

double flow_mean_of_all(flow *run, const char *const *columns, double time, int stages)
{
    double start = run->summary->time, sum = 0;
    int readings = 0;
    for (int stage = 1; stage <= stages; stage++) {
        flow_advance(run, start + (time - start) * stage / stages);
        FOR_EACH (column, columns) {
            sum += flow_measure(run, column);
            readings++;
        }
    }
    return sum / readings;
}

double flow_mean(flow *run, const char *column, double time, int stages)
{
    return flow_mean_of_all(run, LIST_OF(column), time, stages);
}

static double value_at(const weir_values *values, size_t index)
{
    if (values->type == WEIR_INT32)
        return ((const int32_t *)values->data)[index];
    return values->type == WEIR_FLOAT32 ? ((const float *)values->data)[index] : ((const double *)values->data)[index];
}

double *flow_read(flow *run, const char *field)
{
    weir_values ids, values;
    insist(run, weir_read(run->simulation, WEIR_FLUID, "id", &ids, &run->error));
    insist(run, weir_read(run->simulation, WEIR_FLUID, field, &values, &run->error));
    assert_int_equal(values.count, run->summary->present);
    size_t components = (size_t)values.components, born = (size_t)run->summary->particles, next = 0;
    for (size_t i = 0; weir_scene_of(run->simulation)->open && i < ids.count; i++)
        born = (size_t)fmax((double)born, value_at(&ids, i) + 1);
    size_t *places = memory(born, sizeof *places); /* by id, counted from 1 */
    for (size_t i = 0; i < ids.count; i++) {
        assert_between(value_at(&ids, i), 0, (double)born - 1);
        places[(size_t)value_at(&ids, i)] = i + 1;
    }
    double *ordered = memory(values.count * components, sizeof *ordered);
    for (size_t id = 0; id < born; id++)
        for (size_t k = 0; places[id] && k < components; k++)
            ordered[next++] = value_at(&values, (places[id] - 1) * components + k);
    assert_int_equal(next, values.count * components); /* no id is there twice */
    free(places);
    free(ids.data);
    free(values.data);
    return ordered;
}

void flow_expect(const flow *run, double value, double low, double high, const char *name, const char *file, int line)
{
    if (!(value >= low && value <= high)) {
        print_error("%s:%d: [%s] %s is %g, not between %g and %g\n", file, line, run->settings, name, value, low, high);
        misses++;
    } else if (getenv("WEIR_TEST_FIGURES")) {
        print_message("[%s] %s is %g\n", run->settings, name, value);
    }
}

int flow_verdict(void **state)
{
    (void)state;
    int verdict = misses ? -1 : 0;
    misses = 0;
    return verdict;
}
