/* A uniform grid whose cell follows the largest box. A domain with far more cells than boxes wraps round a smaller
 * grid, so that a stray particle costs no memory. */
#include "cells.h"

WEIR_INLINE row place_row(const struct settings *table, uint32_t y, uint32_t z)
{
    row line = {((z & table->mask[2]) * table->length[1] + (y & table->mask[1])) * table->length[0], 0};
    return line;
}

static void build(weir_host *host, const weir_index *index)
{
    struct settings *table = cut_into_cells(host, index);
    uint32_t *length = table->length;
    while ((double)length[0] * length[1] * length[2] > 8.0 * index->count + 1024) {
        int axis = length[1] > length[2] ? 1 : 2;
        axis = length[0] > length[axis] ? 0 : axis;
        length[axis] = 1U << (31 - __builtin_clz(length[axis] - 1)); /* the next power of two down */
        table->mask[axis] = length[axis] - 1;
    }
    fill_table(host, index, length[0] * length[1] * length[2]);
}

WEIR_PLUGIN(.name = "grid", .version = "1.0", .summary = "A uniform grid whose cell follows the largest support",
            .citation = "", WEIR_SEARCH_HOOKS(.build = build, .find = find), .settings_size = sizeof(struct settings))
