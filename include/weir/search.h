/* Small pieces that neighbour searches share. */
#ifndef WEIR_SEARCH_H
#define WEIR_SEARCH_H

#define WEIR_ONE_LANE
#include <weir/plugin.h>

#define LAUNCH(host, kernel, count, arguments) (host)->launch(host, &(kernel), count, &(arguments), sizeof(arguments))

WEIR_INLINE float box_centre(const weir_box *box, int axis)
{
    return 0.5f * (box->low[axis] + box->high[axis]);
}

/* Answers for one box of a query: start with found[item] = 0, then name each range. */
WEIR_INLINE void name_range(const weir_query *query, uint32_t item, uint32_t first, uint32_t end)
{
    if (first == end)
        return;
    weir_range *ranges = query->ranges + (size_t)item * query->capacity;
    uint32_t count = query->found[item];
    if (count && count <= query->capacity && ranges[count - 1].end == first) {
        ranges[count - 1].end = end;
        return;
    }
    if (count < query->capacity)
        ranges[count].first = first, ranges[count].end = end;
    query->found[item] = count + 1;
}

/* How many of the sorted keys are under `key`. */
WEIR_INLINE uint32_t keys_under(const uint32_t *keys, uint32_t count, uint32_t key)
{
    uint32_t low = 0;
    while (count) {
        uint32_t half = count / 2;
        bool under = keys[low + half] < key;
        low += under ? half + 1 : 0;
        count = under ? count - half - 1 : half;
    }
    return low;
}

#endif
