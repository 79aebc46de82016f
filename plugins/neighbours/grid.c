/* A uniform grid whose cell is the largest box. Boxes are sorted by the cell of their centre, so that a row of cells is
 * one range. A domain with far more cells than boxes wraps round a smaller grid: a stray particle costs no memory. */
#include <weir/search.h>

struct settings {
    float origin[3], cell[3], largest[3];
    int32_t extent[3], cells[3]; /* of the domain, and of the grid that it wraps round */
    uint32_t *keys, *starts;
    uint32_t count;
};

typedef struct arguments {
    struct settings grid;
    weir_query query;
} arguments;

WEIR_INLINE int32_t cell_along(const struct settings *grid, int axis, float coordinate)
{
    return (int32_t)clamp((coordinate - grid->origin[axis]) / grid->cell[axis], 0.0f, (float)(grid->extent[axis] - 1));
}

WEIR_INLINE uint32_t row_start(const struct settings *grid, int32_t y, int32_t z)
{
    return (uint32_t)((z % grid->cells[2] * grid->cells[1] + y % grid->cells[1]) * grid->cells[0]);
}

WEIR_KERNEL(find_cells, arguments)
{
    const struct settings *grid = &given->grid;
    int32_t at[3];
    for (int axis = 0; axis < 3; axis++)
        at[axis] = cell_along(grid, axis, box_centre(&given->query.boxes[item], axis));
    grid->keys[item] = row_start(grid, at[1], at[2]) + (uint32_t)(at[0] % grid->cells[0]);
}

WEIR_KERNEL(find_starts, arguments)
{
    given->grid.starts[item] = keys_under(given->grid.keys, given->grid.count, item);
}

WEIR_KERNEL(name_rows, arguments)
{
    const struct settings *grid = &given->grid;
    const weir_box *box = &given->query.boxes[item];
    int32_t low[3], high[3];
    for (int axis = 0; axis < 3; axis++) {
        low[axis] = cell_along(grid, axis, box->low[axis] - 0.5f * grid->largest[axis]);
        high[axis] = cell_along(grid, axis, box->high[axis] + 0.5f * grid->largest[axis]);
        if (high[axis] - low[axis] >= grid->cells[axis])
            low[axis] = 0, high[axis] = grid->cells[axis] - 1;
    }
    int32_t first = low[0] % grid->cells[0], last = high[0] % grid->cells[0];
    given->query.found[item] = 0;
    for (int32_t z = low[2]; z <= high[2]; z++)
        for (int32_t y = low[1]; y <= high[1]; y++) {
            const uint32_t *starts = grid->starts + row_start(grid, y, z);
            name_range(&given->query, item, starts[first <= last ? first : 0], starts[last + 1]);
            if (first > last)
                name_range(&given->query, item, starts[first], starts[grid->cells[0]]);
        }
}

static void build(weir_host *host, const weir_index *index)
{
    struct settings *grid = SETTINGS(host);
    double cells = 1;
    for (int axis = 0; axis < 3; axis++) {
        grid->origin[axis] = index->low[axis];
        grid->largest[axis] = index->largest[axis];
        grid->cell[axis] = max(index->largest[axis], tiny) / (axis == 0 ? 4 : 1); /* finer along rows, which is free */
        grid->extent[axis] = 1 + (int32_t)min((index->high[axis] - index->low[axis]) / grid->cell[axis], 1e9f);
        cells *= grid->cells[axis] = grid->extent[axis];
    }
    while (cells > 8.0 * index->count + 4096) {
        int axis = grid->cells[1] > grid->cells[2] ? 1 : 2;
        axis = grid->cells[0] > 4.0 * grid->cells[axis] ? 0 : axis;
        grid->cells[axis] = (grid->cells[axis] + 1) / 2;
        cells = (double)grid->cells[0] * grid->cells[1] * grid->cells[2];
    }
    grid->count = index->count;
    grid->keys = (uint32_t *)host->buffer(host, 0, index->count * sizeof(uint32_t));
    grid->starts = (uint32_t *)host->buffer(host, 1, ((size_t)cells + 1) * sizeof(uint32_t));

    arguments given = {*grid, {0, 0, 0, index->boxes, NULL, NULL}};
    LAUNCH(host, find_cells, index->count, given);
    host->sort(host, grid->keys, index->order, index->count, (uint32_t)cells - 1);
    LAUNCH(host, find_starts, (uint32_t)cells + 1, given);
}

static void find(weir_host *host, const weir_query *query)
{
    arguments given = {*SETTINGS(host), *query};
    LAUNCH(host, name_rows, query->count, given);
}

WEIR_PLUGIN(.name = "grid", .version = "1.0", .summary = "A uniform grid whose cell follows the largest support",
            .citation = "", WEIR_SEARCH_HOOKS(.build = build, .find = find), .settings_size = sizeof(struct settings))
