#include "simulation/gauges.h"

#include "geometry/queries.h"
#include "geometry/screens.h"
#include "simulation/arguments.h"

#include <weir/kernel.h>

_Static_assert(sizeof(probe_arguments) <= WEIR_MOST_SETTINGS_BYTES, "a launch holds them");

point probe_place(const geometry *shapes, const case_probe *probe)
{
    double at[3] = {probe->at[0] - shapes->origin[0], probe->at[1] - shapes->origin[1],
                    probe->at[2] - shapes->origin[2]};
    return probe->on >= 0 ? body_place(&shapes->view.bodies[probe->on], point_from(at)) : point_from(at);
}

static void scan_water(neighbour_lists *lists, const char *name, probe_arguments given, buffer *terms, uint32_t columns,
                       weir_totals *totals)
{
    runtime *run = lists->run;
    const boxed_points *fluid = fluid_boxes(lists);
    uint32_t items = (fluid->box_count + BOXES_IN_ITEM - 1) / BOXES_IN_ITEM;
    given.terms = reserve(run, terms, (size_t)columns * items * sizeof(float));
    given.boxes = fluid->boxes.data;
    given.box_count = fluid->box_count;
    given.particle_count = lists->particles->count[WEIR_FLUID];
    for (int axis = 0; axis < 3 && isfinite(given.radius); axis++) {
        given.around.period[axis] = lists->particles->periodic.period[axis];
        given.around.low[axis] = -given.around.period[axis] / 2;
    }
    device_code code = host_code(run, name);
    weir_launch launch = prepare_pass(lists, code, &given, sizeof given);
    launch.count = items;
    launch_on_device(run, code, &launch, 5 * BOXES_IN_ITEM);
    total_on_all_ranks(run, given.terms, items, items, columns, totals);
}

static void read_point(wall_loads *loads, const case_probe *probe, probe_arguments given, buffer *terms,
                       double values[3])
{
    wall_system *walls = loads->walls;
    if (probe->on >= 0) /* water at rest there feels the wall's acceleration too */
        given.gravity =
            point_subtract(given.gravity, body_acceleration(&walls->shapes->view.bodies[probe->on], given.at));
    given.radius = walls->run->scene.support;
    given.of_velocity = probe->type == PROBE_VELOCITY;
    screen_side side = water_side(&walls->shapes->screens, given.at, given.radius);
    if (side.kind == SIDE_SHELTERED) /* it sees nothing through a thin wall */
        given.side = side;
    weir_totals totals[TERMS];
    scan_water(walls->lists, "probe_point", given, terms, TERMS, totals);
    bool wet = totals[0].sum > 0.01;
    for (int k = 0; k < 3; k++)
        values[k] = wet ? totals[1 + k].sum / totals[0].sum : 0;
    if (probe->type == PROBE_PRESSURE && wet) /* above a free surface, the hydrostatic part would turn into suction */
        values[0] = walls->run->scene.closed ? values[0] - pressure_datum(loads) : fmax(values[0], totals[2].least);
}

/* The water ends half a spacing past its furthest particle. NaN if there is none. */
static double water_end(wall_system *walls, probe_arguments given, buffer *terms)
{
    weir_totals totals;
    scan_water(walls->lists, "probe_line", given, terms, 1, &totals);
    return totals.count > 0 && totals.most > -WALL_FAR ? totals.most + walls->run->scene.spacing / 2 : NAN;
}

/* Walks along a gauge from `from` until it enters a solid or, if it starts in one, leaves it; else up to `to`. A line
 * on a wall's face is in the open. No step is long enough to pass through a wall. */
static float next_surface(const wall_view *view, const probe_arguments *gauge, float from, float to, bool in_solid)
{
    enum { MOST_STEPS = 4000 }; /* a moving wall may sweep a scene of any size */
    float sense = to > from ? 1 : -1, graze = 0.05f * view->spacing, along = from;
    for (int step = 0; step < MOST_STEPS && sense * (to - along) > 0; step++) {
        float distance =
            walls_side(view, point_along(gauge->at, gauge->direction, along), 8 * view->spacing).wall.distance;
        if (in_solid != (distance < -graze))
            return in_solid ? along - sense * fmaxf(distance, 0) : along + sense * distance;
        along += sense * (fabsf(distance) + 0.4f * view->spacing);
    }
    return sense * WALL_FAR;
}

/* The share of the level directions from a point of the gauge in which no wall is near. */
static float openness(const wall_view *view, const probe_arguments *gauge, float along)
{
    probe_arguments ray = {.at = point_along(gauge->at, gauge->direction, along)};
    int count = ring_count(view->dimension), open = 0;
    for (int k = 0; k < count; k++) {
        ray.direction = ring_point(point_of(0, 0, 0), gauge->direction, 1, k, count);
        open += fabsf(next_surface(view, &ray, 0, 2 * view->spacing, false)) > 1.5f * view->spacing;
    }
    return (float)open / (float)count;
}

/* The kernel sum on the starting lattice's surface: about one half. */
static double fill_at_surface(const weir_scene *scene, int dimension)
{
    int reach = (int)(scene->support / scene->spacing) + 1, deep = dimension == 3 ? reach : 0;
    double sum = 0, size = scene->support / scene->spacing;
    for (int i = -reach; i <= reach; i++)
        for (int j = 0; j < reach; j++)
            for (int k = -deep; k <= deep; k++) {
                double q = hypot(hypot(i + 0.25, j + 0.5), deep ? k + 0.25 : 0) / size;
                sum += q < 1 ? kernel_shape(scene->kernel, (float)q, 1, -1, (float)(-1 / q)).w : 0;
            }
    return sum * scene->kernel_scale / pow(size, dimension);
}

/* A wave stretches the top layer in its troughs and thickens it in its crests, so half a spacing over the top particle
 * reads its height several percent too low. Where no wall takes a part of the kernel sum, the surface is where that is
 * one half. It falls by about 1.5 in a support radius. */
static double half_filled_level(wall_system *walls, const probe_arguments *gauge, double end, buffer *terms)
{
    const weir_scene *scene = &walls->run->scene;
    const double lowest[3] = {-INFINITY, -INFINITY, -INFINITY}, highest[3] = {INFINITY, INFINITY, INFINITY};
    probe_arguments given = {.at = point_along(gauge->at, gauge->direction, (float)end),
                             .radius = scene->support,
                             .region = region_now(walls, -1, lowest, highest)};
    if (walls_side(&walls->shapes->view, given.at, scene->support).wall.distance < 0.9f * scene->support)
        return end;
    weir_totals totals[TERMS];
    scan_water(walls->lists, "probe_point", given, terms, TERMS, totals);
    double change = (totals[0].sum - fill_at_surface(scene, walls->description->dimension)) * scene->support / 1.5;
    return fabs(change) < 0.5 * scene->spacing ? end + change : end; /* else it is no level surface */
}

/* A height ignores spray: a particle counts if it has a third of the neighbours that it would have in deep water, less
 * those whose place a wall takes. */
static double surface_height(wall_system *walls, probe_arguments gauge, buffer *terms)
{
    const wall_view *view = &walls->shapes->view;
    double support = walls->description->support;
    gauge.least_neighbours = (float)(M_PI * support * support * (view->dimension == 3 ? support * 4 / 3 : 1) / 3);
    double end = water_end(walls, gauge, terms);
    float open = openness(view, &gauge, isnan(end) ? gauge.low + view->spacing : (float)end - view->spacing / 2);
    gauge.least_neighbours *= fmaxf(open, 0.35f);
    return open < 1 ? water_end(walls, gauge, terms) : isnan(end) ? end : half_filled_level(walls, &gauge, end, terms);
}

/* A gauge is the stretch of the vertical that lies between the solids under and over its point. Where the water fills
 * that, and there is more on top of the solid above, the gauge goes on through it. */
static double read_height(wall_system *walls, const case_probe *probe, probe_arguments gauge, buffer *terms)
{
    const wall_view *view = &walls->shapes->view;
    double height = NAN;
    gauge.direction = point_length(gauge.gravity) > 0 ? point_unit(point_scale(gauge.gravity, -1)) : point_of(0, 1, 0);
    if (probe->on >= 0)
        gauge.direction = body_turn(&view->bodies[probe->on], gauge.direction);
    gauge.radius = view->spacing;
    bounds scene = geometry_extent(walls->shapes);
    float middle =
        point_dot(point_subtract(point_scale(point_add(scene.low, scene.high), 0.5f), gauge.at), gauge.direction);
    float reach = point_distance(scene.low, scene.high) / 2 + view->spacing, top = middle + reach;

    /* A point on the bed belongs to the water above it. One in a solid does too, or under a roof to that below. */
    float start = 0.25f * view->spacing;
    if (next_surface(view, &gauge, start, start + 0.1f * view->spacing, true) == WALL_FAR) {
        float above = next_surface(view, &gauge, start, top, true);
        start = above < WALL_FAR ? above : next_surface(view, &gauge, fminf(start, top), middle - reach, true);
    }
    if (fabsf(start) == WALL_FAR) /* the gauge misses the tank */
        return 0;
    float bed = next_surface(view, &gauge, start, fminf(middle, start) - reach, false);
    for (int axis = 0; axis < 3; axis++) { /* over an opening in the floor, the bed is not its duct's end */
        float rise = coordinate(gauge.direction, axis);
        float floor = coordinate(rise > 0 ? walls->shapes->inside.low : walls->shapes->inside.high, axis);
        if (fabsf(rise) > 0.5f && fabsf(floor) < WALL_FAR)
            bed = fmaxf(bed, (floor - coordinate(gauge.at, axis)) / rise);
    }
    for (gauge.low = bed; gauge.low < WALL_FAR;) {
        gauge.high = next_surface(view, &gauge, start, fmaxf(top, start + view->spacing), false);
        double end = surface_height(walls, gauge, terms);
        height = isnan(end) ? height : fmin(end, gauge.high);
        if (!(end > gauge.high - view->spacing))
            break;
        start = gauge.low = next_surface(view, &gauge, gauge.high + 0.25f * view->spacing, top, true);
    }
    return !isnan(height) ? height : bed > -WALL_FAR && bed < -0.01f * view->spacing ? bed : 0;
}

void read_gauge(wall_loads *loads, const case_probe *probe, buffer *terms, double values[3])
{
    const float *down = loads->walls->run->scene.hydrostatic_gravity;
    probe_arguments given = {.at = probe_place(loads->walls->shapes, probe),
                             .gravity = {down[0], down[1], down[2]},
                             .region = region_now(loads->walls, probe->on, probe->min, probe->max)};
    if (probe->type == PROBE_HEIGHT) {
        values[0] = read_height(loads->walls, probe, given, terms);
    } else if (probe->type == PROBE_FRONT) { /* the furthest particle that has company */
        given = (probe_arguments){.at = given.at,
                                  .direction = point_from(probe->direction),
                                  .radius = INFINITY,
                                  .region = given.region,
                                  .low = -WALL_FAR,
                                  .high = WALL_FAR,
                                  .least_neighbours = 2};
        double end = water_end(loads->walls, given, terms);
        values[0] = isnan(end) ? 0 : end;
    } else {
        read_point(loads, probe, given, terms, values);
    }
}
