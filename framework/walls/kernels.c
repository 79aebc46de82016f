/* Device code that asks the walls' geometry, one particle at a time. */
#define WEIR_ONE_LANE
#include "geometry/queries.h"
#include "walls/region.h"

#include <weir/physics/surface.h>

WEIR_INLINE vector gravity_on(const weir_scene *scene, const wall_body *body, point at)
{
    return subtract(uniform(scene->hydrostatic_gravity), as_vector(body_acceleration(body, at)));
}

/* ---- Wall particles ---- */

WEIR_KERNEL(place_sites, site_arguments)
{
    const wall_site *site = &given->sites[item];
    weir_store_vector(given->places, given->count, item,
                      as_vector(body_place(&given->bodies[site->body], site->position)));
}

/* A block that is near water gets its size. */
WEIR_KERNEL(size_blocks, expansion_arguments)
{
    uint32_t left = given->count - (item << given->shift), size = 1U << given->shift;
    given->starts[item] = !given->starts[item] ? 0 : left < size ? left : size;
}

WEIR_KERNEL(expand, expansion_arguments)
{
    for (uint32_t first = given->starts[item], k = 0; first + k < given->starts[item + 1]; k++) {
        given->sources[first + k] = given->siblings ? item : (item << given->shift) + k;
        if (given->siblings)
            given->siblings[first + k] = k;
    }
}

/* The other bodies' particles go far out of every range. */
WEIR_KERNEL(mask_bodies, masking_arguments)
{
    vector at = position_in(&given->points, item);
    at.x += given->bodies[item] == given->body ? 0 : 1e6f;
    weir_store_vector(given->masked, given->points.stride, item, at);
}

WEIR_PASS(pose_sites, WEIR_WALL, READS(host_site),
          WRITES(position, velocity, density, normal, depth, no_slip, body, surface_velocity, slip_velocity),
          WRITES(wall_gravity))
{
    GIVEN(site_arguments);
    wall_site site = given->sites[own(host_site)];
    const wall_body *solid = &given->bodies[site.body];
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
    GIVEN(site_arguments);
    put(volume, given->sites[own(host_site)].volume);
}

WEIR_PASS(find_areas, WEIR_WALL, READS(volume), WRITES(area))
{
    GIVEN(cover_arguments);
    put(area, own(volume) / given->spacing);
}

/* ---- The walls near each fluid particle ---- */

WEIR_DESCRIBE_FIELD(host_contacts, WEIR_SHARED | WEIR_WHOLE, 6); /* a face and a rim for each wall */

WEIR_INLINE wall_contact load_contact(weir_place place, uint64_t number)
{
    const int32_t *data = (const int32_t *)place.data + place.index;
    wall_contact result = {data[2 * number * place.stride], data[(2 * number + 1) * place.stride]};
    return result;
}
#define own_contact(number) load_contact(WEIR_OWN_PLACE(weir_slots->own_host_contacts), number)

WEIR_INLINE real weir_set_host_contacts(void *data, uint64_t stride, uint64_t index, uint64_t number,
                                        wall_contact contact)
{
    weir_store_whole(data, 0, 2 * number * stride + index, contact.face);
    return weir_store_whole(data, 0, (2 * number + 1) * stride + index, contact.rim);
}

/* Unless it is `whole_wall`, only the distance. */
WEIR_INLINE real weir_set_nearest_walls(void *data, uint64_t stride, uint64_t index, int number, near_wall near,
                                        bool whole_wall)
{
    index += (uint64_t)number * WEIR_NEAR_WALL_COLUMNS * stride;
    if (whole_wall) {
        weir_store_real(data, 0, index + stride, near.cover);
        weir_store_real(data, 0, index + 2 * stride, near.no_slip);
        weir_store_real(data, 0, index + 3 * stride, near.body);
        weir_store_vector(data, stride, index + 4 * stride, near.normal);
        weir_store_vector(data, stride, index + (4 + WEIR_DIMENSION) * stride, near.velocity);
        weir_store_vector(data, stride, index + (4 + 2 * WEIR_DIMENSION) * stride, near.gravity);
    }
    return weir_store_real(data, 0, index, near.distance);
}

WEIR_INLINE near_wall bare_wall(float distance)
{
    near_wall result = {distance, 0, 0, 0, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}};
    return result;
}

WEIR_INLINE near_wall describe_wall(const weir_scene *scene, const wall_view *view, wall_contact contact, point at)
{
    wall_measure found = wall_measured(view, contact, at);
    const wall_body *solid = &view->bodies[found.body];
    point foot = point_along(at, found.normal, -found.distance);
    near_wall result = {found.distance,
                        found.cover,
                        (float)(solid->no_slip || found.lid),
                        (float)found.body,
                        as_vector(found.normal),
                        as_vector(body_velocity(solid, foot, found.lid)),
                        gravity_on(scene, solid, foot)};
    return result;
}

/* Absent walls come last, and only this pass writes them. So once a wall was absent for the particle that had this
 * place in the arrays before, it and the later ones need no writing. New memory, being zero, shows none absent. */
WEIR_PASS(find_contacts, WEIR_FLUID, READS(position, host_clearance, nearest_walls),
          WRITES(host_contacts, nearest_walls))
{
    GIVEN(contact_arguments);
    wall_contact found[3], none = {-1, -1};
    point at = as_point(own(position));
    int count = own(host_clearance) <= given->reach ? walls_near(&given->view, at, given->reach, found) : 0;
    for (int k = 0; k < count; k++) {
        put(host_contacts, k, found[k]);
        put(nearest_walls, k, describe_wall(scene, &given->view, found[k], at), true);
    }
    if (count < 3)
        put(host_contacts, count, none);
    for (int k = count; k < 3 && own_wall(k).distance != WEIR_FAR; k++)
        put(nearest_walls, k, bare_wall(WEIR_FAR), true);
}

/* Of a plane at rest, only the distance changes. */
WEIR_PASS(measure_walls, WEIR_FLUID, READS(position, host_contacts), WRITES(nearest_walls))
{
    GIVEN(contact_arguments);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        wall_contact contact = own_contact(k);
        if (contact.face < 0)
            return;
        const wall_face *face = &given->view.faces[contact.face];
        point at = as_point(own(position));
        if (contact.rim < 0 && !given->view.bodies[face->body].moves)
            put(nearest_walls, k, bare_wall(face_height(face, at)), false);
        else
            put(nearest_walls, k, describe_wall(scene, &given->view, contact, at), true);
    }
}

/* ---- The load on part of a body ---- */

/* The faces that a particle presses on, each at a point of it. `across` is the part of a normal that is at right angles
 * to those before it. */
typedef struct pressed_faces {
    point at[3], normal[3], across[3];
    int count;
} pressed_faces;

WEIR_INLINE void press_on(pressed_faces *faces, point at, point normal)
{
    point across = normal;
    for (int k = 0; k < faces->count; k++)
        across = point_along(across, point_unit(faces->across[k]), -point_dot(normal, point_unit(faces->across[k])));
    if (faces->count == 3 || point_dot(across, across) < 0.1f)
        return;
    faces->at[faces->count] = at, faces->normal[faces->count] = normal;
    faces->across[faces->count++] = across;
}

/* Round a convex edge a particle presses on both faces, each just inside its own side of that edge. */
WEIR_INLINE void press_at_contact(pressed_faces *faces, const wall_view *view, wall_contact contact, point at,
                                  float reach)
{
    const wall_face *face = &view->faces[contact.face], *rim = contact.rim < 0 ? face : &view->faces[contact.rim];
    point normal[2] = {face->normal, rim->normal};
    float height[2] = {face_height(face, at), face_height(rim, at)}, cosine = point_dot(normal[0], normal[1]);
    bool has_edge = cosine * cosine < 0.9999f;
    for (int k = 0; k <= (int)has_edge; k++) {
        point foot = point_along(at, normal[k], -height[k]);
        if (has_edge) {
            point outwards = point_unit(point_along(normal[1 - k], normal[k], -cosine));
            float past = (height[1 - k] - cosine * height[k]) / sqrtf(1 - cosine * cosine);
            foot = point_along(foot, outwards, -float_most(past + 0.05f * view->spacing, 0));
        }
        if (!faces->count || point_distance(at, foot) < reach)
            press_on(faces, foot, normal[k]);
    }
}

/* Pressure acts along a face's normal. So the further faces take what lies along theirs, and the nearest the rest. */
WEIR_PASS(keep_part, WEIR_FLUID, READS(position, host_contacts))
{
    GIVEN(part_arguments);
    const wall_body *solid = &given->view.bodies[given->body];
    uint64_t stride = weir_here.launch->stride[WEIR_FLUID];
    float *terms = given->terms + weir_here.index;
    point rest = point_of(terms[0], terms[stride], terms[2 * stride]), force = point_of(0, 0, 0), moment = force;
    pressed_faces faces;
    faces.count = 0;
    for (int k = 0; k < 3 && point_dot(rest, rest) > 0 && own_contact(k).face >= 0; k++)
        if (given->view.faces[own_contact(k).face].body == given->body)
            press_at_contact(&faces, &given->view, own_contact(k), body_stored(solid, as_point(own(position))),
                             scene->largest_support);
    for (int k = faces.count - 1; k >= 0; k--) {
        point across = body_turn(solid, faces.across[k]), at = body_place(solid, faces.at[k]);
        point part =
            k ? point_scale(body_turn(solid, faces.normal[k]), point_dot(rest, across) / point_dot(across, across))
              : rest;
        rest = point_subtract(rest, part);
        if (!in_region(&given->region, as_vector(at)))
            continue;
        force = point_add(force, part);
        moment = point_add(moment, point_cross(point_subtract(at, given->centre), part));
    }
    for (int axis = 0; axis < 3; axis++)
        terms[axis * stride] = coordinate(force, axis), terms[(3 + axis) * stride] = coordinate(moment, axis);
}

/* ---- The guard ---- */

/* Looks at the particles that may have met a wall. */
WEIR_PASS(guard, WEIR_FLUID, READS(position, velocity, host_reference, host_clearance, host_waived, fate),
          WRITES(position, velocity, host_clearance, fate))
{
    GIVEN(guard_arguments);
    vector path = subtract(own(position), own(host_reference));
    float room = own(host_clearance) - given->travel;
    if (room * absolute(room) > dot(path, path) || own(fate) & FATE_HELD) /* it has free path left, or is led */
        return;
    point at = as_point(own(position)), velocity = as_point(own(velocity));
    wall_side side = walls_side(&given->view, at, given->reach);
    int fate = own(fate);
    bool behind = side.wall.distance < 0 && !side.spilled;
    if (behind && !(fate & FATE_CROSSED)) {
        fate |= FATE_CROSSED;
        count_one(&given->counters->penetrated);
    }
    if (behind && given->puts_back) {
        for (int tries = 0; tries < 4 && side.wall.distance < 0; tries++) { /* a corner takes one for each wall */
            at = point_along(at, side.wall.normal, 0.05f * scene->spacing - side.wall.distance);
            point relative = point_subtract(velocity, body_velocity(&given->view.bodies[side.wall.body], at, 0));
            velocity = point_along(velocity, side.wall.normal, -min(0.0f, point_dot(relative, side.wall.normal)));
            side = walls_side(&given->view, at, given->reach);
        }
        put(position, as_vector(at));
        put(velocity, as_vector(velocity));
        count_one(&given->counters->corrected);
    }
    bool fallen = dot(subtract(own(position), uniform(given->bottom)), uniform(scene->hydrostatic_gravity)) > 0;
    if (side.spilled || fallen || side.wall.distance < -2 * scene->largest_support) {
        fate |= FATE_LOST;
        count_one(fate & FATE_OUTSIDE ? &given->counters->dropped : &given->counters->lost);
        if (!(fate & FATE_OUTSIDE))
            weir_lower(&given->counters->first_lost, weir_here.index);
    }
    put(fate, fate);
    float moved = length(subtract(own(position), own(host_reference)));
    put(host_clearance, side.wall.distance - moved - given->travel);
    raise_maximum(&given->counters->moved, moved * moved, weir_here);
    raise_maximum(&given->counters->spent, moved + own(host_waived), weir_here);
}

/* Finds the clearances, and whether any particle lies against a wall that does not continue its lattice. */
WEIR_PASS(survey, WEIR_FLUID, READS(position), WRITES(host_clearance))
{
    GIVEN(guard_arguments);
    point at = as_point(own(position));
    float reach = given->in_water ? rough_clearance(&given->view, at, given->reach) : given->reach;
    float distance = walls_side(&given->view, at, reach).wall.distance;
    put(host_clearance, distance);
    bool at_duct = room_within(given->inside, at) < scene->spacing; /* whose rim is no fault */
    if (!at_duct && distance < 1.01f * scene->spacing && absolute(distance / scene->spacing - 0.5f) > 0.02f)
        weir_lower(&given->counters->near_wall, 0);
}

HOST_MODULE("the host's wall kernels", &place_sites, &size_blocks, &expand, &mask_bodies, &pose_sites, &weigh_sites,
            &find_areas, &find_contacts, &measure_walls, &keep_part, &guard, &survey)
