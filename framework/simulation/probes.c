#include "simulation/probes.h"

#include "config/columns.h"
#include "geometry/point.h"
#include "simulation/gauges.h"

static bool measures_load(const case_probe *probe)
{
    return probe->type == PROBE_FORCE || probe->type == PROBE_TORQUE;
}

void probes_open(probe_set *probes, wall_loads *loads, const free_bodies *bodies)
{
    const weir_case *description = loads->walls->description;
    weir_error *error = &loads->walls->run->error;
    *probes = (probe_set){loads, description, bodies, .memory = NULL};
    probes->steps = pool_take(&probes->memory, description->probe_count, sizeof *probes->steps, error);
    for (size_t k = 0; probes->steps && k < description->probe_count; k++) {
        const case_probe *probe = &description->probes[k];
        column_endings endings = probe_columns(probe, description->dimension);
        for (int column = 0; column < endings.count; column++) {
            char *name = pool_format(&probes->memory, error, "%s%s", probe->name, endings.of[column]);
            list_push(probes->columns, name, error);
        }
        if (measures_load(probe))
            probes->steps[k].load = measure_for_probe(loads, probe);
        if (probe->type == PROBE_FLOW && !probes->flows)
            probes->flows = pool_take(&probes->memory, description->probe_count, sizeof *probes->flows, error);
    }
    probes->extremes = pool_take(&probes->memory, probes->columns.count + 1, sizeof *probes->extremes, error);
    probes->impulses = pool_take(&probes->memory, description->probe_count, sizeof *probes->impulses, error);
}

void probes_close(probe_set *probes)
{
    pool_free(probes->memory);
    free(probes->columns.items);
}

/* The load of the latest step on a probe's body, with its moment taken about the probe. */
static probe_impulse latest_load(const probe_set *probes, size_t k)
{
    const double *load = probes->loads->bodies[probes->steps[k].load].of;
    point arm = probes->steps[k].arm;
    return (probe_impulse){{load[0], load[1], load[2], load[3] + arm.y * load[2] - arm.z * load[1],
                            load[4] + arm.z * load[0] - arm.x * load[2], load[5] + arm.x * load[1] - arm.y * load[0]}};
}

/* In 2D an angle has one column. */
static void read_motion(const geometry *shapes, const case_probe *probe, int columns, double values[3])
{
    const body_state *state = &shapes->states[shapes->description->walls[probe->on].carrier];
    dpoint found = state->velocity;
    if (probe->type == PROBE_POSITION)
        found = dpoint_along(dpoint_from(wall_pivot(shapes->description, (size_t)probe->on)), state->shift, 1);
    if (probe->type == PROBE_ANGLE)
        found = dpoint_scale(state->axis, state->angle * 180 / M_PI);
    for (int column = 0; column < columns; column++)
        values[column] = found.at[columns == 1 ? 2 : column] + 0.0; /* not -0 */
}

/* Returns the number of its columns. A load or a flow is the mean over `span`, or if that is zero the latest. */
static int read_probe(probe_set *probes, size_t k, double span, double values[3])
{
    const case_probe *probe = &probes->description->probes[k];
    int columns = probe_columns(probe, probes->description->dimension).count;
    if (probe->type == PROBE_FLOW) {
        values[0] = span > 0 ? probes->impulses[k].of[0] / span : probes->flows[k].rate;
        values[1] = probes->flows[k].total;
        return columns;
    }
    if (probe->type == PROBE_TENSION) {
        values[0] = probes->bodies->tensions[probe->on];
        return columns;
    }
    if (probe->type == PROBE_POSITION || probe->type == PROBE_ANGLE || probe->type == PROBE_SOLID_VELOCITY) {
        read_motion(probes->loads->walls->shapes, probe, columns, values);
        return columns;
    }
    if (!measures_load(probe)) {
        read_gauge(probes->loads, probe, &probes->terms, values);
        return columns;
    }
    probe_impulse load = span > 0 ? probes->impulses[k] : latest_load(probes, k);
    for (int column = 0, first = probe->type == PROBE_FORCE ? 0 : LOAD_COMPONENTS - columns; column < columns; column++)
        values[column] = load.of[first + column] / (span > 0 ? span : 1);
    return columns;
}

void read_probes(probe_set *probes, double *row)
{
    for (size_t k = 0; k < probes->description->probe_count; k++) {
        double values[3];
        int columns = read_probe(probes, k, probes->loads->walls->run->scene.time - probes->window_start, values);
        row = mempcpy(row, values, (size_t)columns * sizeof *values);
    }
}

void begin_probing(probe_set *probes)
{
    const geometry *shapes = probes->loads->walls->shapes;
    double interval = probes->description->series_interval, time = probes->loads->walls->run->scene.time;
    if (!(interval > 0) || floor(time / interval + 1e-9) > floor(probes->window_start / interval + 1e-9)) {
        memset(probes->impulses, 0, probes->description->probe_count * sizeof *probes->impulses);
        probes->window_start = time;
    }
    for (size_t k = 0; k < probes->description->probe_count; k++) {
        const case_probe *probe = &probes->description->probes[k];
        if (measures_load(probe))
            probes->steps[k].arm =
                point_subtract(body_centre(&shapes->view.bodies[probe->on]), probe_place(shapes, probe));
        if (probe->type == PROBE_FLOW)
            probes->steps[k].plane = plane_of(shapes, probe);
    }
    clear_loads(probes->loads);
    const buffer *positions = &probes->loads->walls->particles->position->values[WEIR_FLUID];
    if (probes->flows)
        upload(probes->loads->walls->run, &probes->positions, positions->data, positions->bytes);
}

void count_flows(probe_set *probes)
{
    wall_system *walls = probes->loads->walls;
    bool stepped = walls->run->scene.step > 0;
    for (size_t k = 0; probes->flows && k < probes->description->probe_count; k++) {
        if (probes->description->probes[k].type != PROBE_FLOW)
            continue;
        flow_start start = {stepped, probes->positions.data, probes->steps[k].plane};
        count_flow(walls, &probes->description->probes[k], start, &probes->terms, &probes->flows[k]);
        probes->impulses[k].of[0] += stepped ? probes->flows[k].rate * walls->run->summary.dt : 0;
    }
}

void end_probing(probe_set *probes)
{
    const runtime *run = probes->loads->walls->run;
    weir_extremes *extremes = probes->extremes;
    for (size_t k = 0; k < probes->description->probe_count && !failed(run); k++) {
        double values[3], time = run->scene.time;
        int columns = read_probe(probes, k, 0, values);
        for (int column = 0; column < columns && !failed(run); column++, extremes++) {
            if (!run->scene.step || values[column] < extremes->min)
                extremes->min = values[column], extremes->min_time = time;
            if (!run->scene.step || values[column] > extremes->max)
                extremes->max = values[column], extremes->max_time = time;
        }
        if (!run->scene.step || !measures_load(&probes->description->probes[k]))
            continue;
        probe_impulse load = latest_load(probes, k);
        for (int part = 0; part < LOAD_COMPONENTS; part++)
            probes->impulses[k].of[part] += load.of[part] * run->summary.dt;
    }
}

/* No solver has pushed yet, so the loads are those of the starting pressure and velocity. */
void start_probing(probe_set *probes)
{
    begin_probing(probes);
    if (probes->loads->bodies)
        extend_walls(probes->loads->walls, WEIR_PRESSURE | WEIR_SLIP_VELOCITY | WEIR_VELOCITY);
    add_standard_loads(probes->loads, WEIR_PRESSURE | WEIR_SLIP_VELOCITY);
    count_flows(probes);
    end_probing(probes);
}
