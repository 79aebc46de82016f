/* Where two walls touch: points of one's surface are tried against the other's signed distance. That serves any shape,
 * hollow or not, and finds a contact before it happens. */
#include "geometry/bodies.h"

/* In spacings. Points keep `inset` from a sharp edge, or two boxes that lie flush could not tell top from side. */
static const float inset = 0.02f, stride = 0.5f;

typedef struct touch_search {
    const geometry *shapes;
    const wall_part *own, *other;
    float reach, depth;
    touch_list *touches;
    weir_error *error;
} touch_search;

static point seen_by_other(const touch_search *search, point stored)
{
    const wall_body *bodies = search->shapes->bodies;
    return body_stored(&bodies[search->other->body], body_place(&bodies[search->own->body], stored));
}

/* Whether the other's surface may come near enough to a ball round a stored point. */
static bool may_touch(const touch_search *search, point stored, float radius)
{
    float limit = radius + fmaxf(search->reach, search->depth);
    float gap =
        part_distance(search->shapes->walls, search->other, seen_by_other(search, stored), 1.001f * limit).distance;
    return gap < radius + search->reach && gap > -radius - search->depth;
}

/* A face can only push against what it faces. A box tank's solid has no end outwards, but its rim has. */
static void try_point(const touch_search *search, const wall_face *face, point stored)
{
    const geometry *shapes = search->shapes;
    const wall_body *own = &shapes->bodies[search->own->body], *other = &shapes->bodies[search->other->body];
    point at = seen_by_other(search, stored);
    float limit = fmaxf(search->reach, search->depth);
    wall_measure found = part_distance(shapes->walls, search->other, at, 1.001f * limit);
    point normal = body_turn(other, found.normal);
    if (found.distance >= search->reach || found.distance <= -search->depth ||
        point_dot(normal, body_turn(own, face->normal)) > -0.05f ||
        (search->other->open && part_nearest(&shapes->view, search->other->header, at, limit).face < 0))
        return;
    wall_touch touch = {body_place(own, stored), normal, found.distance, search->own->body, search->other->body};
    list_push(*search->touches, touch, search->error);
}

static void try_between(const touch_search *search, const wall_face *face, point from, point to)
{
    float length = point_distance(from, to);
    point middle = point_scale(point_add(from, to), 0.5f);
    if (length <= stride * search->shapes->view.spacing || !may_touch(search, middle, length / 2))
        return;
    try_point(search, face, middle);
    try_between(search, face, from, middle);
    try_between(search, face, middle, to);
}

static bool is_sharp(int kind)
{
    return kind >= EDGE_CONVEX;
}

/* Its corners, its middle and, in 3D, its edges. Of two faces that meet smoothly, one tries the edge. */
static void try_face(const touch_search *search, int32_t index)
{
    const wall_view *view = &search->shapes->view;
    const wall_face *face = &view->faces[index];
    point corners[3], middle = face_middle(face, view->dimension);
    for (int k = 0; k < view->dimension; k++) {
        corners[k] = face->corner[k];
        for (int edge = 0; edge < view->dimension; edge++)
            if (is_sharp(face->kind[edge]) && (edge == k || (view->dimension == 3 && next_corner(edge) == k)))
                corners[k] = point_along(corners[k], point_unit(edge_outwards(face, edge, view->dimension)),
                                         -inset * view->spacing);
        if (view->dimension == 3 && face->kind[FEATURE_CORNER + k] == EDGE_TIP)
            corners[k] = point_along(corners[k], point_unit(point_subtract(middle, corners[k])), inset * view->spacing);
        try_point(search, face, corners[k]);
    }
    try_point(search, face, middle);
    for (int edge = 0; edge < 3 && view->dimension == 3; edge++)
        if (is_sharp(face->kind[edge]) || (face->kind[edge] == EDGE_SMOOTH && face->beyond[edge] > index))
            try_between(search, face, corners[edge], corners[next_corner(edge)]);
}

static void try_node(const touch_search *search, int32_t index)
{
    const wall_node *node = &search->shapes->view.nodes[index];
    if (!may_touch(search, point_scale(point_add(node->low, node->high), 0.5f),
                   point_distance(node->low, node->high) / 2))
        return;
    for (int32_t k = 0; k < (int32_t)node->count; k++)
        try_face(search, node->first + k);
    for (int32_t child = 0; child < 2 && !node->count; child++)
        try_node(search, node->first + child);
}

/* A closed box tank has no corner that could press on anything. */
static bool takes_part(const geometry *shapes, const wall_part *part, int carrier, bool as_points)
{
    const case_wall *wall = &shapes->description->walls[part->body];
    return wall->carrier == carrier && wall->contact && !(as_points && part->flags & PART_BOX_TANK && !part->open);
}

wall_measure geometry_other_wall(const geometry *shapes, int carrier, point at, float reach)
{
    wall_measure nearest = {.distance = reach, .body = -1};
    part_walk walk = parts_start(&shapes->view);
    for (const wall_part *part; (part = part_near(shapes->walls, shapes->bodies, &walk, at, reach));) {
        const case_wall *wall = &shapes->description->walls[part->body];
        if (wall->carrier == carrier || !wall->contact)
            continue;
        wall_measure found = part_distance(shapes->walls, part, walk.stored, reach);
        if (found.distance < nearest.distance)
            nearest = (wall_measure){body_turn(&shapes->bodies[part->body], found.normal), found.distance,
                                     .body = part->body};
    }
    return nearest;
}

void geometry_touches(const geometry *shapes, int carrier, int other_carrier, float reach, float depth,
                      touch_list *touches, weir_error *error)
{
    FOR_ITEMS (own, shapes->walls->parts) {
        if (!takes_part(shapes, own, carrier, true))
            continue;
        FOR_ITEMS (other, shapes->walls->parts)
            if (takes_part(shapes, other, other_carrier, false))
                try_node(&(touch_search){shapes, own, other, reach, depth, touches, error}, own->header + 1);
    }
}
