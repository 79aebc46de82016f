/* Mass, centre and inertia of free solids, as sums over their faces by the divergence theorem. */
#include "geometry/bodies.h"

tensor tensor_diagonal(double value)
{
    return (tensor){{{{value, 0, 0}}, {{0, value, 0}}, {{0, 0, value}}}};
}

tensor tensor_along(tensor from, tensor added, double amount)
{
    for (int k = 0; k < 3; k++)
        from.row[k] = dpoint_along(from.row[k], added.row[k], amount);
    return from;
}

tensor tensor_add_square(tensor from, dpoint a, double amount)
{
    for (int k = 0; k < 3; k++)
        from.row[k] = dpoint_along(from.row[k], a, amount * a.at[k]);
    return from;
}

dpoint tensor_times(tensor matrix, dpoint a)
{
    return (dpoint){{dpoint_dot(matrix.row[0], a), dpoint_dot(matrix.row[1], a), dpoint_dot(matrix.row[2], a)}};
}

dpoint tensor_solve(tensor symmetric, dpoint product)
{
    const dpoint *row = symmetric.row;
    tensor adjugate = {{dpoint_cross(row[1], row[2]), dpoint_cross(row[2], row[0]), dpoint_cross(row[0], row[1])}};
    return dpoint_scale(tensor_times(adjugate, product), 1 / dpoint_dot(row[0], adjugate.row[0]));
}

/* The integrals of 1, r and r r^T over a solid, and those of body_mass over its surface. r is from a chosen point. */
typedef struct moments {
    double volume, area;
    dpoint first;
    tensor second, layer[2];
} moments;

/* The solid's share is the simplex between the face and the point. */
static void add_face(moments *sums, const wall_face *face, int dimension, dpoint from)
{
    dpoint normal = dpoint_of(face->normal), sum = {0};
    double area = face_area(face, dimension);
    double volume = area * dpoint_dot(normal, dpoint_between(from, dpoint_of(face->corner[0]))) / dimension;
    for (int k = 0; k <= dimension; k++) { /* each corner, and then their sum */
        dpoint arm = k < dimension ? dpoint_between(from, dpoint_of(face->corner[k])) : sum;
        sum = dpoint_along(sum, arm, k < dimension);
        sums->second = tensor_add_square(sums->second, arm, volume / ((dimension + 1) * (dimension + 2)));
        sums->layer[1] =
            tensor_add_square(sums->layer[1], dpoint_cross(arm, normal), area / (dimension * (dimension + 1)));
    }
    sums->volume += volume;
    sums->area += area;
    sums->first = dpoint_along(sums->first, sum, volume / (dimension + 1));
    sums->layer[0] = tensor_add_square(sums->layer[0], normal, area);
}

static moments moments_about(const geometry *shapes, int carrier, dpoint from)
{
    const face_store *store = outer_faces(shapes, carrier);
    moments sums = {0};
    FOR_ITEMS (part, store->parts)
        for (int32_t face = part->first_face; is_own_part(shapes, part, carrier) && face < part->end_face; face++)
            add_face(&sums, &store->faces.items[face], shapes->view.dimension, from);
    return sums;
}

static tensor inertia_of(const case_wall *wall, const moments *about_centroid, double density, int dimension)
{
    const double *given = wall->motion.body.inertia;
    const dpoint *second = about_centroid->second.row;
    double trace = second[0].at[0] + second[1].at[1] + second[2].at[2];
    if (dimension == 2)
        return tensor_diagonal(isnan(given[2]) ? density * trace : given[2]);
    if (isnan(given[2]))
        return tensor_along(tensor_diagonal(density * trace), about_centroid->second, -density);
    tensor inertia = {0};
    for (int axis = 0; axis < 3; axis++)
        inertia =
            tensor_add_square(inertia, shape_rotated(dpoint_of(axis_direction(axis)), wall->shape.rotate), given[axis]);
    return inertia;
}

/* The walls that move with it now turn about its centre of mass. */
static void move_pivots(geometry *shapes, int carrier, dpoint centre)
{
    const weir_case *description = shapes->description;
    body_mass *mass = &shapes->masses[carrier];
    bounds whole = bounds_empty();
    for (int32_t k = 0; k < (int32_t)description->wall_count; k++)
        if (description->walls[k].carrier == carrier) {
            shapes->bodies[k].pivot = shapes->starting_bodies[k].pivot = point_from(centre.at);
            whole = bounds_join(whole, sweep_body(shapes, k, shapes->host_bodies[k].stored));
            mass->reach = fmax(mass->reach, shapes->host_bodies[k].reach);
        }
    point size = point_subtract(whole.high, whole.low);
    mass->breadth = description->dimension == 2 ? fmaxf(size.x, size.y)
                                                : float_within(size.z, fminf(size.x, size.y), fmaxf(size.x, size.y));
    const case_motion *motion = &description->walls[carrier].motion;
    /* Water that it drives aside is about twice as fast. */
    shapes->top_wall_speed =
        fmax(shapes->top_wall_speed, 2 * dpoint_length(dpoint_from(motion->velocity)) +
                                         fabs(motion->angular_velocity) * M_PI / 180 * mass->reach);
}

static bool weigh_body(geometry *shapes, case_wall *wall, int carrier, weir_error *error)
{
    case_body *body = &wall->motion.body;
    bounds box = shapes->host_bodies[carrier].stored;
    dpoint middle = dpoint_of(point_scale(point_add(box.low, box.high), 0.5f)), origin = dpoint_from(shapes->origin);
    moments sums = moments_about(shapes, carrier, middle);
    if (!(sums.volume > 0))
        return fail(error, WEIR_BAD_INPUT, "%s: [%s] has no volume to give a mass to", wall->shape.where,
                    wall->shape.section);
    dpoint centroid = dpoint_along(middle, sums.first, 1 / sums.volume);
    if (isnan(body->center_of_mass[0]))
        memcpy(body->center_of_mass, dpoint_along(centroid, origin, 1).at, sizeof body->center_of_mass);
    dpoint centre = dpoint_between(origin, dpoint_from(body->center_of_mass));
    double mass = isfinite(body->mass) ? body->mass : body->density * sums.volume;
    moments central = moments_about(shapes, carrier, centroid), surface_sums = moments_about(shapes, carrier, centre);
    shapes->masses[carrier] = (body_mass){
        mass, sums.volume, sums.area,
        .inertia = {tensor_diagonal(mass), inertia_of(wall, &central, mass / sums.volume, shapes->view.dimension)},
        .layer = {surface_sums.layer[0], surface_sums.layer[1]}};
    move_pivots(shapes, carrier, centre);
    return true;
}

bool weigh_bodies(geometry *shapes, weir_case *description, weir_error *error)
{
    for (size_t k = 0; k < description->wall_count; k++)
        if (description->walls[k].motion.body.is_free && !weigh_body(shapes, &description->walls[k], (int)k, error))
            return false;
    return true;
}
