#include "bodies/film.h"

/* 1 where a gap is too narrow for a layer of particles. A face that lies deep in another wall is in no gap. */
static float narrowness(const element_now *now, float spacing)
{
    float gap = now->other.distance / spacing;
    return faces_other_wall(now) && gap > -0.5f ? float_within(3 - 2 * gap, 0, 1) : 0;
}

void add_surface_pressure(const wetted_surface *wet, wall_loads *loads)
{
    for (size_t k = 0; k < wet->elements.count; k++) {
        const element_now *now = &wet->now[k];
        double share = now->wetness * (1 - now->paired) * (1 - narrowness(now, wet->shapes->view.spacing));
        dpoint force = dpoint_scale(dpoint_of(now->normal), -share * now->pressure * wet->elements.items[k].area);
        if (share > 0)
            add_point_load(loads, wet->elements.items[k].wall, now->at, force);
    }
}

static float rim_area(const wetted_surface *wet, size_t index)
{
    const element_now *now = &wet->now[index];
    bool is_beside = now->other.body >= 0 && now->other.distance > -0.1f * wet->shapes->view.spacing;
    return is_beside ? (1 - narrowness(now, wet->shapes->view.spacing)) * wet->elements.items[index].area : 0;
}

/* The film is at rest at the mean level of the rim's water. Where a part of the rim below that level is dry, as behind
 * a gate, the pressure falls towards it, and the film has the wet part's share. */
void add_film_pressure(const wetted_surface *wet, wall_loads *loads)
{
    const weir_scene *scene = &loads->walls->run->scene;
    const float *gravity = scene->hydrostatic_gravity;
    point weight = point_scale(point_of(gravity[0], gravity[1], gravity[2]), scene->density);
    double wet_area = 0, dry_area = 0, at_origin = 0; /* the last in Pa */
    for (size_t k = 0; wet->is_near_wall && k < wet->elements.count; k++) {
        double area = rim_area(wet, k) * wet->now[k].wetness;
        wet_area += area;
        at_origin += area * (wet->now[k].pressure - point_dot(weight, wet->now[k].at));
    }
    if (wet_area == 0)
        return;
    at_origin /= wet_area;
    double least = scene->closed ? -INFINITY : 0;
    for (size_t k = 0; k < wet->elements.count && !scene->closed; k++)
        if (at_origin + point_dot(weight, wet->now[k].at) > 0)
            dry_area += rim_area(wet, k) * float_within(1 - 2 * wet->now[k].wetness, 0, 1);
    for (size_t k = 0; k < wet->elements.count; k++) {
        const element_now *now = &wet->now[k];
        double area = narrowness(now, scene->spacing) * (1 - now->wetness * now->paired) * wet->elements.items[k].area;
        if (area == 0)
            continue;
        if (wall_motion(wet->shapes->description, (size_t)now->other.body)->body.is_free) /* it adds the other half */
            area /= 2;
        double pressure = fmax(at_origin + point_dot(weight, now->at), least) * wet_area / (wet_area + dry_area);
        dpoint force = dpoint_scale(dpoint_of(now->normal), pressure * area);
        add_point_load(loads, wet->elements.items[k].wall, now->at, dpoint_scale(force, -1));
        add_point_load(loads, now->other.body, now->at, force);
    }
}

/* m: how far the caught water lies from its middle, in the root mean square. */
static double cushion_radius(const wetted_surface *wet)
{
    double count = 0, squares = 0;
    dpoint sum = {0};
    for (size_t k = 0; k < wet->elements.count; k++) {
        dpoint at = dpoint_of(wet->now[k].at);
        double weight = fmin(wet->sums[k].caught, 1) * wet->elements.items[k].area;
        count += weight, squares += weight * dpoint_dot(at, at);
        sum = dpoint_along(sum, at, weight);
    }
    return count > 0 ? sqrt(fmax(squares / count - dpoint_dot(sum, sum) / (count * count), 0)) : 0;
}

/* A gap may close no faster than lets its water leave at a fraction of the flow's speed; it aims a little past zero, so
 * that it does close. Water that is on its way to where the gap is wider makes room. */
void find_cushions(const wetted_surface *wet, constraint_set *set)
{
    const geometry *shapes = wet->shapes;
    const wall_body *body = &shapes->view.bodies[wet->carrier];
    double spacing = shapes->view.spacing;
    double rate = 0.3 * set->typical_speed / (cushion_radius(wet) + spacing); /* 1/s */
    for (size_t k = 0; wet->is_near_wall && k < wet->elements.count; k++) {
        const water_sums *sums = &wet->sums[k];
        const element_now *now = &wet->now[k];
        if (sums->caught < 0.2)
            continue;
        point offset = body_turn(body, point_from(dpoint_scale(sums->caught_offset, 1 / sums->caught).at));
        point at = point_add(now->at, offset), widening = point_add(now->normal, now->other.normal);
        point velocity = point_subtract(point_from(dpoint_scale(sums->caught_velocity, 1 / sums->caught).at),
                                        body_velocity(&shapes->view.bodies[now->other.body], at, 0));
        double room = now->other.distance + point_dot(widening, offset) + 0.1 * spacing;
        cushion water = {{wet->carrier, shapes->description->walls[now->other.body].carrier},
                         dpoint_of(at),
                         dpoint_scale(dpoint_of(now->normal), -1),
                         rate * fmax(room, 0) + fmaxf(point_dot(widening, velocity), 0)};
        list_push(set->cushions, water, set->error);
    }
}
