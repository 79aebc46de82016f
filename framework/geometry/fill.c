/* Fills the walls with sites. Each part has a lattice in its own frame, and each cell gives a site at the centroid of
 * its solid, without what earlier parts hold: the volumes are a partition of the solid near the water. */
#include "geometry/wall_sites.h"

enum { TASK_CELLS = 4096, MOST_CUTTERS = 16 };
static const float sliver = 0.02f; /* of a cell: less is dropped */

typedef struct lattice {
    const geometry *shapes;
    const wall_part *part;
    int32_t wetted;
    int32_t cells[3]; /* across the part; a tank has more outside */
    bool even[3];     /* whether they are all alike */
    float depth;
} lattice;

typedef struct fill_task {
    cell_block block;
    site_list sites;
    bool failed;
} fill_task;
typedef LIST(fill_task) task_list;

/* A box in the part's frame. */
typedef struct cell {
    point middle;
    float size[3], radius;
} cell;

/* Where the stretch would be large, layers are one spacing thick from both sides, and the middle takes the rest. */
static double cell_edge(const lattice *grid, int axis, int32_t index)
{
    double low = grid->part->low[axis], high = grid->part->high[axis], spacing = grid->shapes->view.spacing;
    int32_t count = grid->cells[axis];
    if (2 * index == count || (grid->even[axis] && index >= 0 && index <= count))
        return low + (high - low) * index / count;
    return 2 * index < count ? low + index * spacing : high + (index - count) * spacing;
}

static cell cell_of(const lattice *grid, cell_block block)
{
    cell box = {{0, 0, 0}, {0, 0, 0}, 0};
    for (int axis = 0; axis < grid->shapes->view.dimension; axis++) {
        double low = cell_edge(grid, axis, block.low[axis]), high = cell_edge(grid, axis, block.high[axis]);
        box.middle = point_along(box.middle, grid->part->axes[axis], (float)((low + high) / 2));
        box.size[axis] = (float)(high - low);
    }
    box.radius = point_length(point_of(box.size[0], box.size[1], box.size[2])) / 2;
    return box;
}

/* A share of a small cell that is solid: its fraction, and where its centroid lies from the cell's middle. */
typedef struct share {
    float fraction;
    point normal, offset;
} share;

/* `known` is the part's distance from a point `apart` from the cell's middle. */
static share solid_share(const lattice *grid, const wall_part *part, const cell *small, float known, float apart)
{
    wall_measure found = part_distance_beside(grid->shapes->walls, part, small->middle, small->radius, known, apart);
    if (fabsf(found.distance) >= small->radius)
        return (share){.fraction = found.distance < 0};
    const point *axes = grid->part->axes;
    float width = point_length(point_of(small->size[0] * point_dot(found.normal, axes[0]),
                                        small->size[1] * point_dot(found.normal, axes[1]),
                                        small->size[2] * point_dot(found.normal, axes[2])));
    float fraction = float_within(0.5f - found.distance / float_most(width, 1e-3f * small->radius), 0, 1);
    return (share){fraction, found.normal, point_scale(found.normal, (fraction - 1) * width / 2)};
}

/* Exact where the two surfaces are parallel, face each other, or cross at a right angle along the cell's axes. */
static share share_without(share own, share earlier)
{
    float cosine = point_dot(own.normal, earlier.normal), crossing = own.fraction * (1 - earlier.fraction);
    float aligned =
        cosine > 0 ? float_most(own.fraction - earlier.fraction, 0) : float_least(own.fraction, 1 - earlier.fraction);
    own.fraction = crossing + fabsf(cosine) * (aligned - crossing);
    if (earlier.fraction < 1)
        own.offset = point_along(own.offset, earlier.offset, -earlier.fraction / (1 - earlier.fraction));
    return own;
}

/* The solid's share of a cell that surfaces cut. `distance` is from its middle to its own part, and `cutters` are the
 * earlier parts that cut it. */
static share cut_cell(const lattice *grid, const cell *box, float distance, const wall_part **cutters, int cutter_count)
{
    int dimension = grid->shapes->view.dimension, across = dimension == 2 ? 8 : 2;
    int count = dimension == 2 ? across * across : across * across * across;
    cell small = {.size = {box->size[0] / across, box->size[1] / across, box->size[2] / across},
                  .radius = box->radius / across};
    share sum = {0};
    for (int k = 0; k < count; k++) {
        point offset = {0, 0, 0};
        for (int axis = 0, rest = k; axis < dimension; axis++, rest /= across)
            offset =
                point_along(offset, grid->part->axes[axis], (rest % across - 0.5f * (across - 1)) * small.size[axis]);
        small.middle = point_add(box->middle, offset);
        float apart = point_length(offset);
        bool own_cut = fabsf(distance) < apart + small.radius;
        share held =
            own_cut ? solid_share(grid, grid->part, &small, distance, apart) : (share){.fraction = distance < 0};
        for (int cutter = 0; cutter < cutter_count && held.fraction > 0; cutter++)
            held = share_without(held, solid_share(grid, cutters[cutter], &small, 0, INFINITY));
        sum.fraction += held.fraction;
        sum.offset = point_along(sum.offset, point_add(offset, held.offset), held.fraction);
    }
    sum.offset = point_scale(sum.offset, 1 / float_most(sum.fraction, 1e-6f));
    sum.fraction /= count;
    return sum;
}

/* Whether sites are made here, and not copied to here. The period is moved by an odd fraction, so that no site lies on
 * its ends. */
static bool in_period(const lattice *grid, point at, float margin)
{
    const geometry *shapes = grid->shapes;
    for (int axis = 0; axis < 3 && body_repeats(shapes, grid->part->body); axis++)
        if (is_periodic(shapes, axis) &&
            fabsf(coordinate(at, axis) - 0.0137f * shapes->view.spacing) > coordinate(shapes->tank.high, axis) + margin)
            return false;
    return true;
}

static bool site_of(const lattice *grid, const cell *box, float distance, wall_site *site)
{
    const geometry *shapes = grid->shapes;
    const wall_part *own = grid->part, *cutters[MOST_CUTTERS];
    if (distance >= (own->box ? 0 : box->radius)) /* a box's faces lie between its cells */
        return false;
    int cutter_count = 0;
    part_walk walk = shapes->host_bodies[own->group].parts;
    for (const wall_part *part; (part = part_near(shapes->walls, NULL, &walk, box->middle, box->radius));) {
        if (part >= own)
            continue;
        float earlier = part_distance(shapes->walls, part, box->middle, box->radius).distance;
        if (earlier <= -box->radius)
            return false;
        if (earlier < box->radius && cutter_count < MOST_CUTTERS)
            cutters[cutter_count++] = part;
    }
    bool own_cut = !own->box && distance > -box->radius;
    share held = {.fraction = 1};
    if (own_cut || cutter_count)
        held = cut_cell(grid, box, own_cut ? distance : -WALL_FAR, cutters, cutter_count);
    point position = point_add(box->middle, held.offset);
    if (held.fraction < sliver)
        return false;
    if (own_cut) { /* the centroid of the solid round a slot or a hollow may lie in the water */
        wall_measure outside =
            part_distance_beside(shapes->walls, own, position, box->radius, distance, point_length(held.offset));
        position = point_along(position, outside.normal, -float_most(outside.distance, 0));
    }
    if (!in_period(grid, position, 0))
        return false;
    face_hit hit = part_nearest(&shapes->wetted->view, grid->wetted, position, grid->depth);
    if (hit.face < 0)
        return false;
    float volume = held.fraction * box->size[0] * box->size[1] * (box->size[2] > 0 ? box->size[2] : 1);
    *site = (wall_site){.position = position, .volume = volume, .body = own->body};
    site_face_water(site, &shapes->wetted->view, hit, box->radius);
    return true;
}

static bool part_in_reach(const wall_view *view, int32_t part, point at, float reach)
{
    FOR_FACES_NEAR (face, view, part, 0, at, reach * reach)
        if (face_nearest(view, face, at).squared < reach * reach)
            return true;
    return false;
}

static bool block_matters(const lattice *grid, const cell *box, float distance)
{
    return in_period(grid, box->middle, box->radius) && distance < box->radius &&
           part_in_reach(&grid->shapes->wetted->view, grid->wetted, box->middle, grid->depth + box->radius);
}

/* The signed distance from a point to the lattice's part, or a nearer one of the same sign. */
typedef struct known_distance {
    point at;
    float distance;
} known_distance;
static const known_distance unknown = {{WALL_FAR, 0, 0}, 0};

static known_distance cell_distance(const lattice *grid, const cell *box, known_distance last)
{
    float apart = point_distance(box->middle, last.at);
    if (apart + 1.001f * box->radius < -last.distance)
        return (known_distance){box->middle, last.distance + apart};
    wall_measure found =
        part_distance_beside(grid->shapes->walls, grid->part, box->middle, box->radius, last.distance, apart);
    return (known_distance){box->middle, found.distance};
}

/* With `tasks`, collects the blocks that are small enough for one thread; else fills `task`. */
static bool visit(const lattice *grid, cell_block block, known_distance last, task_list *tasks, fill_task *task)
{
    cell box = cell_of(grid, block);
    double cells = block_cells(block);
    wall_site site;
    if (tasks && cells <= TASK_CELLS)
        return list_push(*tasks, (fill_task){.block = block}, NULL);
    if (cells == 1 || cells > 4)
        last = cell_distance(grid, &box, last);
    if (!tasks && cells == 1)
        return !site_of(grid, &box, last.distance, &site) || list_push(task->sites, site, NULL);
    if (cells > 4 && !block_matters(grid, &box, last.distance))
        return true;
    return visit(grid, block_half(block, 0), last, tasks, task) && visit(grid, block_half(block, 1), last, tasks, task);
}

static cell_block lay_lattice(lattice *grid)
{
    const wall_part *part = grid->part;
    float spacing = grid->shapes->view.spacing;
    int32_t layers = part->flags & PART_TANK ? (int32_t)ceilf(grid->depth / spacing) : 0;
    cell_block block = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < grid->shapes->view.dimension; axis++) {
        float across = (part->high[axis] - part->low[axis]) / spacing;
        face_set ends = (part->open | part->periodic) >> 2 * axis;
        grid->cells[axis] = (int32_t)float_most(floorf(across + 0.501f), 1);
        grid->even[axis] = (part->periodic >> 2 * axis & 1) || fabsf(across / grid->cells[axis] - 1) < 0.03f;
        block.low[axis] = ends & 1 ? 0 : -layers;
        block.high[axis] = grid->cells[axis] + (ends & 2 ? 0 : layers);
    }
    return block;
}

/* Each task is a batch. `batch` counts on from part to part. */
static bool fill_part(lattice *grid, const communicator *ranks, uint32_t *batch, site_list *sites)
{
    SCOPED task_list tasks = {0};
    bool made = visit(grid, lay_lattice(grid), unknown, &tasks, NULL);
#pragma omp parallel for schedule(dynamic)
    for (size_t k = 0; k < tasks.count; k++)
        if (is_own_batch(ranks, *batch + k))
            tasks.items[k].failed = !visit(grid, tasks.items[k].block, unknown, NULL, &tasks.items[k]);
    FOR_ITEMS (task, tasks) {
        made = made && !task->failed;
        for (size_t k = 0; made && k < task->sites.count; k++) {
            task->sites.items[k].batch = *batch;
            made = list_push(*sites, task->sites.items[k], NULL);
        }
        free(task->sites.items);
        ++*batch;
    }
    return made;
}

site_list geometry_fill(const geometry *shapes, const communicator *ranks, double depth, weir_error *error)
{
    double spacing = shapes->description->spacing;
    if (!(depth > 0 && depth <= 1.001 * DEEPEST_FILL * spacing))
        fail(error, WEIR_BAD_INPUT, "walls can be filled to a depth of up to %d spacings, not %g", DEEPEST_FILL,
             depth / spacing);
    sites_affordable(shapes, pow(spacing, shapes->view.dimension) / depth, spacing, error);
    /* A layer that lies exactly at the depth is left out whole, whatever the rounding. */
    float filled = (float)(depth - 2e-3 * spacing);
    site_list list = {0};
    uint32_t batch = 0;
    FOR_ITEMS (part, shapes->walls->parts) {
        lattice grid = {shapes, part, shapes->host_bodies[part->group].wetted, .depth = filled};
        if (grid.wetted >= 0 && !has_failed(error) && !fill_part(&grid, ranks, &batch, &list))
            fail(error, WEIR_FAILED, "out of memory after %zu wall particles", list.count);
    }
    return sites_finish(shapes, list, filled, error);
}
