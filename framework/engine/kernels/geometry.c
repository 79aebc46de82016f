/* Passes that ask the walls' geometry. */
#define WEIR_ONE_LANE
#include "geometry/queries.h"

#include "engine/kernels/state.h"

WEIR_INLINE point as_point(vector a)
{
    return point_of(a.x, a.y, a.z);
}

WEIR_INLINE vector as_vector(point a)
{
    return make_vector(a.x, a.y, a.z);
}

WEIR_INLINE vector gravity_on(const weir_scene *scene, const wall_body *body, point at)
{
    return subtract(uniform(scene->hydrostatic_gravity), as_vector(body_acceleration(body, at)));
}

/* ---- Wall particles ---- */

WEIR_KERNEL(place_sites, site_arguments)
{
    const wall_site *site = &given->walls.sites[item];
    point now = body_place(&given->walls.view.bodies[site->body], site->position);
    weir_store_vector(given->copy.to, given->copy.to_stride, item, as_vector(now));
}

WEIR_PASS(pose_sites, WEIR_WALL, READS(host_site),
          WRITES(position, velocity, density, normal, depth, no_slip, body, surface_velocity, slip_velocity),
          WRITES(wall_gravity))
{
    wall_site site = GIVEN->sites[own(host_site)];
    const wall_body *solid = &GIVEN->view.bodies[site.body];
    point now = body_place(solid, site.position);
    put(position, as_vector(now));
    put(velocity, as_vector(body_velocity(solid, now, 0)));
    put(density, scene->density);
    put(normal, as_vector(body_turn(solid, site.normal)));
    put(depth, site.depth);
    put(no_slip, (float)(solid->no_slip || site.lid));
    put(body, (float)site.body);
    point foot = point_along(now, body_turn(solid, site.normal), site.depth);
    put(surface_velocity, as_vector(body_velocity(solid, foot, site.lid)));
    put(slip_velocity, as_vector(body_velocity(solid, now, site.lid)));
    put(wall_gravity, gravity_on(scene, solid, now));
}

WEIR_PASS(weigh_sites, WEIR_WALL, READS(host_site), WRITES(volume))
{
    put(volume, GIVEN->sites[own(host_site)].volume);
}

/* ---- The walls near each fluid particle ---- */

typedef struct contacts {
    wall_contact of[3];
} contacts;

WEIR_INLINE contacts weir_load_contacts(weir_place place)
{
    const int32_t *data = (const int32_t *)place.data + place.index;
    contacts result;
    for (uint64_t k = 0; k < 3; k++)
        result.of[k].face = data[2 * k * place.stride], result.of[k].rim = data[(2 * k + 1) * place.stride];
    return result;
}

WEIR_INLINE real weir_store_contacts(void *data, uint64_t stride, uint64_t index, contacts value)
{
    for (uint64_t k = 0; k < 3; k++) {
        weir_store_whole(data, 0, 2 * k * stride + index, value.of[k].face);
        weir_store_whole(data, 0, (2 * k + 1) * stride + index, value.of[k].rim);
    }
    return zero;
}

#define WEIR_LAYOUT_contacts(flags) (flags) | WEIR_WHOLE, 6
WEIR_FIELD(contacts, host_contacts, WEIR_SHARED);

WEIR_INLINE real weir_set_nearest_walls(void *data, uint64_t stride, uint64_t index, int number, near_wall near)
{
    index += (uint64_t)number * WEIR_NEAR_WALL_COLUMNS * stride;
    weir_store_real(data, 0, index + stride, near.cover);
    weir_store_real(data, 0, index + 2 * stride, near.no_slip);
    weir_store_real(data, 0, index + 3 * stride, near.body);
    weir_store_vector(data, stride, index + 4 * stride, near.normal);
    weir_store_vector(data, stride, index + (4 + WEIR_DIMENSION) * stride, near.velocity);
    weir_store_vector(data, stride, index + (4 + 2 * WEIR_DIMENSION) * stride, near.gravity);
    return weir_store_real(data, 0, index, near.distance);
}

WEIR_PASS(find_contacts, WEIR_FLUID, READS(position, host_clearance), WRITES(host_contacts, nearest_walls))
{
    contacts found = {{{-1, -1}, {-1, -1}, {-1, -1}}};
    if (own(host_clearance) <= GIVEN->reach)
        walls_near(&GIVEN->view, as_point(own(position)), GIVEN->reach, found.of);
    put(host_contacts, found);
    near_wall absent = {WEIR_FAR, 0, 0, 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    for (int k = 0; k < 3; k++)
        if (found.of[k].face < 0)
            put(nearest_walls, k, absent);
}

WEIR_PASS(measure_walls, WEIR_FLUID, READS(position, host_contacts), WRITES(nearest_walls))
{
    for (int k = 0; k < 3 && own(host_contacts).of[k].face >= 0; k++) {
        point at = as_point(own(position));
        wall_measure found = wall_measured(&GIVEN->view, own(host_contacts).of[k], at);
        const wall_body *solid = &GIVEN->view.bodies[found.body];
        point foot = point_along(at, found.normal, -found.distance);
        near_wall near = {found.distance,
                          found.cover,
                          (float)(solid->no_slip || found.lid),
                          (float)found.body,
                          as_vector(found.normal),
                          as_vector(body_velocity(solid, foot, found.lid)),
                          gravity_on(scene, solid, foot)};
        put(nearest_walls, k, near);
    }
}

/* ---- The guard ---- */

/* Looks at the particles that may have met a wall. `flag` says whether to put back those that have crossed one. */
WEIR_PASS(guard, WEIR_FLUID, READS(position, velocity, host_anchor, host_clearance, fate),
          WRITES(position, velocity, host_clearance, fate))
{
    if (free_path() > 0)
        return;
    point at = as_point(own(position)), velocity = as_point(own(velocity));
    wall_side side = walls_side(&GIVEN->view, at, GIVEN->reach);
    int fate = own(fate);
    bool behind = side.wall.distance < 0 && !side.spilled;
    if (behind && !(fate & FATE_CROSSED)) {
        fate |= FATE_CROSSED;
        count_one(&GIVEN->counts->penetrated);
    }
    if (behind && GIVEN->flag) {
        for (int tries = 0; tries < 4 && side.wall.distance < 0; tries++) { /* a corner takes one for each wall */
            at = point_along(at, side.wall.normal, 0.05f * scene->spacing - side.wall.distance);
            point relative = point_subtract(velocity, body_velocity(&GIVEN->view.bodies[side.wall.body], at, 0));
            velocity = point_along(velocity, side.wall.normal, -min(0.0f, point_dot(relative, side.wall.normal)));
            side = walls_side(&GIVEN->view, at, GIVEN->reach);
        }
        put(position, as_vector(at));
        put(velocity, as_vector(velocity));
        count_one(&GIVEN->counts->corrected);
    }
    bool fallen = dot(subtract(own(position), uniform(GIVEN->at)), uniform(GIVEN->direction)) > 0;
    if (side.spilled || fallen || side.wall.distance < -2 * scene->largest_support) {
        fate |= FATE_LOST;
        count_one(&GIVEN->counts->lost);
        weir_lower(&GIVEN->counts->first_lost, weir_here.index);
    }
    put(fate, fate);
    float moved = length(subtract(own(position), own(host_anchor)));
    put(host_clearance, side.wall.distance - moved - GIVEN->travel);
    enter_record(&GIVEN->counts->moved, moved * moved, weir_here);
}

/* ---- At the start ---- */

/* Finds the clearances, and whether any particle lies against a wall that does not continue its lattice. */
WEIR_PASS(survey, WEIR_FLUID, READS(position), WRITES(host_clearance))
{
    float distance = walls_side(&GIVEN->view, as_point(own(position)), GIVEN->reach).wall.distance;
    put(host_clearance, distance);
    if (distance < 1.01f * scene->spacing && absolute(distance / scene->spacing - 0.5f) > 0.02f)
        weir_lower(&GIVEN->counts->suspects, 0);
}

/* From -1 to 1, by Stafford's 64-bit mixer. */
WEIR_INLINE float random_shift(uint32_t seed, int32_t particle, uint64_t axis)
{
    uint64_t bits = (((uint64_t)seed << 34) + (uint64_t)particle * 4 + axis + 1) * 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (float)(bits >> 40) / 8388608.0f - 1;
}

WEIR_PASS(jitter, WEIR_FLUID, READS(position, id), WRITES(position))
{
    vector shift = make_vector(random_shift(GIVEN->seed, own(id), 0), random_shift(GIVEN->seed, own(id), 1),
                               random_shift(GIVEN->seed, own(id), 2));
    put(position, add_scaled(own(position), shift, GIVEN->amount));
}

KERNEL_MODULE("the host's geometry kernels", GEOMETRY_KERNELS)
