#include "validation/trial.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static bool give_up(trial *run, const char *cause, const char *subject)
{
    if (!run->error.status) {
        run->error.status = WEIR_BAD_INPUT;
        snprintf(run->error.message, sizeof run->error.message, "%s: %.1000s", cause, subject);
    }
    return false;
}

static bool apply(trial *run, const char *setting)
{
    char key[256];
    const char *equals = strchr(setting, '=');
    if (!equals)
        return give_up(run, "expected KEY=VALUE", setting);
    snprintf(key, sizeof key, "%.*s", (int)(equals - setting), setting);
    return weir_config_set(run->config, key, equals + 1, setting, &run->error);
}

bool trial_open(trial *run, const char *name, const char *const *settings)
{
    char path[LONGEST_PATH];
    snprintf(path, sizeof path, "%s/%s.ini", CASES_FOLDER, name);
    if (!(run->catalog = weir_catalog_open(NULL, 0, (weir_log){0}, &run->error)) ||
        !(run->config = weir_config_read(path, &run->error)))
        return false;
    for (; *settings; settings++)
        if (!apply(run, *settings))
            return false;
    if (!(run->simulation = weir_open(run->config, run->catalog, NULL, &run->error)))
        return false;
    run->summary = weir_summarise(run->simulation);
    run->series.columns = weir_series_count(run->simulation);
    return true;
}

void trial_close(trial *run)
{
    if (run->simulation)
        weir_close(run->simulation);
    if (run->config)
        weir_config_free(run->config);
    if (run->catalog)
        weir_catalog_close(run->catalog);
    free(run->series.values);
}

double trial_setting(const trial *run, const char *key, double fallback)
{
    const char *text = weir_config_get(run->config, key);
    return text ? strtod(text, NULL) : fallback;
}

static void add_row(trial *run)
{
    weir_table *series = &run->series;
    double *values = realloc(series->values, (series->rows + 1) * series->columns * sizeof *values);
    if (!values) {
        give_up(run, "out of memory", "the series");
        return;
    }
    series->values = values;
    series->rows += weir_measure(run->simulation, values + series->rows * series->columns, &run->error);
}

bool trial_advance(trial *run, double until, double interval)
{
    while (!run->error.status && run->summary->time < until * (1 - 1e-9)) {
        double next = fmin(until, (floor(run->summary->time / interval + 1e-6) + 1) * interval);
        while (run->summary->time < next * (1 - 1e-9) && weir_step(run->simulation, next, &run->error))
            continue;
        if (!run->error.status)
            add_row(run);
    }
    return !run->error.status;
}

double trial_value(const trial *run, size_t row, size_t column)
{
    return run->series.values[row * run->series.columns + column];
}

size_t trial_column(trial *run, const char *name)
{
    for (size_t column = 0; column < run->series.columns; column++)
        if (strcmp(weir_series_name(run->simulation, column), name) == 0)
            return column;
    give_up(run, "the case needs the probe", name);
    return 0;
}

/* The value of the column `wanted` where that of `known` passes `level`, between a row and the one before. */
static double between_rows(const trial *run, size_t row, size_t known, double level, size_t wanted)
{
    double before = trial_value(run, row - 1, known), part = (level - before) / (trial_value(run, row, known) - before);
    return (1 - part) * trial_value(run, row - 1, wanted) + part * trial_value(run, row, wanted);
}

double trial_interpolate(const trial *run, size_t column, double time)
{
    for (size_t row = 1; row < run->series.rows; row++)
        if (trial_value(run, row, 0) >= time)
            return between_rows(run, row, 0, time, column);
    return NAN;
}

double trial_mean(const trial *run, size_t column, double from, double to)
{
    double sum = 0, count = 0;
    for (size_t row = 0; row < run->series.rows; row++)
        if (trial_value(run, row, 0) > from + 1e-9 && trial_value(run, row, 0) <= to + 1e-9)
            sum += trial_value(run, row, column), count++;
    return sum / count;
}

double trial_crossing(const trial *run, size_t column, double level, double from)
{
    for (size_t row = 1; row < run->series.rows; row++)
        if (trial_value(run, row, 0) > from && trial_value(run, row - 1, column) < level &&
            trial_value(run, row, column) >= level)
            return between_rows(run, row, column, level, 0);
    return NAN;
}

snapshot trial_snapshot(trial *run)
{
    weir_values position = {0}, velocity = {0}, pressure = {0};
    bool whole = !run->error.status && weir_read(run->simulation, WEIR_FLUID, "position", &position, &run->error) &&
                 weir_read(run->simulation, WEIR_FLUID, "velocity", &velocity, &run->error) &&
                 weir_read(run->simulation, WEIR_FLUID, "pressure", &pressure, &run->error);
    return (snapshot){whole ? position.count : 0, position.data, velocity.data, pressure.data};
}

void snapshot_free(snapshot *water)
{
    free(water->position);
    free(water->velocity);
    free(water->pressure);
}

weir_table *trial_reference(trial *run, const char *landmarks, const char *whole)
{
    char path[LONGEST_PATH];
    if (run->measured)
        snprintf(path, sizeof path, "%s/%s", run->measured, whole);
    else
        snprintf(path, sizeof path, "%s/references/%s", CASES_FOLDER, landmarks);
    weir_table *table = run->error.status ? NULL : weir_table_read(path, &run->error);
    if (!table || table->columns >= 2)
        return table;
    weir_table_free(table);
    give_up(run, "a reference needs two columns", path);
    return NULL;
}

void trial_report(trial *run, const char *name, double value)
{
    if (run->figure_count < MOST_FIGURES)
        run->figures[run->figure_count++] = (figure){name, value};
}

double trial_figure(const trial *run, const char *name)
{
    for (size_t k = 0; k < run->figure_count; k++)
        if (strcmp(run->figures[k].name, name) == 0)
            return run->figures[k].value;
    return NAN;
}

void trial_plot(const trial *run, const char *curve, double x, double y)
{
    if (run->curves)
        fprintf(run->curves, "%s %.6g %.6g\n", curve, x, y);
}

void trial_plot_column(const trial *run, const char *curve, size_t column, double time_unit, double unit)
{
    for (size_t row = 0; row < run->series.rows; row++)
        trial_plot(run, curve, trial_value(run, row, 0) / time_unit, trial_value(run, row, column) / unit);
}
