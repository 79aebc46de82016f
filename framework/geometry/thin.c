/* Thin walls. One that cannot hold water is refused. One that the kernel reaches through gets a screen: points on its
 * middle plane, across which no two particles are neighbours. Each side then has wall particles of its own. */
#include "geometry/bodies.h"
#include "geometry/queries.h"
#include "geometry/screens.h"

static const float least_thickness = 0.9f; /* spacings: a wall of one spacing passes, whatever the rounding */

/* The wetted face through which a line leaves the solid that it enters at `at`, within *thickness; else NULL. */
static const wall_face *far_side(const wall_view *wetted, int32_t part, point at, point normal, float *thickness)
{
    const wall_face *found = NULL;
    float tolerance = 0.01f * wetted->spacing, radius = *thickness / 2 + 2 * tolerance;
    point middle = point_along(at, normal, -*thickness / 2);
    FOR_FACES_NEAR (index, wetted, part, 0, middle, radius * radius) {
        const wall_face *face = &wetted->faces[index];
        float cosine = point_dot(face->normal, normal),
              depth = cosine < -0.1f ? face_height(face, at) / cosine : WALL_FAR;
        if (depth > -tolerance && depth < *thickness &&
            face_nearest(wetted, index, point_along(at, normal, -depth)).squared < tolerance * tolerance)
            found = face, *thickness = float_most(depth, 0);
    }
    return found;
}

/* Whether a ring in a wall's middle plane lies in solid all round, or within `slack` of it. Both are in spacings. */
static bool goes_on(const wall_view *walls, const wall_body *body, point middle, point normal, float radius,
                    float slack)
{
    radius *= walls->spacing, slack *= walls->spacing;
    for (int k = 0, count = ring_count(walls->dimension); k < count; k++) {
        point at = body_place(body, ring_point(middle, normal, radius, k, count));
        if (walls_side(walls, at, 2 * radius).wall.distance > slack)
            return false;
    }
    return true;
}

/* Points spread evenly over a face, by Roberts's additive recurrence. */
static point sample_face(const wall_face *face, int index, int dimension)
{
    float u = (float)fmod(0.5 + 0.7548776662 * index, 1),
          v = dimension == 2 ? 0 : (float)fmod(0.5 + 0.569840291 * index, 1);
    if (u + v > 1)
        u = 1 - u, v = 1 - v;
    point at = point_along(face->corner[0], point_subtract(face->corner[1], face->corner[0]), u);
    return point_along(at, point_subtract(face->corner[2], face->corner[0]), v);
}

/* A body's wetted surface, and what its samples have shown so far. */
typedef struct sampling {
    double area, passed, leaky;
    int wanted, samples, too_thin;
} sampling;

static bool refuse(const geometry *shapes, int32_t body, point middle, float thickness, weir_error *error)
{
    const weir_case *description = shapes->description;
    const case_shape *shape = &description->walls[body].shape;
    char z[32] = "";
    if (description->dimension == 3)
        snprintf(z, sizeof z, ", %.3g", shapes->origin[2] + middle.z);
    return fail(error, WEIR_BAD_INPUT,
                "%s: [%s] is too thin to hold water: about %.2g m at (%.3g, %.3g%s). It must be at least one spacing, "
                "%g m, thick: thicken it or use a finer spacing",
                shape->where, shape->section, thickness, shapes->origin[0] + middle.x, shapes->origin[1] + middle.y, z,
                description->spacing);
}

static bool take_sample(geometry *shapes, int32_t part, const wall_face *face, sampling *seen, weir_error *error)
{
    const wall_view *walls = &shapes->view;
    const wall_body *body = &walls->bodies[face->body];
    point at = sample_face(face, seen->samples++, walls->dimension);
    float thickness = 1.5f * (float)shapes->description->support * walls->spacing; /* mirror images reach that deep */
    const wall_face *far = far_side(&shapes->wetted->view, part, at, face->normal, &thickness);
    if (!far)
        return true;
    point middle = point_along(at, face->normal, -thickness / 2);
    point normal = point_unit(point_subtract(face->normal, far->normal));
    /* A fast particle may step through a thin tip or fin, but gets round it anyway. Nor does a spot do harm, on both
     * its faces under two spacings across: the wall round it holds the water. */
    if (thickness < least_thickness * walls->spacing) {
        seen->leaky += goes_on(walls, body, middle, normal, 5, 0.1f) ? seen->area / seen->wanted : 0;
        if (++seen->too_thin > seen->wanted / 2 || seen->leaky > 2 * pow(2 * walls->spacing, walls->dimension - 1))
            return refuse(shapes, face->body, middle, thickness, error);
    }
    if (point_dot(face->normal, far->normal) > -WALL_SMOOTH_COSINE || !goes_on(walls, body, middle, normal, 2.5f, 0.5f))
        return true;
    return list_push(shapes->screen_store->faces, screen_at(middle, normal, walls->spacing), error);
}

bool thin_walls_find(geometry *shapes, weir_error *error)
{
    face_store *screens = shapes->screen_store;
    int dimension = shapes->view.dimension;
    SCOPED sampling *samplings = allocate((size_t)shapes->view.body_count, sizeof *samplings, error);
    if (!samplings)
        return false;
    FOR_ITEMS (face, shapes->wetted->faces)
        samplings[face->body].area += face_area(face, dimension);
    FOR_ITEMS (part, shapes->wetted->parts) {
        wall_part screen = {.first_face = (int32_t)screens->faces.count, .body = part->body};
        for (int32_t k = part->first_face; k < part->end_face; k++) {
            const wall_face *face = &shapes->wetted->faces.items[k];
            sampling *seen = &samplings[face->body];
            seen->wanted = (int)fmin(fmax(2 * seen->area / pow(shapes->view.spacing, dimension - 1), 30), 1e6);
            seen->passed += face_area(face, dimension);
            while ((seen->samples + 0.5) * seen->area < seen->passed * seen->wanted)
                if (!take_sample(shapes, part->header, face, seen, error))
                    return false;
        }
        if (screens->faces.count > (size_t)screen.first_face) {
            shapes->bodies[part->body].screen = (int32_t)screens->nodes.count;
            screens->view.body_count = part->body + 1; /* queries need look no farther */
        }
        tree_of_faces(screens, screen, false, error);
    }
    shapes->screens = screens->view;
    shapes->screens.bodies = shapes->bodies;
    shapes->screen_face_bytes = screens->faces.count * sizeof(wall_face);
    shapes->screen_node_bytes = screens->nodes.count * sizeof(wall_node);
    return !has_failed(error);
}
