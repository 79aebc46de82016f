#include "geometry/point.h"
#include "setup/setup.h"
#include "waves/wavemaker.h"

#include <weir/kernel.h>

static double magnitude(const double components[3])
{
    return hypot(hypot(components[0], components[1]), components[2]);
}

/* Scales the kernel so that the starting lattice sums it to 1, and gives a linear field's gradient exactly. */
static void normalise_kernel(weir_scene *scene, int dimension, double support)
{
    int reach = (int)support, deep = dimension == 3 ? reach : 0;
    double sum = 0, moment = 0;
    for (int i = -reach; i <= reach; i++)
        for (int j = -reach; j <= reach; j++)
            for (int k = -deep; k <= deep; k++) {
                double q = sqrt(i * i + j * j + k * k) / support;
                kernel_value shape = kernel_shape(scene->kernel, (float)q, 1, -1, (float)(-1 / fmax(q, 1e-6)));
                sum += shape.w;
                moment -= shape.slope * q * q;
            }
    scene->kernel_scale = (float)(pow(support, dimension) / sum);
    scene->gradient_scale = (float)(dimension * pow(support, dimension) / moment);
}

static weir_totals over_ranks(runtime *run, double mine)
{
    weir_totals totals = {mine, mine, mine, 1};
    totals_over_ranks(run, &totals, 1);
    return totals;
}

static double top_starting_speed(const weir_case *description, const geometry *shapes, const water_lattice *water)
{
    const double *origin = shapes->origin;
    double speed = shapes->top_wall_speed, velocity[3];
    for (const water_site *site = water->sites; site < water->sites + water->count; site++) {
        double at[3] = {origin[0] + site->position.x, origin[1] + site->position.y, origin[2] + site->position.z};
        formula_at(&description->waters[site->body].velocity, at, 0, velocity);
        speed = isfinite(magnitude(velocity)) ? fmax(speed, magnitude(velocity)) : speed;
    }
    return speed;
}

/* What is forced into a full tank must leave it as fast. At a narrow opening it contracts, as through a slot. */
static double leaving_speed(const weir_case *description, double otherwise)
{
    double discharge = 0, area = 0;
    for (const weir_opening *each = description->openings; each < description->openings + description->opening_count;
         each++) {
        double window = each->face >= 0 && each->flags & WEIR_DRAINS;
        for (int axis = 0; window > 0 && axis < description->dimension; axis++)
            window *= axis == each->face / 2 ? 1 : each->high[axis] - each->low[axis];
        discharge += each->discharge, area += window;
    }
    return area > 0 && discharge / area > 1.05 * otherwise ? discharge / area / 0.61 : otherwise;
}

void set_scene(runtime *run, const weir_case *description)
{
    run->scene = (weir_scene){.size = sizeof(weir_scene),
                              .kernel = description->kernel,
                              .spacing = (float)description->spacing,
                              .volume = (float)pow(description->spacing, description->dimension),
                              .support = (float)(description->support * description->spacing),
                              .density = (float)description->density,
                              .viscosity = (float)description->viscosity,
                              .artificial_viscosity = (float)description->artificial_viscosity,
                              .hydrostatic = 1,
                              .wants = description->wants};
    for (int axis = 0; axis < description->dimension; axis++) {
        run->scene.gravity[axis] = (float)description->gravity[axis];
        run->scene.hydrostatic_gravity[axis] =
            description->periodic >> axis & 1 ? 0 : (float)description->gravity[axis];
    }
    normalise_kernel(&run->scene, description->dimension, description->support);
}

void set_reference_speed(runtime *run, weir_case *description, const geometry *shapes, const water_lattice *water,
                         double least)
{
    double hydrostatic[3] = {0, 0, 0};
    for (int axis = 0; axis < description->dimension; axis++)
        hydrostatic[axis] = description->periodic >> axis & 1 ? 0 : description->gravity[axis];
    if (water->full)
        least = leaving_speed(description, least);
    if (isnan(description->reference_speed))
        description->reference_speed =
            fmax(fmax(least, over_ranks(run, top_starting_speed(description, shapes, water)).most),
                 sqrt(2 * magnitude(hydrostatic) * water->drop));
    double speed = description->reference_speed;
    if (!(speed > 0))
        fail(&run->error, WEIR_BAD_INPUT,
             "%s: nothing here falls onto a floor or starts with a speed, so the time step has no scale; give "
             "[simulation] reference_speed, about the flow's top speed in m/s",
             water_where(description));
    if (isnan(description->background_pressure)) /* enough that the flow's own suction never tears the water */
        description->background_pressure = water->full ? description->density * speed * speed : 0;
    run->scene.background_pressure = (float)description->background_pressure;
    run->scene.reference_speed = (float)speed;
    run->scene.sound_speed = (float)(10 * speed);
}

/* How far the lists must reach: the skin, and the supports that the smoothing policy may choose. */
void set_margins(neighbour_lists *lists, const weir_case *description, float solver_skin, instance *smoothing)
{
    weir_scene *scene = &lists->run->scene;
    bool automatic = isnan(description->skin);
    lists->usual_skin = !automatic ? NAN : solver_skin > 0 ? solver_skin : 0.3;
    scene->skin = (float)((automatic ? lists->usual_skin / 2 : description->skin) * description->spacing);
    lists->widest_skin = automatic ? 4 * scene->skin : scene->skin;

    float *smallest = &lists->search.smallest_support, *largest = &scene->largest_support;
    *smallest = *largest = scene->support;
    if (smoothing->hooks.smoothing.bounds && !failed(lists->run))
        CALL_HOOK(smoothing, smoothing, bounds, smallest, largest);
    if (!(*smallest > 0 && *smallest <= scene->support && *largest >= scene->support &&
          *largest <= 8.001f * scene->spacing))
        fail(&lists->run->error, WEIR_BAD_INPUT,
             "the plugin %s lets the support run from %g to %g spacings; that must include [kernel] support, and end "
             "at 8 or less",
             smoothing->plugin->name, *smallest / scene->spacing, *largest / scene->spacing);
    scene->adaptive = smoothing->hooks.smoothing.update && *smallest < *largest;
}

periodic_box periodic_box_of(const weir_case *description, const geometry *shapes)
{
    periodic_box box = {0};
    for (int axis = 0; axis < description->dimension; axis++)
        if (description->periodic >> axis & 1) {
            box.low[axis] = coordinate(shapes->tank.low, axis);
            box.period[axis] = coordinate(shapes->tank.high, axis) - box.low[axis];
        }
    return box;
}

double mean_rest_pressure(runtime *run, const water_lattice *water)
{
    const weir_scene *scene = &run->scene;
    point gravity = {scene->hydrostatic_gravity[0], scene->hydrostatic_gravity[1], scene->hydrostatic_gravity[2]};
    double mean = 0, top = INFINITY;
    for (size_t k = 0; k < water->count; k++) {
        mean += point_dot(gravity, water->sites[k].position) / (double)water->total;
        top = fmin(top, point_dot(gravity, water->sites[k].position));
    }
    mean = over_ranks(run, mean).sum;
    top = over_ranks(run, top).least;
    return scene->density * (mean - top + point_length(gravity) * scene->spacing / 2);
}

/* The first of 1, 2 and 5 times a power of ten that is not less. */
static double round_number(double least)
{
    double power = floor(log10(least)), leading = least / pow(10, power) * (1 - 1e-9);
    char digits[32];
    snprintf(digits, sizeof digits, "%de%.0f", leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10, power);
    return strtod(digits, NULL);
}

void choose_intervals(weir_case *description, double dt)
{
    double span = description->duration;
    if (isnan(description->interval))
        description->interval = isfinite(span) && span > 0 ? round_number(fmax(span / 40, 4 * dt)) : 0;
    if (!isfinite(span))
        span = (double)description->steps * dt * 10;
    double between_rows = span / 400;
    for (size_t k = 0; k < description->wall_count; k++) { /* 20 rows a period or more show a wave's height */
        const wavemaker *maker = description->walls[k].motion.wave.maker;
        between_rows = maker ? fmin(between_rows, 2 * M_PI / maker->frequency / 50) : between_rows;
    }
    if (isnan(description->series_interval))
        description->series_interval = round_number(fmax(between_rows, 4 * dt));
}
