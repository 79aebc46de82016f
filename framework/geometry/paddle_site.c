#include "geometry/paddle_site.h"

#include "geometry/bodies.h"

/* The nearest of the walls that move with this one, or else of all the others. */
static wall_measure nearest_wall(const geometry *shapes, int32_t wall, bool its_own, point at, float reach)
{
    wall_measure nearest = {.distance = reach};
    part_walk walk = parts_start(&shapes->view);
    for (const wall_part *part; (part = part_near(shapes->walls, shapes->starting_bodies, &walk, at, reach));) {
        if ((part->group == shapes->host_bodies[wall].group) != its_own)
            continue;
        wall_measure found = part_distance(shapes->walls, part, walk.stored, reach);
        nearest = found.distance < nearest.distance ? found : nearest;
    }
    return nearest;
}

bounds paddle_wet_face(const geometry *shapes, int32_t wall, const water_lattice *water)
{
    float reach = 1.25f * shapes->view.spacing;
    bounds face = bounds_empty();
    for (const water_site *site = water->sites; site < water->sites + water->count; site++) {
        wall_measure paddle = nearest_wall(shapes, wall, true, site->position, reach);
        if (paddle.distance < reach && paddle.normal.x > 0.8f)
            face = bounds_with(face, point_along(site->position, paddle.normal, -paddle.distance));
    }
    return face;
}

bounds paddle_column(const geometry *shapes, bounds face, const water_lattice *water)
{
    double spacing = shapes->description->spacing, half = spacing / 2;
    bounds column = bounds_empty();
    for (const water_site *each = water->sites; each < water->sites + water->count; each++) {
        point at = each->position;
        if (at.x > face.low.x && at.x < face.high.x + 1.25 * spacing && at.z > face.low.z - half &&
            at.z < face.high.z + half)
            column = bounds_with(column, at);
    }
    return column;
}

paddle_site paddle_site_of(const geometry *shapes, int32_t wall, bounds face, bounds column)
{
    double half = shapes->description->spacing / 2;
    return (paddle_site){.face = (face.low.x + face.high.x) / 2,
                         .lean = face.high.x - face.low.x,
                         .foot = face.low.y - half,
                         .top = shapes->host_bodies[wall].stored.high.y,
                         .bed = column.low.y - half,
                         .level = column.high.y + half,
                         .sides = {face.low.z - half, face.high.z + half}};
}

double paddle_room(const geometry *shapes, int32_t wall, const paddle_site *site, double height, double most)
{
    float spacing = shapes->view.spacing;
    for (double room = 0; room < fabs(most);) {
        point at = point_of((float)(site->face + copysign(room, most)), (float)height,
                            (float)(site->sides[0] + site->sides[1]) / 2);
        float distance = nearest_wall(shapes, wall, false, at, 8 * spacing).distance;
        if (distance < 0)
            return copysign(fmax(room + distance, 0), most);
        room += distance + 0.1 * spacing;
    }
    return most;
}

void sweep_paddle(geometry *shapes, int32_t wall)
{
    const weir_case *description = shapes->description;
    dpoint pivot = dpoint_between(dpoint_from(shapes->origin), dpoint_from(description->walls[wall].motion.pivot));
    for (int32_t k = 0; k < (int32_t)description->wall_count; k++)
        if (description->walls[k].carrier == wall) {
            shapes->bodies[k].pivot = shapes->starting_bodies[k].pivot = point_from(pivot.at);
            shapes->scene = bounds_join(shapes->scene, sweep_body(shapes, k, shapes->host_bodies[k].stored));
        }
}
