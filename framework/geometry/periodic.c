/* Repeats solids along periodic axes. */
#include "geometry/bodies.h"

enum {
    MOST_FACES = 4000000, /* of one body, periodic copies included */
    MOST_COPIES = 2000
};

/* The periods by which a solid must be shifted, so that a copy is wherever one may come near the tank. */
static bool find_copies(geometry *shapes, const surface *mesh, int32_t wall, bounds swept, cell_block *copies)
{
    const case_motion *motion = wall_motion(shapes->description, (size_t)wall);
    double margin = PERIODIC_MARGIN * mesh->spacing, support = shapes->description->support * mesh->spacing;
    *copies = (cell_block){{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < mesh->dimension; axis++) {
        if (!is_periodic(shapes, axis))
            continue;
        double half = coordinate(shapes->tank.high, axis);
        double low = coordinate(swept.low, axis), high = coordinate(swept.high, axis);
        bool is_clear = fmax(-low, high) + support < half;
        bool turns = motion->body.is_free
                         ? motion->body.freedoms >> 3 & ~(1 << axis)
                         : motion_turns(motion) && fabsf(coordinate(motion_axis(motion, mesh->dimension), axis)) < 1;
        /* Copies share one pose, which is right only for a turn about the periodic axis. */
        if (turns || (motion->steered && is_clear)) {
            if (is_clear)
                continue;
            return refuse_shape(mesh,
                                "[%s] turns, so it cannot reach across the periodic faces along %c; keep its bounding "
                                "box %g m from them%s",
                                mesh->shape.section, 'x' + axis, support,
                                motion->body.is_free ? ", or limit its turns with `free`" : "");
        }
        if (!motion_is_foreseen(motion)) {
            shapes->host_bodies[wall].wraps |= 1 << axis;
            low -= half, high += half;
        }
        copies->low[axis] = (int32_t)fmax(ceil((-half - margin - high) / (2 * half)), -MOST_FACES);
        copies->high[axis] = (int32_t)fmin(floor((half + margin - low) / (2 * half)) + 1, MOST_FACES);
    }
    double count = block_cells(*copies);
    return (count <= MOST_COPIES && count * (double)mesh->facets.count <= MOST_FACES) ||
           refuse_shape(mesh, "[%s] needs %.0f periodic copies of its %zu faces; the limits are %d copies and %d faces",
                        mesh->shape.section, count, mesh->facets.count, MOST_COPIES, MOST_FACES);
}

static bool add_solid(geometry *shapes, const surface *mesh, wall_part model, cell_block copies, dpoint period)
{
    for (int copy = 0; copy < (int)block_cells(copies); copy++) {
        dpoint origin;
        model.copy = false;
        for (int axis = 0, rest = copy; axis < 3; axis++) {
            int size = copies.high[axis] - copies.low[axis], periods = copies.low[axis] + rest % size;
            origin.at[axis] = shapes->origin[axis] - periods * period.at[axis];
            model.copy |= periods != 0;
            rest /= size;
        }
        if (!store_add(shapes->walls, mesh, origin, model))
            return false;
    }
    return true;
}

bool add_with_copies(geometry *shapes, const surface *mesh, wall_part model, bounds swept, const surface *tank)
{
    cell_block copies;
    return find_copies(shapes, mesh, model.body, swept, &copies) &&
           add_solid(shapes, mesh, model, copies, dpoint_between(tank->low, tank->high));
}
