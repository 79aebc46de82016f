/* From timings to the rows of the table. */
#include "bench/bench.h"
#include "shared/command/memory.h"

#include <math.h>
#include <string.h>

enum {
    PARTICLES,
    THREADS,
    START,
    END,
    STEPS,
    SECONDS,
    THROUGHPUT,
    COST,
    SEARCH_SHARE,
    BOUNDARY_SHARE,
    SMOOTHING_SHARE,
    SOLVER_SHARE,
    REBUILDS,
    REBUILD_SPEED,
    NEIGHBOURS,
    ITERATIONS,
    UNCONVERGED,
    COMPRESSION,
    PEAK_BYTES,
    DEVICE_BYTES,
    SETUP_SECONDS,
    YARDSTICK_SPEED,
    YARDSTICK_TIME,
    TIME_OVER_BASE,
    STATED_ERROR,
    VELOCITY_ERROR,
    SECONDS_TO_ERROR,
    FIGURE_COUNT
};

static const sheet_column columns[FIGURE_COUNT] = {
    [PARTICLES] = {"particles", "particles", "", "", 1, 0, IN_TERMINAL},
    [THREADS] = {"threads", "threads", "", "", 1, 0, IN_TERMINAL},
    [START] = {.name = "start_time"},
    [END] = {.name = "end_time"},
    [STEPS] = {"steps", "steps", "", "", 1, 0, IN_TERMINAL},
    [SECONDS] = {"seconds", "time", "s", "", 1, -3, IN_TERMINAL},
    [THROUGHPUT] = {"particle_steps_per_second", "speed", "M/s", "", 1e-6, -3, IN_TERMINAL},
    [COST] = {"cost_over_base", "cost", "/ base", "", 1, 2, IN_TERMINAL},
    [SEARCH_SHARE] = {"neighbours_share", "lists", "%", "", 100, 0, IN_TERMINAL},
    [BOUNDARY_SHARE] = {"boundary_share", "walls", "%", "", 100, 0, IN_TERMINAL},
    [SMOOTHING_SHARE] = {"smoothing_share", "smooth", "%", "", 100, 0, IN_TERMINAL},
    [SOLVER_SHARE] = {"solver_share", "solver", "%", "", 100, 0, IN_TERMINAL},
    [REBUILDS] = {"rebuilds", "rebuilds", "", "", 1, 0, IN_TERMINAL},
    [REBUILD_SPEED] = {"rebuilt_particles_per_second", "rebuilt", "M/s", "", 1e-6, -3, IN_TERMINAL},
    [NEIGHBOURS] = {.name = "neighbours_mean"},
    [ITERATIONS] = {"iterations_per_step", "iterations", "/ step", "", 1, 1, IN_TERMINAL},
    [UNCONVERGED] = {.name = "unconverged"},
    [COMPRESSION] = {"mean_compression", "compression", "%", "", 100, 3, IN_TERMINAL},
    [PEAK_BYTES] = {"peak_bytes_per_particle", "peak", "B each", "", 1, 0, IN_TERMINAL},
    [DEVICE_BYTES] = {"device_bytes_per_particle", "device", "B each", "", 1, 0, IN_TERMINAL},
    [SETUP_SECONDS] = {"setup_seconds", "set-up", "s", "", 1, -3, IN_TERMINAL},
    [YARDSTICK_SPEED] = {"speed_in_yardsticks", "speed", "/ Y", "", 1, 2, IN_TERMINAL},
    [YARDSTICK_TIME] = {"seconds_times_yardstick", "time x Y2", "M", "", 1e-6, -3, IN_TERMINAL},
    [TIME_OVER_BASE] = {"seconds_over_base", "time", "/ base", "", 1, 2, IN_TERMINAL},
    [STATED_ERROR] = {"stated_error", "stated", "%", "", 100, -2, IN_TERMINAL},
    [VELOCITY_ERROR] = {"velocity_error", "error", "%", "", 100, -2, IN_TERMINAL},
    [SECONDS_TO_ERROR] = {"seconds_to_error", "to reach it", "s", "", 1, -3, IN_TERMINAL},
};

sheet figures_start(void)
{
    sheet table = {.columns = new_array(FIGURE_COUNT, sizeof *columns), .column_count = FIGURE_COUNT};
    memcpy(table.columns, columns, sizeof columns);
    return table;
}

/* The kinds of case whose table has room for a figure. */
static unsigned kinds_showing(int figure)
{
    switch (figure) {
    case PARTICLES:
    case THREADS:
        return WHOLE_FLOW | TO_ERROR | ONE_PART | SET_UP;
    case STEPS:
    case SECONDS:
        return WHOLE_FLOW | TO_ERROR | ONE_PART;
    case TIME_OVER_BASE:
        return WHOLE_FLOW;
    case STATED_ERROR:
    case VELOCITY_ERROR:
    case SECONDS_TO_ERROR:
        return TO_ERROR;
    case COST:
    case SMOOTHING_SHARE:
    case REBUILD_SPEED:
        return ONE_PART;
    case PEAK_BYTES:
    case DEVICE_BYTES:
        return ONE_PART | SET_UP;
    case SETUP_SECONDS:
        return SET_UP;
    default:
        return WHOLE_FLOW | ONE_PART;
    }
}

void figures_print(const sheet *table, size_t first, size_t count, benchmark_kind kind, const char *device)
{
    sheet_column shown[FIGURE_COUNT];
    for (int figure = 0; figure < FIGURE_COUNT; figure++) {
        shown[figure] = columns[figure];
        if (!(kinds_showing(figure) & kind) || (figure == DEVICE_BYTES && strcmp(device, "cpu") == 0))
            shown[figure].shown = IN_CSV;
    }
    sheet_print(&(sheet){shown, table->rows + first, FIGURE_COUNT, .row_count = count}, stdout);
}

bool figures_missed(const sheet_row *row)
{
    return row->values[VELOCITY_ERROR] > row->values[STATED_ERROR];
}

static void fill_measured(double *figures, const timing *taken)
{
#define GAIN(member) ((double)(taken->after.member - taken->before.member))
    const weir_summary *after = &taken->after;
    figures[PARTICLES] = (double)after->particles;
    figures[THREADS] = after->threads;
    figures[START] = taken->before.time;
    figures[END] = after->time;
    figures[STEPS] = GAIN(steps);
    figures[SECONDS] = GAIN(stepping_seconds);
    figures[THROUGHPUT] = timing_throughput(taken);
    figures[SEARCH_SHARE] = GAIN(neighbours_seconds) / figures[SECONDS];
    figures[BOUNDARY_SHARE] = GAIN(boundary_seconds) / figures[SECONDS];
    figures[SMOOTHING_SHARE] = GAIN(smoothing_seconds) / figures[SECONDS];
    figures[SOLVER_SHARE] = GAIN(solver_seconds) / figures[SECONDS];
    figures[REBUILDS] = GAIN(rebuilds);
    if (figures[REBUILDS] == figures[STEPS]) /* otherwise the stage also holds the steps that only watch the lists */
        figures[REBUILD_SPEED] = GAIN(particle_steps) / GAIN(neighbours_seconds);
    if (GAIN(iterations) > 0) {
        figures[ITERATIONS] = GAIN(iterations) / figures[STEPS];
        figures[UNCONVERGED] = GAIN(unconverged);
    }
    figures[NEIGHBOURS] = taken->neighbours;
    figures[COMPRESSION] = taken->compression;
    figures[VELOCITY_ERROR] = taken->velocity_error;
    figures[PEAK_BYTES] = taken->peak_bytes / figures[PARTICLES];
    figures[DEVICE_BYTES] = (double)after->memory_bytes / figures[PARTICLES];
    figures[SETUP_SECONDS] = after->setup_seconds;
#undef GAIN
}

void figures_add(sheet *table, const benchmark *which, const char *label, const timing *taken, yardstick unit)
{
    sheet_row *row = sheet_add_row(table, which->name, label);
    if (taken->error.status != WEIR_OK) {
        row->failure = phrase("%s", taken->error.message);
        return;
    }
    double *figures = row->values;
    fill_measured(figures, taken);
    for (const sheet_row *other = table->rows; which->base && other < row; other++)
        if (strcmp(other->folder, which->base) == 0) {
            figures[COST] = other->values[THROUGHPUT] / figures[THROUGHPUT];
            if (which->kind == WHOLE_FLOW)
                figures[TIME_OVER_BASE] = figures[SECONDS] / other->values[SECONDS];
        }
    if (which->kind == TO_ERROR) {
        figures[STATED_ERROR] = which->stated_error;
        figures[SECONDS_TO_ERROR] = figures_missed(row) ? NAN : figures[SECONDS];
    }
    if (which->aim == AIM_LIGHT || which->aim == AIM_ENGINEERING)
        figures[YARDSTICK_SPEED] = figures[THROUGHPUT] / (which->aim == AIM_LIGHT ? unit.light : unit.engineering);
    else if (which->aim == AIM_REBUILDS)
        figures[YARDSTICK_SPEED] = figures[REBUILD_SPEED] / unit.light;
    else if (which->aim == AIM_SECONDS)
        figures[YARDSTICK_TIME] = figures[SECONDS] * unit.light;
}
