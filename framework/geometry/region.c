#include "geometry/region.h"

#include "geometry/water_sites.h"

enum { MOST_NODES = 1 << 16, LEAST_CELLS = 8, MOST_SAMPLES = 64 /* along a facet */ };

/* What lies before a facet. */
enum { FACES_NOTHING, FACES_ROOM, FACES_WATER };

static float region_distance(const face_store *store, point at, float reach)
{
    float least = reach;
    FOR_ITEMS (part, store->parts)
        least = float_least(least, part_distance(store, part, at, reach).distance);
    return least;
}

static point wrapped_round(const geometry *shapes, point at)
{
    for (int axis = 0; axis < 3; axis++) {
        float period = 2 * coordinate(shapes->tank.high, axis);
        if (is_periodic(shapes, axis))
            at = point_along(at, axis_direction(axis), -period * roundf(coordinate(at, axis) / period));
    }
    return at;
}

/* The sky is no room for water. */
static int what_facet_faces(const geometry *shapes, const face_store *store, const wall_face *face)
{
    float spacing = shapes->view.spacing;
    point first = point_subtract(face->corner[1], face->corner[0]);
    point second = point_subtract(face->corner[2], face->corner[0]);
    int count = (int)fminf(ceilf(fmaxf(point_length(first), point_length(second)) / spacing), MOST_SAMPLES);
    bool looks_up = point_dot(face->normal, point_unit(point_from(shapes->description->gravity))) < -0.7f;
    int found = FACES_NOTHING;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < (shapes->view.dimension == 2 ? 1 : count - i); j++) {
            point at = point_along(face->corner[0], first, ((float)i + 0.3f) / (float)count);
            if (shapes->view.dimension == 3)
                at = point_along(at, second, ((float)j + 0.3f) / (float)count);
            at = wrapped_round(shapes, point_along(at, face->normal, spacing / 2));
            if (!water_fits(shapes, at) || region_distance(store, at, spacing) < 0)
                continue;
            if (starts_wet(shapes, at))
                return FACES_WATER;
            found = looks_up ? FACES_NOTHING : FACES_ROOM;
        }
    return found;
}

/* Keeps the facets that face the starting water or, if none does, those that water could come to. A box's side counts
 * as a whole. Returns whether there are any. */
static bool keep_front(const geometry *shapes, const face_store *store, surface *mesh)
{
    int best = FACES_NOTHING;
    face_set sides[FACES_WATER + 1] = {0};
    FOR_ITEMS (one, mesh->facets) {
        wall_face face = face_of(mesh, *one, dpoint_from(shapes->origin));
        one->layer = one->layer < 0 ? FACES_NOTHING : what_facet_faces(shapes, store, &face);
        sides[one->layer] |= one->side;
        best = one->layer > best ? one->layer : best;
    }
    FOR_ITEMS (one, mesh->facets)
        one->layer = one->layer == best || one->side & sides[best] ? 0 : -1;
    mesh->layer_count = 1;
    return best != FACES_NOTHING;
}

/* Over the shape's bounds, as far as water can get. Returns false if it can get to none of them. */
static bool lay_grid(const geometry *shapes, const surface *mesh, region_grid *grid)
{
    const weir_case *description = shapes->description;
    double size[3] = {0}, volume = 1, margin = 2 * mesh->spacing;
    for (int axis = 0; axis < mesh->dimension; axis++) {
        double low = mesh->low.at[axis] - shapes->origin[axis], high = mesh->high.at[axis] - shapes->origin[axis];
        const case_wall *tank = description->has_tank ? description->walls : NULL;
        bool upright = tank && !tank->motion.moves && point_length(point_from(tank->shape.rotate)) == 0;
        if (tank && (!tank->open || (upright && !(tank->open >> 2 * axis & 3)))) {
            low = fmax(low, coordinate(shapes->scene.low, axis) - margin);
            high = fmin(high, coordinate(shapes->scene.high, axis) + margin);
        }
        if (high <= low)
            return false;
        grid->low[axis] = (float)low;
        volume *= size[axis] = high - low;
    }
    double cell = fmax(mesh->spacing, pow(volume / MOST_NODES, 1.0 / mesh->dimension));
    for (int axis = 0; axis < mesh->dimension; axis++) {
        grid->cells[axis] = (int32_t)fmin(fmax(ceil(size[axis] / cell), LEAST_CELLS), 2048);
        grid->cell[axis] = (float)(size[axis] / grid->cells[axis]);
    }
    return true;
}

static float fill_grid(const geometry *shapes, const surface *mesh, const face_store *store, const face_store *front,
                       const region_grid *grid, region_node *node)
{
    bool fills_bounds = mesh->shape.type == SHAPE_BOX && point_length(point_from(mesh->shape.rotate)) == 0;
    float thickness = 0, reach = 2 * hypotf(hypotf(grid->cell[0], grid->cell[1]), grid->cell[2]);
    for (int k = 0; k <= grid->cells[2]; k++)
        for (int j = 0; j <= grid->cells[1]; j++)
            for (int i = 0; i <= grid->cells[0]; i++, node++) {
                point at = {grid->low[0] + (float)i * grid->cell[0], grid->low[1] + (float)j * grid->cell[1],
                            grid->low[2] + (float)k * grid->cell[2]};
                node->distance = fills_bounds ? -1 : region_distance(store, at, reach);
                if (!front->parts.count || node->distance >= reach)
                    continue;
                float depth = sqrtf(part_nearest(&front->view, front->parts.items->header, at, WALL_FAR).squared);
                node->depth = node->distance > 0 ? -depth : depth;
                if (node->depth > thickness && water_may_touch(shapes, at))
                    thickness = node->depth;
            }
    return thickness;
}

bool region_sample(const geometry *shapes, const case_shape *shape, weir_log log, region_grid *grid, float *thickness,
                   weir_error *error)
{
    const weir_case *description = shapes->description;
    surface mesh = {*shape, description->dimension, description->spacing, false, log, .error = error};
    face_store *store = store_create(mesh.dimension, mesh.spacing, error);
    face_store *front = store_create(mesh.dimension, mesh.spacing, error);
    wall_part model = {.box = shape->type == SHAPE_BOX, .flags = shape->type == SHAPE_MESH ? PART_MESH : 0};
    dpoint origin = dpoint_from(shapes->origin);
    *grid = (region_grid){0};
    if (store && front && surface_create(&mesh) && store_add(store, &mesh, origin, model)) {
        if (!lay_grid(shapes, &mesh, grid))
            refuse_shape(&mesh, "[%s] lies outside the tank, and would act on nothing", shape->section);
        else if (keep_front(shapes, store, &mesh))
            store_add(front, &mesh, origin, (wall_part){0});
        region_node *nodes = has_failed(error) ? NULL : allocate(region_node_count(grid), sizeof *nodes, error);
        grid->nodes = nodes;
        if (nodes)
            *thickness = fill_grid(shapes, &mesh, store, front, grid, nodes);
    }
    free(mesh.vertices.items);
    free(mesh.facets.items);
    store_free(store);
    store_free(front);
    return !has_failed(error);
}
