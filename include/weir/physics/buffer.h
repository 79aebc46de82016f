/* A buffer zone behind an opening (Tafuni et al. 2018, Comput. Methods Appl. Mech. Eng. 342, 604): the passes that
 * lead its particles. They are fluid particles that the effect holds, so that every solver and wall meets them as
 * water. Of velocity and pressure one is given, and the other continues that of the water before the opening.
 *
 * The opening is cut into lanes, each about a spacing wide, along which the particles travel. physics/opening.h has the
 * hooks. */
#ifndef WEIR_PHYSICS_BUFFER_H
#define WEIR_PHYSICS_BUFFER_H

#include <weir/effect.h>
#include <weir/matrix.h>
#include <weir/physics/state.h>
#include <weir/population.h>

enum { VELOCITY_GIVEN, PRESSURE_GIVEN, NOTHING_GIVEN /* water falls through freely */ };
enum { LANE_VALUES = 4 /* a velocity and a pressure */ };

/* An effect embeds it as the first member of its settings. Lengths are in m. */
typedef struct buffer_zone {
    const float *table;  /* on the device: what is given, lane by lane */
    const float *covers; /* likewise, during `populate`: 1 where a solid stands before the lane; NULL if none does */
    float middle[3], inward[3], across[2][3]; /* of the opening */
    float half[2];                            /* its widths */
    int lanes[2];
    float jet_length;   /* by which it is deeper while nothing is given */
    float gap, depth;   /* between the particles of a lane; of the zone */
    float up[3], level; /* its water stands this far above the middle; WEIR_FAR if all of it is wet */
    float mean_speed;   /* m/s: of the table, along the normal */
    float gain, surge;  /* the table's velocity counts `gain` times, and `surge` is added inwards in the mean */
    uint8_t given, is_nozzle, emptied;
    uint8_t what; /* WEIR_PRESSURE or WEIR_VELOCITY or both: that which is being imposed */
} buffer_zone;
#define ZONE ((const buffer_zone *)settings) /* in a pass */
#define ZONE_OF(host) ((buffer_zone *)(host)->settings)

WEIR_FIELD(real, in_zone, WEIR_PERSISTENT);
WEIR_FIELD(vector, place, WEIR_SCRATCH); /* before the step */
WEIR_FIELD(vector, seen_velocity, WEIR_SCRATCH);
WEIR_FIELD(real, seen_pressure, WEIR_SCRATCH); /* Pa above the background */
WEIR_FIELD(real, contact, WEIR_SCRATCH);       /* sum V W over the free water, and with its pressure and lag */
WEIR_FIELD(real, contact_pressure, WEIR_SCRATCH);
WEIR_FIELD(real, contact_lag, WEIR_SCRATCH); /* by how much the water is slower inwards than the zone */
WEIR_FIELD(real, crowded, WEIR_SCRATCH);     /* 1 if it has run into a particle further in */
WEIR_FIELD(real, departed, WEIR_SCRATCH);

typedef struct zone_place {
    real behind, along[2], height; /* from the opening's middle */
    vector aside;
} zone_place;

WEIR_INLINE zone_place in_frame(const buffer_zone *zone, vector position)
{
    vector r = subtract(position, uniform(zone->middle));
    real behind = -dot(r, uniform(zone->inward));
    zone_place result = {behind,
                         {dot(r, uniform(zone->across[0])), dot(r, uniform(zone->across[1]))},
                         dot(r, uniform(zone->up)),
                         add_scaled(r, uniform(zone->inward), behind)};
    return result;
}

/* One value of a table, bilinear between the lanes' middles. */
WEIR_INLINE real look_up_in(const float *table, int values, const buffer_zone *zone, zone_place at)
{
    real result = zero;
    for (int lane = 0; lane < WEIR_LANES; lane++) {
        int cell[2], next[2];
        float part[2];
        for (int k = 0; k < 2; k++) {
            float index = (0.5f + 0.5f * WEIR_LANE(at.along[k], lane) / zone->half[k]) * (float)zone->lanes[k] - 0.5f;
            index = index > -0.5f ? index < (float)zone->lanes[k] - 0.5f ? index : (float)zone->lanes[k] - 0.5f : -0.5f;
            next[k] = zone->lanes[k] > 1;
            cell[k] = (int)index < zone->lanes[k] - 1 - next[k] ? (int)index : zone->lanes[k] - 1 - next[k];
            part[k] = index - (float)cell[k];
        }
        const float *near = table + (size_t)(cell[1] * zone->lanes[0] + cell[0]) * values;
        const float *far = near + (size_t)next[1] * zone->lanes[0] * values;
        size_t step = (size_t)next[0] * values;
        float first = near[0] + part[0] * (near[step] - near[0]), second = far[0] + part[0] * (far[step] - far[0]);
        WEIR_LANE(result, lane) = first + part[1] * (second - first);
    }
    return result;
}

WEIR_INLINE real look_up(const buffer_zone *zone, zone_place at, int value)
{
    return look_up_in(zone->table + value, LANE_VALUES, zone, at);
}

WEIR_INLINE vector given_velocity(const buffer_zone *zone, zone_place at)
{
    vector tabled =
        make_vector(look_up(zone, at, 0), look_up(zone, at, 1), WEIR_DIMENSION == 3 ? look_up(zone, at, 2) : zero);
    /* A surge has the shape of the flow. An even one would draw the slow lanes at a wall backwards. */
    real share = absolute(dot(tabled, uniform(zone->inward))) / (zone->mean_speed + tiny);
    return add_scaled(scale(tabled, zone->gain), uniform(zone->inward), zone->surge * share);
}

/* Pa above the background. */
WEIR_INLINE real given_pressure(const weir_scene *scene, const buffer_zone *zone, zone_place at)
{
    if (zone->level == WEIR_FAR)
        return look_up(zone, at, 3);
    return -scene->density * dot(uniform(scene->gravity), uniform(zone->up)) * max(zone->level - at.height, zero);
}

/* Water that comes from a reservoir pays for its speed, or it would gather speed without end. */
WEIR_INLINE real pressure_in_flow(const weir_scene *scene, const buffer_zone *zone, zone_place at, vector velocity)
{
    real entering = scene->closed ? zero : max(dot(velocity, uniform(zone->inward)), zero),
         pressure = given_pressure(scene, zone, at);
    return max(pressure - 0.5f * scene->density * square(entering), min(pressure, zero));
}

/* The velocity of a particle whose pressure is given, from what it sees of the water. `near` is the share of that
 * which is free water. */
WEIR_INLINE vector velocity_under_pressure(const weir_scene *scene, const buffer_zone *zone, zone_place at,
                                           vector velocity, real pressure, real near, mask wet)
{
    vector inward = uniform(zone->inward);
    /* The characteristic that comes from the water keeps p - rho c u (Lastiwka et al. 2009). */
    if (scene->compressible)
        velocity = add_scaled(velocity, inward,
                              near * (pressure_in_flow(scene, zone, at, velocity) - pressure) /
                                  (scene->density * scene->sound_speed));
    /* From still water it comes straight in. A speed along the face would be energy for which nothing has paid. */
    real entering = dot(velocity, inward);
    if (!scene->closed)
        velocity = add_scaled(velocity, add_scaled(velocity, inward, -entering),
                              -clamp(entering / (0.02f * scene->reference_speed), zero, 1.0f));
    /* Into a dry tank water comes as through a slot. */
    real push = max(given_pressure(scene, zone, at), zero);
    velocity = select_vector(wet, velocity, scale(inward, 0.6f * root(2.0f * push / scene->density)));
    /* No reservoir gives more than its critical discharge, (2/3)^1.5 h sqrt(g h). */
    float half = zone->half[first_lane(dot(uniform(zone->across[1]), uniform(zone->up))) != 0];
    if (zone->level >= half)
        return velocity;
    real critical = 0.544f * root(max(-dot(uniform(scene->gravity), uniform(zone->up)) * (zone->level + half), zero));
    return add_scaled(velocity, inward, min(critical - dot(velocity, inward), zero));
}

#define sideways(r) add_scaled(r, uniform(ZONE->inward), -dot(r, uniform(ZONE->inward)))

/* Free water counts wholly. Held water counts a little if it lies further in, which hands values on to the rear. A
 * particle's own lane counts most, or a profile would be blunted. */
#define weight_of(n)                                                                                                   \
    (scene->volume * (n).w /                                                                                           \
     square(1.0f + 4.0f * dot(sideways((n).r), sideways((n).r)) / (scene->spacing * scene->spacing)) *                 \
     select(other(standing, n) != WEIR_HELD, 1.0f,                                                                     \
            clamp(-0.05f / scene->spacing * dot((n).r, uniform(ZONE->inward)), zero, 0.05f)))

/* The water's values, unchanged along the normal but for its weight, and to first order across it: a plain mean would
 * flatten a profile at walls and surfaces. */
WEIR_PASS(continue_water, WEIR_FLUID, READS(in_zone, position, velocity), NEIGHBOURS(standing, velocity, pressure),
          WRITES(seen_velocity, seen_pressure, contact, contact_pressure, contact_lag, crowded))
{
    real touch = zero, touch_pressure = zero, lag = zero, crowded = zero,
         datum = splat(scene->hydrostatic * scene->background_pressure);
    mask held = own(in_zone) > 0.0f;
    if (any(held)) {
        real sum = splat(tiny), pressure = zero, least = zero;
        vector centroid = zero_vector, velocity = zero_vector;
        weir_matrix spread = zero_matrix;
        WEIR_NEIGHBOURS (n) {
            real weight = weight_of(n), of_free = select(other(standing, n) != WEIR_HELD, weight, zero);
            sum += weight, touch += of_free;
            touch_pressure += of_free * (other(pressure, n) - datum);
            lag += of_free * dot(subtract(own(velocity), other(velocity, n)), uniform(ZONE->inward));
            crowded =
                select((n.distance < 0.6f * scene->spacing) & (dot(n.r, uniform(ZONE->inward)) < 0.0f), 1.0f, crowded);
            centroid = add_scaled(centroid, sideways(n.r), weight);
            spread = matrix_add_outer(spread, scale(sideways(n.r), weight), sideways(n.r));
        }
        centroid = scale(centroid, 1.0f / sum / scene->spacing);
        spread = matrix_add_outer(matrix_scale(spread, 1.0f / sum / (scene->spacing * scene->spacing)),
                                  scale(centroid, -1.0f), centroid);
        vector tilt = matrix_times(matrix_inverse(matrix_blend(spread, splat(1.0f), splat(0.003f))), centroid);
        tilt = scale(tilt, 1.0f / max(dot(tilt, centroid), 1.0f)); /* far from the water it would magnify noise */
        WEIR_NEIGHBOURS (n) {
            real weight = weight_of(n) / sum * (1.0f + dot(tilt, add_scaled(centroid, n.r, -1.0f / scene->spacing)));
            real head = scene->hydrostatic * scene->density * dot(uniform(scene->hydrostatic_gravity), n.r);
            velocity = add_scaled(velocity, other(velocity, n), weight);
            pressure += weight * (other(pressure, n) - datum + head);
            least = min(least, select(n.live, other(pressure, n), zero));
        }
        if (ZONE->given == PRESSURE_GIVEN)
            velocity = velocity_under_pressure(scene, ZONE, in_frame(ZONE, own(position)), velocity, pressure,
                                               touch / sum, sum > 1e-7f);
        put(seen_velocity, select_vector(held, velocity, zero_vector));
        put(seen_pressure, select(held, max(pressure, least - datum), zero));
    }
    put(contact, select(held, touch, zero));
    put(contact_pressure, select(held, touch_pressure, zero));
    put(crowded, select(held, crowded, zero));
    put(contact_lag, select(held, lag, zero));
}

#define led_velocity(at) (ZONE->given == VELOCITY_GIVEN ? given_velocity(ZONE, at) : own(seen_velocity))

WEIR_PASS(impose_values, WEIR_FLUID, READS(in_zone, position, velocity, pressure, density),
          READS(seen_velocity, seen_pressure, contact), WRITES(velocity, pressure, density))
{
    mask held = own(in_zone) > 0.0f;
    if (!any(held))
        return;
    zone_place at = in_frame(ZONE, own(position));
    if (ZONE->what & WEIR_VELOCITY) {
        /* Water behind a nozzle is to meet a body at rest, and not one that draws it along. */
        real rear = ZONE->is_nozzle
                        ? clamp(3.0f * at.behind / ZONE->depth - 1.5f, zero, 1.0f) * min(100.0f * own(contact), 1.0f)
                        : zero;
        put(velocity, select_vector(held, scale(led_velocity(at), 1.0f - rear), own(velocity)));
    }
    if (!(ZONE->what & WEIR_PRESSURE))
        return;
    real pressure = ZONE->given == PRESSURE_GIVEN
                        ? scene->hydrostatic * pressure_in_flow(scene, ZONE, at, own(seen_velocity))
                        : own(seen_pressure);
    pressure += scene->hydrostatic * scene->background_pressure;
    put(pressure, select(held, pressure, own(pressure)));
    if (scene->compressible)
        put(density, select(held, scene->density * (1.0f + strain_of_pressure(scene, pressure)), own(density)));
}

WEIR_PASS(note_places, WEIR_FLUID, READS(in_zone, position), WRITES(place))
{
    if (any(own(in_zone) > 0.0f))
        put(place, own(position));
}

WEIR_INLINE mask lies_in_zone(const weir_scene *scene, const buffer_zone *zone, zone_place at)
{
    if (zone->is_nozzle)
        return (at.behind > 0.0f) & (at.behind < zone->depth + 0.5f * scene->spacing) &
               (dot(at.aside, at.aside) < square(splat(zone->half[0])));
    float margin = 0.5f * scene->spacing;
    return (at.behind > 0.0f) & (absolute(at.along[0]) < zone->half[0] + margin) &
           (absolute(at.along[1]) < zone->half[1] + margin);
}

/* Moves the zone's particles along their lanes, and frees those that have come through. Water that crosses the other
 * way is taken in, unless the given velocity is against it: then the zone is a wall, which puts it back. */
WEIR_PASS(lead_particles, WEIR_FLUID, READS(in_zone, standing, position, velocity, place, seen_velocity, contact),
          WRITES(in_zone, standing, position, velocity))
{
    vector position = own(position), velocity = own(velocity), inward = uniform(ZONE->inward);
    zone_place at = in_frame(ZONE, position);
    mask mine = own(in_zone) > 0.0f, intrudes = (own(standing) == WEIR_INSIDE) & lies_in_zone(scene, ZONE, at);
    if (!any(mine | intrudes))
        return;
    if (ZONE->given != NOTHING_GIVEN && any(mine)) {
        vector led = led_velocity(in_frame(ZONE, own(place)));
        if (ZONE->given == PRESSURE_GIVEN && !scene->compressible) /* the solve counted on their giving way */
            led = select_vector(own(contact) > 0.0f, velocity, led);
        velocity = select_vector(mine, led, velocity);
        position = select_vector(mine, add_scaled(own(place), inward, scene->dt * dot(led, inward)), position);
    }
    mask taken = intrudes;
    if (ZONE->given == VELOCITY_GIVEN && any(intrudes)) {
        real way = at.behind, speed = dot(given_velocity(ZONE, at), inward);
        vector out = inward;
        if (ZONE->is_nozzle) {
            real to_side = ZONE->half[0] - length(at.aside), to_rear = ZONE->depth + 0.5f * scene->spacing - at.behind;
            out = select_vector(min(to_side, to_rear) < way,
                                select_vector(to_side < to_rear, direction_of(at.aside), scale(inward, -1.0f)), out);
            speed = select(min(to_side, to_rear) < way, zero, speed);
            way = min(way, min(to_side, to_rear));
        }
        mask refused = intrudes & (speed >= 0.0f);
        position = add_scaled(position, out, select(refused, way + 0.02f * scene->spacing, zero));
        velocity = add_scaled(velocity, out, select(refused, max(speed - dot(velocity, out), zero), zero));
        taken = intrudes & (speed < 0.0f);
    }
    /* Without some slack, slow water at an outlet would be counted out and in again at every step. */
    float slack = ZONE->given == PRESSURE_GIVEN ? 0.1f * scene->spacing : 0;
    mask stays = taken | (mine & (in_frame(ZONE, position).behind > -slack));
    put(position, position);
    put(velocity, velocity);
    put(in_zone, select(stays, 1.0f, zero));
    put(standing, select(stays, ZONE->given == NOTHING_GIVEN ? WEIR_OUTSIDE : WEIR_HELD,
                         select(mine, WEIR_INSIDE, own(standing))));
}

/* Past the rear, over the level, behind a solid, or at the start in a nozzle's way. */
WEIR_PASS(find_departed, WEIR_FLUID, READS(in_zone, standing, position, crowded), WRITES(in_zone, departed))
{
    zone_place at = in_frame(ZONE, own(position));
    mask beyond = (at.behind >
                   (ZONE->emptied ? -WEIR_FAR : ZONE->depth + (ZONE->given == NOTHING_GIVEN ? ZONE->jet_length : 0))) |
                  (at.height > ZONE->level + 0.5f * scene->spacing);
    if (ZONE->covers && any(own(in_zone) > 0.0f))
        beyond = beyond | (look_up_in(ZONE->covers, 1, ZONE, at) > 0.5f);
    if (ZONE->given == PRESSURE_GIVEN) /* no pressure parts held particles, and a heap of them would dam the water */
        beyond = beyond | (own(crowded) > 0.0f);
    mask gone = (own(in_zone) > 0.0f) & beyond;
    if (ZONE->emptied)
        gone = gone | ((own(standing) == WEIR_INSIDE) & lies_in_zone(scene, ZONE, at));
    put(departed, select(gone, 1.0f, zero));
    put(in_zone, select(gone, zero, own(in_zone)));
}

WEIR_PASS(hold_newborn, WEIR_FLUID, READS(newborn, in_zone, standing), WRITES(in_zone, standing))
{
    put(in_zone, max(own(in_zone), own(newborn)));
    put(standing, select(own(newborn) > 0.0f, WEIR_HELD, own(standing)));
}

#endif
