/* The signed distance to a part, on the host: exact for a box, and known on both sides at any depth. */
#include "geometry/bodies.h"

static int by_header(const void *header, const void *part)
{
    return *(const int32_t *)header - ((const wall_part *)part)->header;
}

const wall_part *part_near(const face_store *store, const wall_body *poses, part_walk *walk, point at, float reach)
{
    wall_view view = {.nodes = store->view.nodes, .bodies = poses};
    int32_t header = parts_next(&view, walk, at, reach * reach);
    return header < 0 ? NULL : bsearch(&header, store->parts.items, store->parts.count, sizeof(wall_part), by_header);
}

/* A tank's solid is the outside of its closed sides, and ends at the planes of the open ones. */
static wall_measure box_distance(const wall_part *part, point at, int dimension)
{
    wall_measure closed = {.distance = -WALL_FAR}, open = closed;
    point outside = {0, 0, 0};
    for (int side = 0; side < 2 * dimension; side++) {
        int axis = side / 2;
        if (part->periodic >> side & 1)
            continue;
        float along = point_dot(at, part->axes[axis]),
              out = side & 1 ? along - part->high[axis] : part->low[axis] - along;
        point normal = point_scale(part->axes[axis], side & 1 ? 1 : -1);
        wall_measure *farthest = part->open >> side & 1 ? &open : &closed;
        if (out > farthest->distance)
            farthest->distance = out, farthest->normal = normal;
        if (out > 0 && farthest == &closed)
            outside = point_along(outside, normal, out);
    }
    if (closed.distance > 0)
        closed.distance = point_length(outside), closed.normal = point_unit(outside);
    if (part->flags & PART_TANK)
        closed.distance = -closed.distance, closed.normal = point_scale(closed.normal, -1);
    return open.distance > closed.distance ? open : closed;
}

wall_measure part_distance_beside(const face_store *store, const wall_part *part, point at, float reach, float known,
                                  float apart)
{
    const wall_view *view = &store->view;
    wall_measure result = {.distance = part->flags & PART_TANK ? -reach : reach};
    if (part->box) {
        result = box_distance(part, at, view->dimension);
    } else if (node_squared(&view->nodes[part->header], at) <= reach * reach) {
        face_hit hit = part_nearest(view, part->header, at, view->dimension == 2 ? WALL_FAR : reach);
        bool behind = known < 0; /* right if the two points' empty spheres overlap */
        if (fabsf(known) + sqrtf(hit.squared) <= 1.001f * apart + 1e-3f * view->spacing)
            behind = hit.face < 0 || (part->flags & PART_MESH) ? part_holds(view, part->header, at)
                                                               : hit_behind(view, hit, at);
        result.distance = behind ? -reach : reach;
        if (hit.face >= 0)
            result = hit_measure(view, hit, at, behind);
    }
    result.distance = float_within(result.distance, -reach, reach);
    return result;
}

float geometry_distance(const geometry *shapes, point at, float reach)
{
    float least = reach;
    part_walk walk = parts_start(&shapes->view);
    for (const wall_part *near; (near = part_near(shapes->walls, shapes->bodies, &walk, at, reach));)
        least = float_least(least, part_distance(shapes->walls, near, walk.stored, reach).distance);
    return least;
}

wall_measure part_distance(const face_store *store, const wall_part *part, point at, float reach)
{
    return part_distance_beside(store, part, at, reach, 0, INFINITY);
}
