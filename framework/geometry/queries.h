/* What a particle asks of the walls, for device and host alike: which side it is on, and which walls it is near. */
#ifndef WEIR_QUERIES_H
#define WEIR_QUERIES_H

#include "geometry/faces.h"

#define WALL_SLACK 0.3f /* in spacings: how far a particle may move while it keeps its contacts */

/* The wall that a point is deepest behind, else the nearest, whether or not water can get to it. */
WEIR_FUNCTION wall_side walls_deepest(const wall_view *view, point at, float reach, int32_t *deepest_part)
{
    wall_side result = {{{0, 0, 0}, reach, 1, -1, 0}, 0};
    *deepest_part = -1;
    part_walk parts = parts_start(view);
    for (int32_t part; (part = parts_next(view, &parts, at, reach * reach)) >= 0;) {
        wall_side side = part_side(view, part, parts.stored, reach);
        result.spilled |= side.spilled;
        if (side.wall.distance < result.wall.distance) {
            result.wall = side.wall;
            result.wall.normal = body_turn(&view->bodies[parts.body], side.wall.normal);
            *deepest_part = part;
        }
    }
    return result;
}

/* Whether another wall lies against this point of a surface, as the floor does against the foot of a box. */
WEIR_FUNCTION bool surface_covered(const wall_view *view, point on_surface, point normal)
{
    int32_t part;
    point outside = point_along(on_surface, normal, 0.02f * view->spacing);
    wall_measure found = walls_deepest(view, outside, view->spacing, &part).wall;
    return found.distance < 0 && point_dot(found.normal, normal) < -0.5f;
}

/* A particle that has slipped into a box on the floor must leave by the side, even if the bottom is nearer. */
WEIR_FUNCTION wall_measure way_out(const wall_view *view, int32_t part, wall_measure covered, point at, float reach)
{
    const wall_body *body = &view->bodies[covered.body];
    point stored = body_stored(body, at);
    float squared = reach * reach;
    FOR_FACES_NEAR (face, view, part, 0, stored, squared) {
        face_hit hit = face_nearest(view, face, stored);
        point normal = body_turn(body, view->faces[face].normal);
        if (hit.squared >= squared || hit.feature != FEATURE_INSIDE || !hit_behind(view, hit, stored) ||
            surface_covered(view, body_place(body, hit.at), normal))
            continue;
        squared = hit.squared;
        covered = hit_measure(view, hit, stored, true);
        covered.normal = normal;
    }
    return covered;
}

/* With no wall in reach, `body` is 0 and the normal is null. */
WEIR_FUNCTION wall_side walls_side(const wall_view *view, point at, float reach)
{
    int32_t part;
    wall_side side = walls_deepest(view, at, reach, &part);
    if (part < 0)
        side.wall.body = 0;
    else if (side.wall.distance < 0 &&
             surface_covered(view, point_along(at, side.wall.normal, -side.wall.distance), side.wall.normal))
        side.wall = way_out(view, part, side.wall, at, reach);
    return side;
}

/* Mirror images in the two faces of a convex edge share the solid between them, blended about its bisector.
 * `cosine` is that of the angle between their normals. */
WEIR_FUNCTION float rim_cover(float height, float rim_height, float cosine, float spacing)
{
    float image_depth = 2 * height * cosine - rim_height, sum = fabsf(height) + fabsf(image_depth);
    sum = float_least(sum, 5 * spacing);                /* so that a far edge has no say */
    float tangent = sqrtf((1 + cosine) / (1 - cosine)); /* of the solid's half angle */
    float lesser = float_least(tangent, 1 / tangent), width = lesser / (1 + sqrtf(1 + lesser * lesser)) / tangent;
    return sum > 0 ? float_within(0.5f + 0.5f * (image_depth - height) / (sum * width), 0, 1) : 0.5f;
}

/* What `at` lies past the tip at which a rim's edge ends, along that edge; else null. */
WEIR_FUNCTION point past_tip(const wall_view *view, const wall_face *face, const wall_face *rim, point at)
{
    for (int edge = 0; edge < 3 && view->dimension == 3; edge++) {
        if (rim->kind[edge] != EDGE_CONVEX ||
            point_dot(view->faces[rim->beyond[edge]].normal, face->normal) < WALL_SMOOTH_COSINE)
            continue;
        point from = rim->corner[edge], to = rim->corner[next_corner(edge)];
        float fraction = line_fraction(from, to, at);
        if (fraction < 0 && rim->kind[FEATURE_CORNER + edge] == EDGE_TIP)
            return point_scale(point_subtract(to, from), fraction);
        if (fraction > 1 && rim->kind[FEATURE_CORNER + next_corner(edge)] == EDGE_TIP)
            return point_scale(point_subtract(to, from), fraction - 1);
    }
    return point_of(0, 0, 0);
}

WEIR_FUNCTION wall_measure wall_measured(const wall_view *view, wall_contact contact, point at)
{
    const wall_face *face = &view->faces[contact.face];
    const wall_body *body = &view->bodies[face->body];
    point stored = body_stored(body, at);
    float height = face_height(face, stored);
    wall_measure result = {face->normal, height, 1, face->body, face->lid};
    if (contact.rim >= 0) {
        const wall_face *rim = &view->faces[contact.rim];
        float cosine = float_within(point_dot(face->normal, rim->normal), -0.9999f, 0.9999f);
        float rim_height = face_height(rim, stored), past = (rim_height - height * cosine) / (1 - cosine * cosine);
        result.cover = past > 0 ? 0 : rim_cover(height, rim_height, cosine, view->spacing);
        if (past > 0 && (height > 0 || rim_height > 0)) {
            point gap = point_along(point_scale(face->normal, height - past * cosine), rim->normal, past);
            gap = point_add(gap, past_tip(view, face, rim, stored));
            result.distance = point_length(gap);
            result.normal = point_unit(gap);
        }
    }
    result.normal = body_turn(body, result.normal);
    return result;
}

/* Whether a convex edge is a real one, and not the foot of a box or the seam between two. */
WEIR_FUNCTION bool edge_exposed(const wall_view *view, const wall_face *face, int edge, point on_edge)
{
    point probe = point_along(on_edge, view->faces[face->beyond[edge]].normal, 0.1f * view->spacing);
    probe = body_place(&view->bodies[face->body], point_along(probe, face->normal, -0.05f * view->spacing));
    int32_t part;
    return walls_deepest(view, probe, 8 * view->spacing, &part).wall.distance >= 0;
}

/* The face beyond the nearest exposed convex edge of the wall that `hit` lies on. */
WEIR_FUNCTION int32_t rim_near(const wall_view *view, int32_t part, face_hit hit, point stored, float reach)
{
    const wall_face *taken = &view->faces[hit.face];
    float squared = reach * reach, slack = WALL_SLACK * view->spacing;
    int32_t rim = -1;
    FOR_FACES_NEAR (index, view, part, NODE_SHARP, stored, squared) {
        const wall_face *face = &view->faces[index];
        if (point_dot(face->normal, taken->normal) < WALL_SMOOTH_COSINE)
            continue;
        for (int edge = 0; edge < view->dimension; edge++) {
            if (face->kind[edge] != EDGE_CONVEX)
                continue;
            const wall_face *beyond = &view->faces[face->beyond[edge]];
            point on_edge = view->dimension == 2 ? face->corner[edge] : segment_hit(face, edge, stored).at;
            /* Of two edges that end in one tip, take the one that the particle is further past. */
            float distance = point_distance(stored, on_edge);
            float score = distance + 0.01f * (distance - face_height(beyond, stored));
            if (score * score < squared && fabsf(face_height(taken, on_edge)) < slack &&
                face_height(beyond, hit.at) < 0.01f * view->spacing &&
                point_dot(beyond->normal, taken->normal) < WALL_SMOOTH_COSINE &&
                edge_exposed(view, face, edge, on_edge)) {
                squared = score * score;
                rim = face->beyond[edge];
            }
        }
    }
    return rim;
}

/* The walls that a particle has been given so far. */
typedef struct contact_search {
    wall_contact contacts[3];
    point directions[3];
    int count;
} contact_search;

/* Whether a point, seen in this direction, is on a new wall: `margin` in front of the walls taken, or past their rims.
 */
WEIR_FUNCTION bool contact_distinct(const wall_view *view, const contact_search *search, point now, point direction,
                                    float margin)
{
    for (int k = 0; k < search->count; k++) {
        wall_contact contact = search->contacts[k];
        point stored = body_stored(&view->bodies[view->faces[contact.face].body], now);
        if (point_dot(direction, search->directions[k]) > WALL_SMOOTH_COSINE ||
            (face_height(&view->faces[contact.face], stored) < margin &&
             (contact.rim < 0 || face_height(&view->faces[contact.rim], stored) < margin)))
            return false;
    }
    return true;
}

/* The face beyond an edge of this kind that `hit` lies on or at the end of; -1 for none. */
WEIR_FUNCTION int32_t hit_beyond(const wall_view *view, face_hit hit, int kind)
{
    const wall_face *face = &view->faces[hit.face];
    for (int edge = 0; edge < view->dimension; edge++)
        if (face->kind[edge] == kind && (hit.feature == edge || hit.feature == FEATURE_CORNER + edge ||
                                         hit.feature == FEATURE_CORNER + next_corner(edge)))
            return face->beyond[edge];
    return -1;
}

/* Whether a contact would misstate the distance. On a rough mesh the plane of a distant face may pass through the
 * particle, and the line of a distant edge under it. */
WEIR_FUNCTION bool contact_misleads(const wall_view *view, face_hit hit, int32_t rim, point stored)
{
    wall_contact contact = {hit.face, rim};
    point at = body_place(&view->bodies[view->faces[hit.face].body], stored);
    return fabsf(wall_measured(view, contact, at).distance - sqrtf(hit.squared)) > 0.5f * WALL_SLACK * view->spacing;
}

/* Near a knife edge a particle is close behind the far side too, which is no second wall. */
WEIR_FUNCTION bool beyond_rim(const wall_view *view, const contact_search *search, const wall_face *face)
{
    for (int k = 0; k < search->count; k++) {
        int32_t rim = search->contacts[k].rim;
        if (rim >= 0 && view->faces[rim].body == face->body &&
            point_dot(view->faces[rim].normal, face->normal) > WALL_SMOOTH_COSINE)
            return true;
    }
    return false;
}

/* Whether a face ends against the back of a thin wall that the particle has. Its plane would cut through the water. */
WEIR_FUNCTION bool ends_behind_contact(const wall_view *view, const contact_search *search, face_hit hit, point stored)
{
    int32_t back = hit_beyond(view, hit, EDGE_CONCAVE);
    if (back < 0 || face_height(&view->faces[back], stored) >= 0)
        return false;
    point normal = body_turn(&view->bodies[view->faces[back].body], view->faces[back].normal);
    for (int k = 0; k < search->count; k++)
        if (point_dot(normal, search->directions[k]) < -0.5f)
            return true;
    return false;
}

WEIR_FUNCTION bool contact_allowed(const wall_view *view, const contact_search *search, face_hit hit, point stored)
{
    const wall_face *face = &view->faces[hit.face];
    const wall_body *body = &view->bodies[face->body];
    float height = face_height(face, stored), slack = WALL_SLACK * view->spacing;
    point now = body_place(body, hit.at), normal = body_turn(body, face->normal), gap = point_subtract(stored, hit.at);
    point overhang = point_along(gap, face->normal, -height); /* from the face to the foot on its plane */
    bool close = point_dot(overhang, overhang) <= slack * slack;
    int kind = face_kind(face, hit.feature);
    if ((kind == EDGE_OPEN && !close) || (search->count > 0 && height < -slack) ||
        (height < 0 && beyond_rim(view, search, face)))
        return false;
    if (search->count > 0) {
        bool at_rim = kind == EDGE_CONVEX || kind == EDGE_TIP;
        close |= (at_rim || kind == EDGE_CONCAVE) && point_length(overhang) < view->overhang;
        if (at_rim && close && hit.feature < FEATURE_CORNER)
            at_rim = edge_exposed(view, face, hit.feature, hit.at);
        bool bulges = point_dot(hit_normal(view, hit), overhang) > 1e-3f * point_length(overhang);
        if (at_rim)
            return bulges && contact_distinct(view, search, now, body_turn(body, point_unit(gap)), 0.1f * slack) &&
                   !contact_misleads(view, hit, hit_beyond(view, hit, EDGE_CONVEX), stored);
        bool foot = close || (bulges && height > WALL_SMOOTH_COSINE * sqrtf(hit.squared));
        if (!foot || ends_behind_contact(view, search, hit, stored) ||
            !contact_distinct(view, search, now, normal, -float_most(slack, view->overhang)))
            return false;
    }
    return height > 0 || !surface_covered(view, now, normal);
}

/* Most faces near a particle on a mesh are part of a wall that it has already, which shows without measuring them. */
WEIR_INLINE bool continues_contact(const wall_view *view, const contact_search *search, const wall_face *face)
{
    point normal = body_turn(&view->bodies[face->body], face->normal);
    bool parallel = false;
    for (int k = 0; k < search->count; k++)
        parallel |= point_dot(normal, search->directions[k]) > WALL_SMOOTH_COSINE;
    for (int feature = 0; feature < 6; feature++)
        parallel &= face->kind[feature] != EDGE_CONVEX && face->kind[feature] != EDGE_TIP;
    return parallel;
}

/* Adds the nearest wall that is allowed, if there is one. */
WEIR_FUNCTION bool contact_add(const wall_view *view, contact_search *search, point at, float reach)
{
    face_hit best = {at, 0, -1, FEATURE_INSIDE};
    float squared = reach * reach;
    int32_t best_part = -1, lowest;
    part_walk parts = parts_start(view);
    for (int32_t part; (part = parts_next(view, &parts, at, squared)) >= 0;) {
        point stored = parts.stored;
        if (search->count == 0 && (view->nodes[part].flags & PART_BOX_TANK) &&
            box_tank_height(view, part, stored, &lowest) >= reach)
            continue;
        FOR_FACES_NEAR (face, view, part, 0, stored, squared) {
            if (search->count > 0 && continues_contact(view, search, &view->faces[face]))
                continue;
            face_hit hit = face_nearest(view, face, stored);
            if (hit.squared >= squared)
                continue;
            /* Of the faces that meet at an edge, take the one that faces the particle best. */
            float score = sqrtf(hit.squared);
            if (hit.feature != FEATURE_INSIDE)
                score += 0.01f * (score - face_height(&view->faces[face], stored));
            if (score * score < squared && contact_allowed(view, search, hit, stored)) {
                squared = score * score;
                best = hit;
                best_part = part;
            }
        }
    }
    if (best.face < 0)
        return false;
    point stored = body_stored(&view->bodies[view->faces[best.face].body], at);
    /* An image lands behind the next face well before the particle is in reach of their edge. The reach holds
     * the lists' skin, which must have no say in how far that is. */
    wall_contact contact = {best.face,
                            rim_near(view, best_part, best, stored, float_most(8 * view->spacing, 1.6f * reach))};
    int32_t own_rim = hit_beyond(view, best, EDGE_CONVEX);
    if (own_rim != contact.rim && contact_misleads(view, best, contact.rim, stored) &&
        !contact_misleads(view, best, own_rim, stored))
        contact.rim = own_rim;
    search->directions[search->count] = wall_measured(view, contact, at).normal;
    search->contacts[search->count++] = contact;
    return true;
}

/* Whether a point's foot on the plane of a face lies past an open edge of it. */
WEIR_INLINE bool past_open_edge(const wall_view *view, const wall_face *face, point at)
{
    for (int edge = 0; edge < view->dimension; edge++)
        if (face->kind[edge] == EDGE_OPEN &&
            point_dot(edge_outwards(face, edge, view->dimension), point_subtract(at, face->corner[edge])) > 0)
            return true;
    return false;
}

WEIR_FUNCTION bool solid_may_be_near(const wall_view *view, point at, float reach)
{
    part_walk parts = parts_start(view);
    for (int32_t part; (part = parts_next(view, &parts, at, reach * reach)) >= 0;) {
        face_walk walk;
        walk_start(&walk, part, 0);
        if (part > 0 && walk_next(view, &walk, parts.stored, reach * reach) >= 0)
            return true;
    }
    return false;
}

/* Most of the distance to the solids, or `reach` if they are near or out of reach. The exact one takes far longer to
 * find, since from a few spacings off many faces of a mesh are about equally far. */
WEIR_FUNCTION float rough_clearance(const wall_view *view, point at, float reach)
{
    float clear = reach;
    while (solid_may_be_near(view, at, clear))
        if ((clear *= 0.6f) < 1.5f * view->spacing)
            return reach;
    return clear;
}

/* The usual case, without a search: within a box tank and away from solids, the walls are its planes. Else -1. */
WEIR_INLINE int box_tank_contacts(const wall_view *view, point at, float reach, wall_contact contacts[3])
{
    if (view->index_end == 0 || !(view->nodes->flags & PART_BOX_TANK))
        return -1;
    point stored = body_stored(view->bodies, at);
    float heights[4];
    int32_t faces[4] = {-1, -1, -1, -1};
    int count = 0;
    for (int32_t index = 0; index < (int32_t)view->nodes->count; index++) {
        const wall_face *face = &view->faces[index];
        float height = face_height(face, stored);
        if (height >= reach)
            continue;
        if (height <= 0 || past_open_edge(view, face, stored))
            return -1;
        bool known = false; /* a side has two triangles */
        for (int k = 0; k < count; k++)
            known = known || point_dot(face->normal, view->faces[faces[k]].normal) > WALL_SMOOTH_COSINE;
        if (known)
            continue;
        int place = count;
        for (; place > 0 && height < heights[place - 1]; place--)
            heights[place] = heights[place - 1], faces[place] = faces[place - 1];
        heights[place] = height, faces[place] = index;
        count += count < 3;
    }
    for (int k = 0; k < 3; k++)
        contacts[k].face = faces[k], contacts[k].rim = -1;
    return view->index_end - view->index > 1 && solid_may_be_near(view, at, reach) ? -1 : count;
}

WEIR_FUNCTION int search_contacts(const wall_view *view, point at, float reach, wall_contact contacts[3])
{
    contact_search search;
    search.count = 0;
    for (int k = 0; k < 3; k++)
        search.contacts[k].face = search.contacts[k].rim = -1;
    while (search.count < 3 && contact_add(view, &search, at, reach)) {
    }
    for (int k = 0; k < 3; k++)
        contacts[k] = search.contacts[k];
    return search.count;
}

/* The walls within reach, nearest first. Returns how many they are. */
WEIR_INLINE int walls_near(const wall_view *view, point at, float reach, wall_contact contacts[3])
{
    int count = box_tank_contacts(view, at, reach, contacts);
    return count >= 0 ? count : search_contacts(view, at, reach, contacts);
}

#endif
