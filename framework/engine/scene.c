/* What is the same for every particle, and the settings that are left to follow from it. */
#include "engine/engine.h"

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

static void set_gravity(weir_simulation *sim, double hydrostatic[3])
{
    const weir_case *description = sim->description;
    const bounds *tank = &sim->shapes->tank, *floor = description->has_tank ? tank : &sim->shapes->scene;
    float tank_low[3] = {tank->low.x, tank->low.y, tank->low.z},
          tank_high[3] = {tank->high.x, tank->high.y, tank->high.z};
    float low[3] = {floor->low.x, floor->low.y, floor->low.z}, high[3] = {floor->high.x, floor->high.y, floor->high.z};
    for (int axis = 0; axis < description->dimension; axis++) {
        bool wraps = description->periodic >> axis & 1;
        hydrostatic[axis] = wraps ? 0 : description->gravity[axis];
        sim->scene.gravity[axis] = (float)description->gravity[axis];
        sim->scene.hydrostatic_gravity[axis] = (float)hydrostatic[axis];
        sim->floor_potential += (double)(float)hydrostatic[axis] * (hydrostatic[axis] > 0 ? high[axis] : low[axis]);
        sim->arguments.low[axis] = wraps ? tank_low[axis] : 0;
        sim->arguments.period[axis] = wraps ? tank_high[axis] - tank_low[axis] : 0;
    }
}

static void choose_reference_speed(weir_simulation *sim, double fall_speed)
{
    weir_case *description = sim->description;
    if (!isnan(description->reference_speed))
        return;
    double speed = fmax(fall_speed, sim->shapes->top_wall_speed);
    for (size_t k = 0; k < description->water_count; k++)
        speed = fmax(speed, magnitude(description->waters[k].velocity));
    if (!(speed > 0))
        fail_together(sim, WEIR_BAD_INPUT,
                      "%s: nothing here falls onto a floor or starts with a speed, so the time step has no scale; give "
                      "[simulation] reference_speed, about the flow's top speed in m/s",
                      description->waters[0].shape.where);
    description->reference_speed = speed;
}

static void bound_support(weir_simulation *sim)
{
    weir_scene *scene = &sim->scene;
    sim->smallest_support = scene->largest_support = scene->support;
    if (sim->smoothing->bounds && !failed(sim))
        sim->smoothing->bounds(&sim->pipeline[WEIR_SMOOTHING].host, &sim->smallest_support, &scene->largest_support);
    if (!(sim->smallest_support > 0 && sim->smallest_support <= scene->support &&
          scene->largest_support >= scene->support && scene->largest_support <= 8.001f * scene->spacing))
        fail_together(
            sim, WEIR_BAD_INPUT,
            "the plugin %s lets the support run from %g to %g spacings; that must include [kernel] support, and "
            "end at 8 or less",
            sim->pipeline[WEIR_SMOOTHING].plugin->name, sim->smallest_support / scene->spacing,
            scene->largest_support / scene->spacing);
    scene->adaptive = sim->smoothing->update && sim->smallest_support < scene->largest_support;
    sim->arguments.reach = 3 * scene->largest_support;
}

static double usual_skin(const weir_simulation *sim)
{
    return sim->solver->skin > 0 ? sim->solver->skin : 0.3;
}

/* A wider skin makes lists last more steps, but every pass then visits more pairs. This takes the number of steps that
 * costs least at the present speed, and just the skin for that. The solver's usual skin says what a rebuild is worth.
 */
void choose_skin(weir_simulation *sim)
{
    weir_scene *scene = &sim->scene;
    if (!isnan(sim->description->skin) || sim->starting)
        return;
    double speed = scene->top_speed + sim->shapes->moves * sim->shapes->top_wall_speed;
    double closing =
        2.15 * fmax(speed, 0.1 * scene->reference_speed) * scene->full_dt; /* m a step, with some to spare */
    closing += scene->adaptive * 0.02 * scene->spacing;
    double rebuild_cost = pow(usual_skin(sim) / 0.3, 2), least = INFINITY;
    for (int steps = 1; steps <= 64 && (steps - 1) * closing <= sim->widest_skin; steps++) {
        double skin = (steps - 1) * closing, pairs = 1 + 0.5 * sim->summary.dimension * skin / scene->support;
        if (pairs * (1 + rebuild_cost / steps) < least) {
            least = pairs * (1 + rebuild_cost / steps);
            scene->skin = (float)skin;
        }
    }
}

void set_scene(weir_simulation *sim, const water_lattice *water)
{
    weir_case *description = sim->description;
    double skin = isnan(description->skin) ? usual_skin(sim) / 2 : description->skin;
    sim->widest_skin = (float)((isnan(description->skin) ? 2 * usual_skin(sim) : skin) * description->spacing);
    sim->scene = (weir_scene){.size = sizeof(weir_scene),
                              .kernel = description->kernel,
                              .closed = water->full,
                              .spacing = (float)description->spacing,
                              .volume = (float)pow(description->spacing, description->dimension),
                              .support = (float)(description->support * description->spacing),
                              .skin = (float)(skin * description->spacing),
                              .density = (float)description->density,
                              .viscosity = (float)description->viscosity,
                              .artificial_viscosity = (float)description->artificial_viscosity,
                              .hydrostatic = 1};
    normalise_kernel(&sim->scene, description->dimension, description->support);
    double hydrostatic[3] = {0, 0, 0};
    set_gravity(sim, hydrostatic);
    choose_reference_speed(sim, sqrt(2 * magnitude(hydrostatic) * water->drop));
    double speed = description->reference_speed;
    if (isnan(description->background_pressure)) /* enough that the flow's own suction never tears the water */
        description->background_pressure = water->full ? description->density * speed * speed : 0;
    sim->scene.background_pressure = (float)description->background_pressure;
    sim->scene.reference_speed = (float)speed;
    sim->scene.sound_speed = (float)(10 * speed);
    bound_support(sim);
}

/* The first of 1, 2 and 5 times a power of ten that is not less. */
static double round_number(double least)
{
    double power = floor(log10(least)), leading = least / pow(10, power) * (1 - 1e-9);
    char digits[32];
    snprintf(digits, sizeof digits, "%de%.0f", leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10, power);
    return strtod(digits, NULL);
}

void choose_intervals(weir_simulation *sim)
{
    weir_case *description = sim->description;
    double dt = sim->summary.dt, span = description->duration;
    if (isnan(description->interval))
        description->interval = isfinite(span) && span > 0 ? round_number(fmax(span / 40, 4 * dt)) : 0;
    if (!isfinite(span))
        span = (double)description->steps * dt * 10;
    if (isnan(description->series_interval))
        description->series_interval = round_number(fmax(span / 400, 4 * dt));
}
