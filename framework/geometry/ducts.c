/* The room behind the openings in a box tank's faces. The tank goes on past such a face, and boxes fill what of that
 * is not behind a window. So every wall method sees a plain duct, and needs to know of no opening. */
#include "geometry/bodies.h"

typedef LIST(double) cut_list;

bool geometry_upright_tank(const weir_case *description, double low[3], double high[3], weir_error *error)
{
    const case_wall *tank = description->walls;
    if (!description->has_tank || tank->shape.type != SHAPE_BOX || tank->motion.moves)
        return false;
    surface mesh = {tank->shape, description->dimension, description->spacing, true, .error = error};
    bool upright = surface_create(&mesh);
    for (int axis = 0; axis < description->dimension; axis++)
        upright = upright && mesh.axes[axis].at[axis] > 1 - 1e-12;
    for (int axis = 0; upright && axis < 3; axis++)
        low[axis] = mesh.low.at[axis], high[axis] = mesh.high.at[axis];
    free(mesh.vertices.items);
    free(mesh.facets.items);
    return upright;
}

double duct_length(const weir_case *description, int face)
{
    double longest = 0;
    for (size_t k = 0; k < description->opening_count; k++)
        if (description->openings[k].face == face)
            longest = fmax(longest, description->openings[k].depth);
    return ceil(longest / description->spacing) * description->spacing; /* the walls' lattice goes on unbroken */
}

void lengthen_tank(geometry *shapes, surface *tank, wall_part *model)
{
    for (int face = 0; face < 2 * tank->dimension; face++) {
        int axis = face / 2;
        double outward = face & 1 ? 1 : -1, length = duct_length(shapes->description, face);
        float *end = &(face & 1 ? model->high : model->low)[axis];
        if (length == 0)
            continue;
        point *corner = face & 1 ? &shapes->inside.high : &shapes->inside.low;
        *(axis == 0 ? &corner->x : axis == 1 ? &corner->y : &corner->z) = *end;
        *end += (float)(outward * length);
        shapes->scene = bounds_with(shapes->scene, point_scale(axis_direction(axis), *end));
        FOR_ITEMS (vertex, tank->vertices)
            vertex->at[axis] += (vertex->at[axis] - shapes->origin[axis]) * outward > 0 ? outward * length : 0;
    }
}

static int ascending(const void *one, const void *another)
{
    return (*(const double *)one > *(const double *)another) - (*(const double *)one < *(const double *)another);
}

/* Whether a point just before a face is in a window, and in no solid that stands still. */
static bool is_open(const geometry *shapes, int face, dpoint at)
{
    const weir_case *description = shapes->description;
    bool open = false;
    for (const weir_opening *window = description->openings;
         window < description->openings + description->opening_count; window++) {
        bool within = window->face == face;
        for (int axis = 0; axis < description->dimension; axis++)
            within &= axis == face / 2 || (at.at[axis] > window->low[axis] && at.at[axis] < window->high[axis]);
        open |= within;
    }
    point here = point_from(dpoint_between(dpoint_from(shapes->origin), at).at);
    FOR_ITEMS (part, shapes->walls->parts)
        if (open && part->body > 0 && !shapes->bodies[part->body].moves)
            open = part_distance(shapes->walls, part, here, (float)description->spacing).distance >= 0;
    return open;
}

/* Where solids end along some lines across a window, so that a duct's floor is flush with a bed of any height. */
static void cut_at_solids(const geometry *shapes, const weir_opening *window, int axis, double step, cut_list *cuts,
                          weir_error *error)
{
    int normal = window->face / 2, other = 3 - normal - axis, lines = shapes->description->dimension == 3 ? 4 : 1;
    double spacing = shapes->description->spacing, first = window->low[axis] + 0.02 * spacing,
           last = window->high[axis] - 0.02 * spacing;
    dpoint at;
    at.at[normal] = window->low[normal] + (window->face & 1 ? -0.05 : 0.05) * spacing;
    for (int line = 0; line < lines; line++) {
        at.at[other] =
            lines > 1 ? window->low[other] + (line + 0.5) / lines * (window->high[other] - window->low[other]) : 0;
        for (int k = 0; first + k * step < last; k++) {
            double from = at.at[axis] = first + k * step, to = fmin(from + step, last);
            bool open = is_open(shapes, window->face, at);
            at.at[axis] = to;
            if (is_open(shapes, window->face, at) == open)
                continue;
            for (int halving = 0; halving < 16; halving++) {
                at.at[axis] = (from + to) / 2;
                *(is_open(shapes, window->face, at) == open ? &from : &to) = at.at[axis];
            }
            list_push(*cuts, at.at[axis], error);
        }
    }
}

/* Where a face may change between open and solid: at the windows' edges, and to follow the solids at every spacing. */
static cut_list cuts_along(const geometry *shapes, const surface *tank, int face, int axis)
{
    const weir_case *description = shapes->description;
    double low = tank->low.at[axis], high = tank->high.at[axis], spacing = tank->spacing;
    cut_list cuts = {0};
    list_push(cuts, low - duct_length(description, 2 * axis), tank->error);
    list_push(cuts, axis < tank->dimension ? high + duct_length(description, 2 * axis + 1) : low + 1, tank->error);
    if (axis >= tank->dimension)
        return cuts;
    double step = description->wall_count > 1 ? fmax(spacing, (high - low) / 4096) : INFINITY;
    for (int k = 1; low + k * step < high; k++)
        list_push(cuts, low + k * step, tank->error);
    for (size_t k = 0; k < description->opening_count; k++)
        if (description->openings[k].face == face) {
            list_push(cuts, description->openings[k].low[axis], tank->error);
            list_push(cuts, description->openings[k].high[axis], tank->error);
            if (isfinite(step))
                cut_at_solids(shapes, &description->openings[k], axis, step, &cuts, tank->error);
        }
    qsort(cuts.items, cuts.count, sizeof *cuts.items, ascending);
    size_t kept = 0;
    FOR_ITEMS (cut, cuts)
        if (!kept || *cut - cuts.items[kept - 1] > 0.01 * spacing)
            cuts.items[kept++] = *cut;
    cuts.count = kept;
    return cuts;
}

/* With its copies along periodic axes, where the tank's own walls go on too. */
static void add_filler(geometry *shapes, const surface *tank, dpoint low, dpoint high)
{
    dpoint origin = dpoint_from(shapes->origin);
    surface box = {tank->shape, tank->dimension, tank->spacing, .error = tank->error};
    box.shape = (case_shape){tank->shape.section, tank->shape.where, SHAPE_BOX, .scale = {1, 1, 1}};
    for (int axis = 0; axis < tank->dimension; axis++)
        box.shape.min[axis] = low.at[axis], box.shape.max[axis] = high.at[axis];
    if (surface_create(&box))
        add_with_copies(
            shapes, &box, (wall_part){.box = true},
            (bounds){point_from(dpoint_between(origin, box.low).at), point_from(dpoint_between(origin, box.high).at)},
            tank);
    free(box.vertices.items);
    free(box.facets.items);
}

/* Each box is as long as it can be, and then as wide. */
static void fill_face(geometry *shapes, const surface *tank, int face)
{
    int axis = face / 2, first = axis == 0, second = axis == 2 ? 1 : 2;
    SCOPED cut_list along = cuts_along(shapes, tank, face, first);
    SCOPED cut_list across = cuts_along(shapes, tank, face, second);
    SCOPED bool *solid = allocate(along.count * across.count, sizeof *solid, tank->error);
    if (has_failed(tank->error))
        return;
    double plane = (face & 1 ? tank->high : tank->low).at[axis], outward = face & 1 ? 1 : -1;
    dpoint at, low, high;
    at.at[axis] = plane - 0.05 * outward * tank->spacing;
    for (size_t j = 0; j + 1 < across.count; j++)
        for (size_t i = 0; i + 1 < along.count; i++) {
            at.at[first] = (along.items[i] + along.items[i + 1]) / 2;
            at.at[second] = second < tank->dimension ? (across.items[j] + across.items[j + 1]) / 2 : 0;
            solid[j * along.count + i] = !is_open(shapes, face, at);
        }
    (face & 1 ? low.at : high.at)[axis] = plane;
    (face & 1 ? high.at : low.at)[axis] = plane + outward * duct_length(shapes->description, face);
    for (size_t cell = 0; cell < along.count * across.count; cell++) {
        size_t length = 0, width = 0, i = cell % along.count, j = cell / along.count;
        while (solid[cell + length]) /* the last of each row and column is never solid */
            length++;
        for (; length && !memchr(&solid[cell + width * along.count], false, length); width++)
            memset(&solid[cell + width * along.count], false, length);
        low.at[first] = along.items[i], high.at[first] = along.items[i + length];
        low.at[second] = across.items[j], high.at[second] = across.items[j + width];
        if (length)
            add_filler(shapes, tank, low, high);
    }
}

bool fill_beside_ducts(geometry *shapes, const surface *tank)
{
    for (int face = 0; face < 2 * tank->dimension; face++)
        if (duct_length(shapes->description, face) > 0 && !(shapes->description->walls->open >> face & 1))
            fill_face(shapes, tank, face);
    return !has_failed(tank->error);
}
