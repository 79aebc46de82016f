/* Turns a surface into faces that know their neighbours, and measures the signed distance to a part on the host. */
#include "geometry/private.h"

float face_area(const wall_face *face, int dimension)
{
    point first = point_subtract(face->corner[1], face->corner[0]);
    if (dimension == 2)
        return point_length(first);
    return 0.5f * fabsf(point_dot(point_cross(first, point_subtract(face->corner[2], face->corner[0])), face->normal));
}

point face_middle(const wall_face *face, int dimension)
{
    point sum = point_add(face->corner[0], face->corner[1]);
    return dimension == 2 ? point_scale(sum, 0.5f) : point_scale(point_add(sum, face->corner[2]), 1.0f / 3);
}

static int edge_kind(const wall_face *face, int edge, const wall_face *beyond, int dimension)
{
    if (point_dot(face->normal, beyond->normal) >= WALL_SMOOTH_COSINE)
        return EDGE_SMOOTH;
    point outwards =
        dimension == 2 ? point_subtract(face->corner[edge], face->corner[1 - edge])
                       : point_cross(point_subtract(face->corner[next_corner(edge)], face->corner[edge]), face->normal);
    return point_dot(outwards, beyond->normal) >= 0 ? EDGE_CONVEX : EDGE_CONCAVE;
}

/* Pairs each edge with one that runs the other way; more than two may meet. */
static bool link_faces(face_store *store, int32_t first, const surface *layer, weir_error *error)
{
    int dimension = store->view.dimension;
    wall_face *faces = store->faces.items + first;
    half_edge *edges = surface_edges(layer, dimension, error);
    size_t count = layer->facets.count * dimension;
    for (size_t i = 0; edges && i < count; i++)
        for (size_t j = i + 1; j < count && edges[j].key == edges[i].key; j++) {
            half_edge a = edges[i], b = edges[j];
            if (a.forward == b.forward || faces[a.facet].beyond[a.edge] >= 0 || faces[b.facet].beyond[b.edge] >= 0)
                continue;
            faces[a.facet].beyond[a.edge] = first + b.facet;
            faces[b.facet].beyond[b.edge] = first + a.facet;
            faces[a.facet].kind[a.edge] = faces[b.facet].kind[b.edge] =
                (uint8_t)edge_kind(&faces[a.facet], a.edge, &faces[b.facet], dimension);
        }
    bool linked = edges != NULL;
    free(edges);
    return linked;
}

static bool describe_corners(wall_face *faces, const surface *layer, weir_error *error)
{
    struct corner {
        point normal;
        int kind, convex_edges;
    } *corners = allocate(layer->vertices.count, sizeof *corners, error);
    if (!corners)
        return false;
    for (size_t k = 0; k < 3 * layer->facets.count; k++) {
        const wall_face *face = &faces[k / 3];
        int own = (int)(k % 3), next = next_corner(own), previous = next_corner(next);
        struct corner *corner = &corners[layer->facets.items[k / 3].corner[own]];
        point one = point_unit(point_subtract(face->corner[next], face->corner[own]));
        point another = point_unit(point_subtract(face->corner[previous], face->corner[own]));
        float angle = atan2f(point_length(point_cross(one, another)), point_dot(one, another));
        corner->normal = point_along(corner->normal, face->normal, angle);
        corner->convex_edges += face->kind[own] == EDGE_CONVEX;
        corner->kind = face->kind[own] > corner->kind ? face->kind[own] : corner->kind;
    }
    for (size_t k = 0; k < 3 * layer->facets.count; k++) {
        const struct corner *corner = &corners[layer->facets.items[k / 3].corner[k % 3]];
        bool tip = corner->kind == EDGE_CONVEX && corner->convex_edges >= 3;
        faces[k / 3].corner_normal[k % 3] = point_unit(corner->normal);
        faces[k / 3].kind[FEATURE_CORNER + k % 3] = (uint8_t)(tip ? EDGE_TIP : corner->kind);
    }
    free(corners);
    return true;
}

wall_face face_of(const surface *skin, facet one, const double origin[3], int dimension)
{
    wall_face face = {.beyond = {-1, -1, -1}, .kind = {EDGE_OPEN, EDGE_OPEN, EDGE_OPEN}};
    place normal = facet_normal(skin, one, dimension), from = {{origin[0], origin[1], origin[2]}};
    double size = sqrt(place_dot(normal, normal));
    if (size > 0)
        face.normal = point_of(normal.at[0] / size, normal.at[1] / size, normal.at[2] / size);
    for (int k = 0; k < 3; k++)
        face.corner[k] = point_from(place_between(from, skin->vertices.items[one.corner[k]]).at);
    return face;
}

/* Sets the part's frame, and its extent in it unless the model has one. */
static wall_part framed(wall_part part, const face_store *store, const surface *skin)
{
    for (int axis = 0; axis < 3; axis++) {
        part.axes[axis] = point_from(skin->axes[axis].at);
        if (part.high[axis] > part.low[axis])
            continue;
        part.low[axis] = WALL_FAR, part.high[axis] = -WALL_FAR;
        for (size_t k = 3 * (size_t)part.first_face; k < 3 * store->faces.count; k++) {
            float along = point_dot(store->faces.items[k / 3].corner[k % 3], part.axes[axis]);
            part.low[axis] = float_least(part.low[axis], along);
            part.high[axis] = float_most(part.high[axis], along);
        }
    }
    return part;
}

bool store_add(face_store *store, const surface *skin, const double origin[3], wall_part model, uint32_t flags,
               face_set lid, weir_error *error)
{
    int dimension = store->view.dimension;
    surface layer = {.vertices = skin->vertices};
    bool made = true;
    for (int index = 0; made && index < skin->layer_count; index++) {
        model.first_face = (int32_t)store->faces.count;
        layer.facets.count = 0;
        for (size_t k = 0; made && k < skin->facets.count; k++) {
            facet one = skin->facets.items[k];
            if (one.layer != index || (one.side & (model.open | model.periodic)))
                continue;
            if (flags & PART_TANK)
                facet_flip(&one, dimension);
            wall_face face = face_of(skin, one, origin, dimension);
            face.body = model.body;
            face.lid = (one.side & lid) != 0;
            made = list_push(layer.facets, one, error) && list_push(store->faces, face, error);
        }
        if (made && layer.facets.count > 0)
            made = link_faces(store, model.first_face, &layer, error) &&
                   (dimension == 2 || describe_corners(store->faces.items + model.first_face, &layer, error)) &&
                   store_close_part(store, framed(model, store, skin), index ? flags & PART_MESH : flags, true, error);
    }
    free(layer.facets.items);
    return made;
}

void store_free(face_store *store)
{
    free(store->faces.items);
    free(store->nodes.items);
    free(store->parts.items);
}

/* A tank's solid is the outside of its closed sides, and ends at the planes of the open ones. */
static wall_measure box_distance(const wall_part *part, bool tank, point at, int dimension)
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
    if (tank)
        closed.distance = -closed.distance, closed.normal = point_scale(closed.normal, -1);
    return open.distance > closed.distance ? open : closed;
}

wall_measure part_distance_beside(const face_store *store, const wall_part *part, point at, float reach, float known,
                                  float apart)
{
    const wall_view *view = &store->view;
    const wall_node *header = &view->nodes[part->header];
    bool tank = header->flags & PART_TANK;
    wall_measure result = {.distance = tank ? -reach : reach};
    if (part->box) {
        result = box_distance(part, tank, at, view->dimension);
    } else if (node_squared(header, at) <= reach * reach) {
        face_hit hit = part_nearest(view, part->header, at, view->dimension == 2 ? WALL_FAR : reach);
        bool behind = known < 0; /* right if the two points' empty spheres overlap */
        if (fabsf(known) + sqrtf(hit.squared) <= 1.001f * apart + 1e-3f * view->spacing)
            behind = hit.face < 0 || (header->flags & PART_MESH) ? part_holds(view, part->header, at)
                                                                 : hit_behind(view, hit, at);
        result.distance = behind ? -reach : reach;
        if (hit.face >= 0)
            result = hit_measure(view, hit, at, behind);
    }
    result.distance = float_within(result.distance, -reach, reach);
    return result;
}

wall_measure part_distance(const face_store *store, const wall_part *part, point at, float reach)
{
    return part_distance_beside(store, part, at, reach, 0, INFINITY);
}
