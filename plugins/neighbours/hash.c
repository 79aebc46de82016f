/* Spatial hashing: each row of cells starts at a place in the table that its coordinates scramble to. The table's size
 * follows the number of boxes, whatever the domain. Rows that collide only add candidates, which the host drops. */
#include "cells.h"

WEIR_INLINE row place_row(const struct settings *table, uint32_t y, uint32_t z)
{
    /* Steps of 2^32 over the plastic number and its square spread a block of rows evenly round the table. */
    uint32_t scrambled = y * 3242174889U + z * 2447445414U;
    row line = {0, (uint32_t)((uint64_t)scrambled * table->length[0] >> 32)};
    return line;
}

static void build(weir_host *host, const weir_index *index)
{
    struct settings *table = cut_into_cells(host, index);
    uint32_t buckets = 64;
    while (buckets < 2 * index->count)
        buckets *= 2;
    table->length[0] = buckets;
    table->mask[0] = buckets - 1;
    fill_table(host, index, buckets);
}

WEIR_PLUGIN(.name = "hash", .version = "1.0", .summary = "Hashed cells: memory follows the particles, not the domain",
            .citation = "Teschner, Heidelberger, Mueller, Pomeranets and Gross 2003, VMV, 47",
            WEIR_SEARCH_HOOKS(.build = build, .find = find), .settings_size = sizeof(struct settings))
