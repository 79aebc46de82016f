/* Each rank's stretch of the starting lattice, and what the ranks tell each other about it. */
#include "geometry/water_sites.h"

enum { TILE = 8 };

static bool block_holds(cell_block block, const int32_t cell[3])
{
    for (int axis = 0; axis < 3; axis++)
        if (cell[axis] < block.low[axis] || cell[axis] >= block.high[axis])
            return false;
    return true;
}

static size_t tiles_along(const water_grid *grid, int axis)
{
    return (size_t)(grid->kept.high[axis] - grid->kept.low[axis] + TILE - 1) / TILE;
}

/* Sets the cell's place in that tile. */
static int32_t **tile_of(const water_build *build, water_cell cell, size_t *place)
{
    const water_grid *grid = &build->grids[cell.body];
    size_t tile = 0;
    *place = 0;
    for (int axis = 2; axis >= 0; axis--) {
        size_t along = (size_t)(cell.at[axis] - grid->kept.low[axis]);
        tile = tile * tiles_along(grid, axis) + along / TILE;
        *place = *place * TILE + along % TILE;
    }
    return &grid->tiles[tile];
}

int32_t water_own_index(const water_build *build, water_cell cell)
{
    size_t place;
    const int32_t *tile = *tile_of(build, cell, &place);
    return tile ? tile[place] - 1 : -1;
}

/* Among all cells, filled or not, in the order of the sites. */
static int64_t cell_order(const water_build *build, water_cell cell)
{
    int64_t order = (int64_t)cell.body << 32;
    for (cell_block block = build->grids[cell.body].root; block_cells(block) > 1;) {
        cell_block lower = block_half(block, 0);
        bool is_lower = block_holds(lower, cell.at);
        order += is_lower ? 0 : (int64_t)block_cells(lower);
        block = is_lower ? lower : block_half(block, 1);
    }
    return order;
}

static void keep_site(water_build *build, water_cell cell, size_t index)
{
    size_t place;
    int32_t **tile = tile_of(build, cell, &place);
    if (!*tile && !(*tile = allocate((size_t)TILE * TILE * (build->shapes->view.dimension == 3 ? TILE : 1),
                                     sizeof **tile, build->error)))
        return;
    (*tile)[place] = (int32_t)index + 1;
    build->water.sites[index] = water_site_in(build, cell);
    if (index == 0)
        build->rank_starts[build->ranks->rank] = cell_order(build, cell);
}

/* `number` is that of the block's first site. Returns the number after its last. */
// NOLINTNEXTLINE(misc-no-recursion): as deep as the logarithm of a batch's cells
static size_t take_from_block(water_build *build, int32_t body, cell_block block, size_t number)
{
    if (block_cells(block) > 1) {
        number = take_from_block(build, body, block_half(block, 0), number);
        return take_from_block(build, body, block_half(block, 1), number);
    }
    water_cell cell = {body, {block.low[0], block.low[1], block.low[2]}};
    if (!block_holds(build->grids[body].kept, cell.at) || !water_fills(build, cell))
        return number;
    if (number >= build->water.first && number < build->water.first + build->water.count)
        keep_site(build, cell, number - build->water.first);
    return number + 1;
}

static bool gather(water_build *build, const void *mine, void *all, size_t bytes)
{
    build->all_failed = build->all_failed || !build->ranks->gather_all(mine, all, bytes, build->error);
    return !build->all_failed;
}

bool water_take_stretch(water_build *build)
{
    water_lattice *water = &build->water;
    size_t rank = (size_t)build->ranks->rank, ranks = (size_t)build->ranks->size;
    water->first = water->total * rank / ranks;
    water->count = water->total * (rank + 1) / ranks - water->first;
    water->sites = allocate(water->count, sizeof *water->sites, build->error);
    build->rank_starts = allocate(ranks, sizeof *build->rank_starts, build->error);
    for (water_grid *grid = build->grids; grid < build->grids + build->shapes->description->water_count; grid++) {
        grid->tile_count =
            block_cells(grid->kept) > 0 ? tiles_along(grid, 0) * tiles_along(grid, 1) * tiles_along(grid, 2) : 0;
        grid->tiles = allocate(grid->tile_count, sizeof *grid->tiles, build->error);
    }
    if (has_failed(build->error))
        return false;
    FOR_ITEMS (batch, build->batches)
        if (batch->end > water->first && batch->first < water->first + water->count)
            take_from_block(build, batch->body, batch->block, batch->first);
    int64_t start = water->count ? build->rank_starts[rank] : INT64_MAX;
    return gather(build, &start, build->rank_starts, sizeof start);
}

void water_build_close(water_build *build)
{
    for (size_t body = 0; build->grids && body < build->shapes->description->water_count; body++) {
        water_grid *grid = &build->grids[body];
        for (size_t tile = 0; grid->tiles && tile < grid->tile_count; tile++)
            free(grid->tiles[tile]);
        free(grid->tiles);
        free(grid->filled);
    }
    free(build->grids);
    free(build->batches.items);
    free(build->rank_starts);
}

double water_most(water_build *build, double mine)
{
    double all[build->ranks->size], most = -INFINITY;
    for (int rank = 0, ranks = gather(build, &mine, all, sizeof mine) ? build->ranks->size : 0; rank < ranks; rank++)
        most = fmax(most, all[rank]);
    return most;
}

static int compare_ranks(const void *first, const void *second)
{
    return ((const level_offer *)first)->rank - ((const level_offer *)second)->rank;
}

static void exchange(water_build *build, const void *send, const size_t *sent, void *receive, const size_t *received)
{
    build->all_failed = build->all_failed || !build->ranks->exchange(send, sent, receive, received, build->error);
}

void water_trade_offers(water_build *build, offer_list *offers)
{
    int ranks = build->ranks->size;
    size_t sent[ranks], received[ranks], one_each[ranks], arriving = 0;
    for (int rank = 0; rank < ranks; rank++)
        sent[rank] = received[rank] = 0, one_each[rank] = sizeof(size_t);
    FOR_ITEMS (offer, *offers) {
        int64_t order = cell_order(build, offer->cell);
        for (offer->rank = ranks - 1; offer->rank > 0 && build->rank_starts[offer->rank] > order;)
            offer->rank--;
        sent[offer->rank] += sizeof *offer;
    }
    if (offers->count)
        qsort(offers->items, offers->count, sizeof *offers->items, compare_ranks);
    exchange(build, sent, one_each, received, one_each);
    for (int rank = 0; rank < ranks; rank++)
        arriving += received[rank] / sizeof(level_offer);
    SCOPED level_offer *leaving = offers->items;
    *offers = (offer_list){allocate(arriving, sizeof(level_offer), build->error), arriving, arriving};
    exchange(build, leaving, sent, offers->items, received);
    if (build->all_failed)
        offers->count = 0;
}
