/* The walls as pictures show them. */
#include "geometry/bodies.h"

/* Pictures show the tank without its ducts. What fills the room beside those then lies flat in the tank's face. */
static bool is_behind_tank(const geometry *shapes, const wall_face *face)
{
    for (int side = 0; side < 6 && face->body == 0; side++) {
        float plane = coordinate(shapes->tank.high, side / 2) + 0.01f * shapes->view.spacing, nearest = WALL_FAR,
              furthest = -WALL_FAR;
        for (int corner = 0; corner < 3; corner++) {
            float along = point_dot(face->corner[corner], side_direction(side));
            nearest = float_least(nearest, along), furthest = float_most(furthest, along);
        }
        if (duct_length(shapes->description, side) > 0 && furthest > plane &&
            nearest > plane - 0.02f * shapes->view.spacing)
            return true;
    }
    return false;
}

bool geometry_surface(const geometry *shapes, double **corners, int32_t **bodies, size_t *face_count, weir_error *error)
{
    int dimension = shapes->view.dimension;
    *face_count = 0;
    double *next = *corners = allocate(shapes->walls->faces.count * dimension, 3 * sizeof **corners, error);
    *bodies = allocate(shapes->walls->faces.count, sizeof **bodies, error);
    if (!*corners || !*bodies)
        return false;
    FOR_ITEMS (part, shapes->walls->parts)
        for (int32_t face = part->first_face; !part->copy && face < part->end_face; face++) {
            if (is_behind_tank(shapes, &shapes->view.faces[face]))
                continue;
            (*bodies)[(*face_count)++] = part->body;
            for (int corner = 0; corner < dimension; corner++) {
                point now = body_place(&shapes->bodies[part->body], shapes->view.faces[face].corner[corner]);
                for (int axis = 0; axis < 3; axis++) {
                    bool cut = part->body == 0 &&
                               (is_periodic(shapes, axis) || duct_length(shapes->description, 2 * axis) +
                                                                     duct_length(shapes->description, 2 * axis + 1) >
                                                                 0);
                    float half = cut && shapes->description->has_tank ? coordinate(shapes->tank.high, axis) : WALL_FAR;
                    *next++ = shapes->origin[axis] + float_within(coordinate(now, axis), -half, half);
                }
            }
        }
    return true;
}
