#include "geometry/water_sites.h"

static const float on_surface = 2e-3f;     /* spacings: a site this near a surface lies on it, and is left out */
static const float closest_sites = 0.749f; /* spacings, between the sites of two bodies */
static const double most_cells = 2e9, most_in_batch = 4096;

static float room_beside(const geometry *shapes, wall_part part, point stored, float reach)
{
    part.periodic |= part.open; /* water may start above an open tank, but not beside it */
    return part_distance(shapes->walls, &part, stored, reach).distance;
}

/* How far a point is from where water may not start, limited to +-reach. */
static float water_room(const geometry *shapes, point at, float reach)
{
    float room = float_least(reach, room_within(shapes->inside, at));
    part_walk walk = parts_start(&shapes->view);
    for (const wall_part *near; (near = part_near(shapes->walls, shapes->starting_bodies, &walk, at, reach));)
        room = float_least(room, room_beside(shapes, *near, walk.stored, reach));
    for (int axis = 0; axis < 3; axis++)
        if (is_periodic(shapes, axis))
            room = float_least(room, coordinate(shapes->tank.high, axis) - fabsf(coordinate(at, axis)));
    return room;
}

bool water_fits(const geometry *shapes, point at)
{
    return water_room(shapes, at, 2 * on_surface * shapes->view.spacing) > on_surface * shapes->view.spacing;
}

bool water_may_touch(const geometry *shapes, point at)
{
    return water_room(shapes, at, 2 * on_surface * shapes->view.spacing) > -on_surface * shapes->view.spacing;
}

int geometry_wall_at(const geometry *shapes, point at)
{
    float reach = on_surface * shapes->view.spacing;
    part_walk walk = parts_start(&shapes->view);
    for (const wall_part *near; (near = part_near(shapes->walls, shapes->view.bodies, &walk, at, reach));)
        if (room_beside(shapes, *near, walk.stored, reach) < 0)
            return near->body;
    return -1;
}

static size_t cell_index(const water_grid *grid, const int32_t cell[3])
{
    size_t index = 0;
    for (int axis = 2; axis >= 0; axis--)
        index = index * (grid->kept.high[axis] - grid->kept.low[axis]) + (cell[axis] - grid->kept.low[axis]);
    return index;
}

bool water_fills(const water_build *build, water_cell cell)
{
    const water_grid *grid = &build->grids[cell.body];
    size_t index = cell_index(grid, cell.at);
    return grid->filled[index / 64] >> index % 64 & 1;
}

water_site water_site_in(const water_build *build, water_cell cell)
{
    const geometry *shapes = build->shapes;
    dpoint at = {{0}};
    for (int axis = 0; axis < shapes->view.dimension; axis++)
        at.at[axis] = shapes->waters[cell.body].low.at[axis] + (cell.at[axis] + 0.5) * shapes->description->spacing;
    return (water_site){point_from(at.at), 0, cell.body};
}

water_cell water_cell_near(const water_build *build, size_t body, point at, float reach)
{
    const geometry *shapes = build->shapes;
    const water_grid *grid = &build->grids[body];
    water_cell nearest = {.body = -1};
    double spacing = shapes->description->spacing;
    cell_block near = {{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < shapes->view.dimension; axis++) {
        double cell = (coordinate(at, axis) - shapes->waters[body].low.at[axis]) / spacing - 0.5;
        if (cell + reach < grid->kept.low[axis] || cell - reach > grid->kept.high[axis])
            return nearest;
        near.low[axis] = cell - reach < grid->kept.low[axis] ? grid->kept.low[axis] : (int32_t)ceil(cell - reach);
        near.high[axis] = cell + reach >= grid->kept.high[axis] ? grid->kept.high[axis] : (int32_t)(cell + reach) + 1;
    }
    water_cell each = {.body = (int32_t)body};
    float least = reach * (float)spacing;
    for (each.at[2] = near.low[2]; each.at[2] < near.high[2]; each.at[2]++)
        for (each.at[1] = near.low[1]; each.at[1] < near.high[1]; each.at[1]++)
            for (each.at[0] = near.low[0]; each.at[0] < near.high[0]; each.at[0]++) {
                float distance =
                    water_fills(build, each) ? point_distance(water_site_in(build, each).position, at) : WALL_FAR;
                if (distance < least)
                    least = distance, nearest = each;
            }
    return nearest;
}

water_cell water_cell_at(const water_build *build, size_t body, point at)
{
    const geometry *shapes = build->shapes;
    const cell_block *kept = &build->grids[body].kept;
    double per_cell = 1 / shapes->description->spacing, place[3] = {at.x, at.y, at.z};
    water_cell cell = {.body = (int32_t)body}, none = {.body = -1};
    for (int axis = 0; axis < shapes->view.dimension; axis++) {
        double along = (place[axis] - shapes->waters[body].low.at[axis]) * per_cell;
        if (!(along > kept->low[axis] && along < kept->high[axis] && fabs(place[axis]) * per_cell < 1e5))
            return none;
        cell.at[axis] = (int32_t)along;
        if (fabs(along - cell.at[axis] - 0.5) > 0.05)
            return none;
    }
    return water_fills(build, cell) ? cell : none;
}

/* The signed distance to a body of water from a place in the scene, limited to +-reach. */
static float water_distance(const water_shape *water, dpoint at, float reach)
{
    point inside = point_from(dpoint_between(water->low, at).at);
    float least = reach;
    FOR_ITEMS (part, water->store->parts)
        least = float_least(least, part_distance(water->store, part, inside, reach).distance);
    return least;
}

bool starts_wet(const geometry *shapes, point at)
{
    for (size_t body = 0; body < shapes->description->water_count; body++)
        if (water_distance(&shapes->waters[body], (dpoint){{at.x, at.y, at.z}}, shapes->view.spacing) < 0)
            return true;
    return false;
}

static bool taken_by_water(const water_build *build, size_t body, dpoint at)
{
    float tolerance = on_surface * build->shapes->view.spacing;
    for (size_t earlier = 0; earlier < body; earlier++)
        if (water_cell_near(build, earlier, point_from(at.at), closest_sites).body >= 0 ||
            water_distance(&build->shapes->waters[earlier], at, 2 * tolerance) < -tolerance)
            return true;
    return false;
}

/* A block, what is known of all its sites, and what was found of them. */
typedef struct lay_task {
    cell_block block;
    bool inside, clear; /* they are in the body, and no wall has taken them */
    size_t filled;
    double left_out;
} lay_task;
typedef LIST(lay_task) lay_list;

static void fill_cell(const water_build *build, size_t body, const int32_t cell[3])
{
    size_t index = cell_index(&build->grids[body], cell);
#pragma omp atomic
    build->grids[body].filled[index / 64] |= (uint64_t)1 << index % 64;
}

/* Halves a block until it is all outside the body, or all left out, or one site, and counts those in `sum`. With
 * `tasks`, it leaves the blocks that are small enough for a batch there. */
static void lay_block(const water_build *build, size_t body, lay_task known, lay_list *tasks, lay_task *sum)
{
    cell_block block = known.block;
    if (tasks && block_cells(block) <= most_in_batch) {
        list_push(*tasks, known, build->error);
        return;
    }
    const geometry *shapes = build->shapes;
    const water_shape *water = &shapes->waters[body];
    double spacing = shapes->description->spacing, cells = block_cells(block), squared = 0;
    dpoint middle = {{0}};
    for (int axis = 0; axis < shapes->view.dimension; axis++) {
        double half = (block.high[axis] - block.low[axis] - 1) * spacing / 2;
        middle.at[axis] = water->low.at[axis] + (block.low[axis] + 0.5) * spacing + half;
        squared += half * half;
    }
    float radius = (float)sqrt(squared), tolerance = on_surface * (float)spacing, reach = radius + 2 * tolerance;
    if (!known.inside) {
        float distance = water_distance(water, middle, reach);
        if (distance >= radius - tolerance)
            return;
        known.inside = distance < -radius - tolerance;
    }
    float room = known.clear ? WALL_FAR : water_room(shapes, point_from(middle.at), reach);
    known.clear = room > radius + tolerance;
    if ((known.inside && room <= tolerance - radius) || (cells == 1 && taken_by_water(build, body, middle))) {
        sum->left_out += cells;
    } else if (cells > 1) {
        for (int half = 0; half < 2 && !has_failed(build->error); half++) {
            known.block = block_half(block, half);
            lay_block(build, body, known, tasks, sum);
        }
    } else {
        fill_cell(build, body, block.low);
        sum->filled++;
    }
}

static void lay_batches(water_build *build, size_t body, lay_task root)
{
    SCOPED lay_list tasks = {0};
    lay_block(build, body, root, &tasks, &root);
#pragma omp parallel for schedule(dynamic) if (tasks.count > 16)
    for (size_t k = 0; k < tasks.count; k++)
        lay_block(build, body, tasks.items[k], NULL, &tasks.items[k]);
    build->left_out += root.left_out;
    FOR_ITEMS (task, tasks) {
        water_batch batch = {(int32_t)body, task->block, build->water.total, build->water.total + task->filled};
        if (task->filled)
            list_push(build->batches, batch, build->error);
        build->water.total = batch.end;
        build->left_out += task->left_out;
    }
}

/* Where the tank lets water start; without end past an open side. */
static bounds room_bounds(const geometry *shapes)
{
    bounds room = {{-WALL_FAR, -WALL_FAR, -WALL_FAR}, {WALL_FAR, WALL_FAR, WALL_FAR}};
    if (!shapes->description->has_tank)
        return room;
    const case_wall *wall = shapes->description->walls;
    if (wall->open && (shapes->bodies[0].moves || point_length(point_from(wall->shape.rotate)) > 0))
        return room;
    bounds tank = bounds_empty();
    for (int corner = 0; corner < 8; corner++)
        tank = bounds_with(tank, body_place(shapes->starting_bodies, bounds_corner(shapes->tank, corner)));
    for (int side = 0; side < 6; side++)
        if (wall->open >> side & 1) {
            float far = copysignf(WALL_FAR, (float)wall->shape.scale[side / 2]);
            tank = bounds_with(tank, point_scale(side_direction(side), far));
        }
    return tank;
}

/* A body's whole lattice, and the block of it that the tank leaves. False if they are too large to count. */
static bool size_lattice(const geometry *shapes, size_t body, cell_block *whole, cell_block *kept)
{
    const water_shape *water = &shapes->waters[body];
    double spacing = shapes->description->spacing;
    bounds room = room_bounds(shapes);
    *whole = *kept = (cell_block){{0, 0, 0}, {1, 1, 1}};
    for (int axis = 0; axis < shapes->view.dimension; axis++) {
        double low = water->low.at[axis], cells = floor((water->high.at[axis] - low) / spacing + 0.5 - on_surface);
        if (cells > 1e9)
            return false;
        whole->high[axis] = (int32_t)cells;
        kept->low[axis] = (int32_t)fmin(fmax(floor((coordinate(room.low, axis) - low) / spacing) - 1, 0), cells);
        kept->high[axis] = (int32_t)fmin(fmax(ceil((coordinate(room.high, axis) - low) / spacing) + 1, 0), cells);
    }
    return true;
}

double geometry_water_estimate(const geometry *shapes)
{
    double sum = 0;
    for (size_t body = 0; body < shapes->description->water_count; body++) {
        cell_block whole, kept;
        double count = shapes->waters[body].volume / pow(shapes->description->spacing, shapes->view.dimension);
        sum += size_lattice(shapes, body, &whole, &kept) ? fmin(count, block_cells(kept)) : count;
    }
    return sum;
}

static bool lay_body(water_build *build, size_t body)
{
    const weir_case *description = build->shapes->description;
    const case_shape *shape = &description->waters[body].shape;
    const water_shape *water = &build->shapes->waters[body];
    water_grid *grid = &build->grids[body];
    cell_block whole;
    if (!size_lattice(build->shapes, body, &whole, &grid->kept) ||
        block_cells(grid->kept) + (double)build->water.total > most_cells)
        return fail(build->error, WEIR_BAD_INPUT, "%s: [%s] spans more than %g lattice sites at a spacing of %g m",
                    shape->where, shape->section, most_cells, description->spacing);
    size_t cells = (size_t)block_cells(grid->kept);
    grid->filled = allocate(cells / 64 + 1, sizeof *grid->filled, build->error);
    if (!grid->filled)
        return false;
    /* Of a sea that the tank cuts a piece from, what lies far outside is counted by its volume. */
    bool is_sea = block_cells(whole) > most_cells;
    if (is_sea) {
        double sites = water->volume / pow(description->spacing, description->dimension);
        build->left_out += fmin(fmax(sites - (double)cells, 0), 1e18);
    }
    grid->root = is_sea ? grid->kept : whole;
    if (block_cells(grid->root) > 0)
        lay_batches(build, body, (lay_task){grid->root, .inside = !is_sea && water->upright_box});
    return !has_failed(build->error);
}

bool water_lay(water_build *build)
{
    const weir_case *description = build->shapes->description;
    build->grids = allocate(description->water_count, sizeof *build->grids, build->error);
    if (!build->grids)
        return false;
    for (size_t body = 0; body < description->water_count; body++)
        if (!lay_body(build, body))
            return false;
    build->water.left_out = (size_t)build->left_out;
    bool fed = false;
    for (size_t k = 0; k < description->opening_count; k++)
        fed |= !isnan(description->openings[k].source[0]);
    if (build->water.total > 0 || (fed && !description->water_count))
        return true;
    const char *where = water_where(description);
    if (!description->water_count)
        return fail(
            build->error, WEIR_BAD_INPUT,
            "%s: there is no water, and nothing lets any in; add a section such as [water.column] or [inlet.river]",
            where);
    if (build->left_out < 1)
        return fail(build->error, WEIR_BAD_INPUT,
                    "%s: there is no water: no body of it is large enough to hold a particle at a spacing of %g m",
                    where, description->spacing);
    return fail(build->error, WEIR_BAD_INPUT, "%s: there is no water: all %zu of its sites lie %sinside a solid", where,
                (size_t)build->left_out, description->has_tank ? "outside the tank or " : "");
}
