#include "bodies/wetting.h"

static const float sample_reach = 2.2f; /* spacings; also the width of the grid's cells */

static keyed cell_at(point at, float reach, int32_t index)
{
    return (keyed){{(int32_t)floorf(at.x / reach), (int32_t)floorf(at.y / reach), (int32_t)floorf(at.z / reach)},
                   index};
}

void surface_open(wetted_surface *wet, const geometry *shapes, int carrier, weir_error *error)
{
    *wet = (wetted_surface){shapes, carrier, geometry_elements(shapes, carrier, error), .now = NULL};
    wet->now = allocate(wet->elements.count + 1, sizeof *wet->now, error);
    wet->sums = allocate(wet->elements.count + 1, sizeof *wet->sums, error);
    for (size_t index = 0; index < wet->elements.count && !has_failed(error); index++)
        for (int beside = 0; beside < (shapes->view.dimension == 2 ? 9 : 27); beside++) {
            keyed cell = cell_at(wet->elements.items[index].at, sample_reach * shapes->view.spacing, (int32_t)index);
            for (int axis = 0, rest = beside; axis < shapes->view.dimension; axis++, rest /= 3)
                cell.key[axis] += rest % 3 - 1;
            list_push(wet->cells, cell, error);
        }
    if (wet->cells.count)
        qsort(wet->cells.items, wet->cells.count, sizeof(keyed), keyed_compare);
}

void surface_close(wetted_surface *wet)
{
    free(wet->elements.items);
    free(wet->cells.items);
    free(wet->now);
    free(wet->sums);
}

bool faces_other_wall(const element_now *element)
{
    return element->other.body >= 0 && point_dot(element->normal, element->other.normal) < -0.5f;
}

void place_elements(wetted_surface *wet)
{
    const wall_body *body = &wet->shapes->view.bodies[wet->carrier];
    for (size_t k = 0; k < wet->elements.count; k++)
        wet->now[k] = (element_now){body_place(body, wet->elements.items[k].at),
                                    body_turn(body, wet->elements.items[k].normal), .other.body = -1};
}

void find_gaps(wetted_surface *wet)
{
    const geometry *shapes = wet->shapes;
    const wall_body *body = &shapes->view.bodies[wet->carrier];
    float narrow = NARROW_GAP * shapes->view.spacing, reach = (float)shapes->masses[wet->carrier].reach + narrow;
    bool may_be_near = shapes->description->walls[wet->carrier].contact &&
                       geometry_other_wall(shapes, wet->carrier, body_centre(body), reach).body >= 0;
    place_elements(wet);
    wet->is_near_wall = false;
    for (element_now *now = wet->now; may_be_near && now < wet->now + wet->elements.count; now++) {
        now->other = geometry_other_wall(shapes, wet->carrier, now->at, narrow);
        wet->is_near_wall |= faces_other_wall(now);
    }
}

static bounds box_round(const wetted_surface *wet)
{
    const geometry *shapes = wet->shapes;
    bounds box = bounds_empty();
    for (size_t wall = 0; wall < shapes->description->wall_count; wall++)
        if (shapes->description->walls[wall].carrier == wet->carrier)
            box = bounds_join(box, geometry_bounds(shapes, wall));
    float reach = sample_reach * shapes->view.spacing;
    return (bounds){point_subtract(box.low, point_of(reach, reach, reach)),
                    point_add(box.high, point_of(reach, reach, reach))};
}

/* One of 27 shifts by whole periods. False if the body has no copies that way. */
static bool periodic_shift(const wetted_surface *wet, int number, point *shift)
{
    *shift = point_of(0, 0, 0);
    for (int axis = 0; axis < 3; axis++, number /= 3) {
        float period = geometry_period(wet->shapes, (size_t)wet->carrier, axis);
        if (number % 3 != 1 && period == 0)
            return false;
        *shift = point_along(*shift, axis_direction(axis), (float)(number % 3 - 1) * period);
    }
    return true;
}

void want_water_near(water_gathering *gathering, const wetted_surface *wet, weir_error *error)
{
    bounds box = box_round(wet);
    point shift;
    for (int number = 0; number < 27; number++)
        if (periodic_shift(wet, number, &shift))
            list_push(gathering->boxes, ((bounds){point_add(box.low, shift), point_add(box.high, shift)}), error);
}

sample_list gather_water(water_gathering *gathering, wall_loads *loads)
{
    particle_data *particles = loads->walls->particles;
    runtime *run = particles->run;
    uint32_t count = particles->count[WEIR_FLUID];
    if (!gathering->boxes.count)
        return (sample_list){0};
    gathering_arguments given = {
        points_of(particles, particles->position, WEIR_FLUID),
        upload(run, &gathering->device_boxes, gathering->boxes.items, gathering->boxes.count * sizeof(bounds)),
        (uint32_t)gathering->boxes.count,
        reserve_counts(run, &gathering->starts, particles->stride[WEIR_FLUID]),
        values_of(particles, particles->velocity, WEIR_FLUID),
        values_of(particles, particles->pressure, WEIR_FLUID),
        .paired = loads->paired ? values_of(particles, loads->paired, WEIR_FLUID) : NULL};
    LAUNCH(run, mark_water_in_boxes, count, given, (float)given.box_count);
    size_t found = scan_values(run, given.starts, count);
    given.samples = reserve(run, &gathering->samples, (found + 1024) / 1024 * 1024 * sizeof(water_sample));
    LAUNCH(run, sample_marked_water, found ? count : 0, given, 2);
    water_sample *samples = found ? download(run, given.samples, found * sizeof *samples) : NULL;
    return (sample_list){samples, samples ? found : 0, found};
}

/* The first entry of `cells` that is not before the key. */
static size_t first_in_cell(const wetted_surface *wet, keyed cell)
{
    size_t low = 0, high = wet->cells.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (keyed_compare(&wet->cells.items[middle], &cell) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_in_cell(const wetted_surface *wet, size_t entry, keyed cell)
{
    return entry < wet->cells.count && !memcmp(wet->cells.items[entry].key, cell.key, sizeof cell.key);
}

/* Wendland's kernel. Water behind an element is on another side of the body. */
static void add_particle(wetted_surface *wet, const water_sample *water, point stored)
{
    float spacing = wet->shapes->view.spacing, reach = sample_reach * spacing;
    float scale =
        (float)M_1_PI / (sample_reach * sample_reach) * (wet->shapes->view.dimension == 2 ? 7 : 10.5f / sample_reach);
    keyed cell = cell_at(stored, reach, -1);
    for (size_t k = first_in_cell(wet, cell); is_in_cell(wet, k, cell); k++) {
        int32_t index = wet->cells.items[k].index;
        point offset = point_subtract(stored, wet->elements.items[index].at);
        float squared = point_dot(offset, offset), height = point_dot(offset, wet->elements.items[index].normal);
        if (squared >= reach * reach || height <= 0)
            continue;
        water_sums *sums = &wet->sums[index];
        float q = sqrtf(squared) / reach, weight = scale * (1 - q) * (1 - q) * (1 - q) * (1 - q) * (1 + 4 * q);
        weight *= fminf(height / (0.1f * spacing), 1);
        sums->weight += weight;
        sums->pressure += weight * water->pressure;
        sums->paired += weight * water->paired;
        sums->offset = dpoint_along(sums->offset, dpoint_of(offset), weight);
        float before = 1 - sqrtf(fmaxf(squared - height * height, 0)) / spacing;
        if (before <= 0 || !faces_other_wall(&wet->now[index]) || height > wet->now[index].other.distance + spacing)
            continue;
        sums->caught += before;
        sums->caught_offset = dpoint_along(sums->caught_offset, dpoint_of(offset), before);
        sums->caught_velocity = dpoint_along(sums->caught_velocity, dpoint_of(water->velocity), before);
    }
}

/* The water's mean pressure is carried to the surface by its weight and the wall's acceleration (Adami, Hu and Adams
 * 2012). Under a flat wall the weights add up to 1/2, and at its waterline to 1/4, where air keeps suction out. */
static void find_pressure(wetted_surface *wet, size_t index, const weir_scene *scene, double datum)
{
    const wall_body *body = &wet->shapes->view.bodies[wet->carrier];
    const water_sums *sums = &wet->sums[index];
    element_now *now = &wet->now[index];
    if (sums->weight <= 0)
        return;
    point gravity =
        point_of(scene->hydrostatic_gravity[0], scene->hydrostatic_gravity[1], scene->hydrostatic_gravity[2]);
    gravity = point_along(gravity, now->normal, -point_dot(body_acceleration(body, now->at), now->normal));
    double head = scene->density * point_dot(gravity, body_turn(body, point_from(sums->offset.at)));
    double pressure = (sums->pressure - head) / sums->weight;
    float sealed = float_within(10 * (float)sums->weight - 3, 0, 1);
    now->paired = (float)(sums->paired / sums->weight);
    now->wetness = fminf(4 * (float)sums->weight, 1);
    now->pressure = (float)((pressure < 0 ? sealed * pressure : pressure) - datum);
}

void wet_surface(wetted_surface *wet, wall_loads *loads, sample_list water)
{
    const wall_body *body = &wet->shapes->view.bodies[wet->carrier];
    bounds box = box_round(wet);
    point shift;
    memset(wet->sums, 0, wet->elements.count * sizeof *wet->sums);
    for (int number = 0; number < 27; number++) {
        if (!periodic_shift(wet, number, &shift))
            continue;
        FOR_ITEMS (sample, water) {
            point at = point_subtract(sample->at, shift);
            if (at.x > box.low.x && at.x < box.high.x && at.y > box.low.y && at.y < box.high.y && at.z > box.low.z &&
                at.z < box.high.z)
                add_particle(wet, sample, body_stored(body, at));
        }
    }
    sum_over_ranks(loads->walls->run, (double *)wet->sums, wet->elements.count * (sizeof *wet->sums / sizeof(double)));
    double datum = pressure_datum(loads);
    for (size_t k = 0; k < wet->elements.count; k++)
        find_pressure(wet, k, &loads->walls->run->scene, datum);
}

void add_point_load(wall_loads *loads, int wall, point at, dpoint force)
{
    dpoint moment =
        dpoint_cross(dpoint_of(point_subtract(at, body_centre(&loads->walls->shapes->view.bodies[wall]))), force);
    for (int axis = 0; axis < 3; axis++) {
        loads->bodies[wall].of[axis] += force.at[axis];
        loads->bodies[wall].of[3 + axis] += moment.at[axis];
    }
}
