/* A tree of bounding boxes with 16 children to a node, which the CPU tests at once. Each node is only as large as what
 * it holds, so a few wide supports do not slow the search for the rest.
 *
 * The host's order is already compact, so the tree is packed over it without a sort: node k of a level bounds the
 * entries 16 k to 16 k + 15 of the level below. Ranges then come out ascending, which the host's lists need anyway. */
#include <weir/plugin.h> /* first, for kernels with lanes */

#include <weir/search.h>

enum { SHIFT = 4, CHILDREN = 1 << SHIFT, MOST_LEVELS = 7 };

/* The bounds of 16 nodes with the same parent. */
typedef struct siblings {
    float low[WEIR_DIMENSION][CHILDREN], high[WEIR_DIMENSION][CHILDREN];
} siblings;

struct settings {
    siblings *families;
    uint32_t first_family[MOST_LEVELS]; /* of each level, from the leaves up */
    uint32_t count;
    int top;
};

typedef struct arguments {
    struct settings tree;
    weir_query query;
    uint32_t below; /* entries of the level under `level` */
    int level;
} arguments;

/* A node with nothing under it is inside out, so that it overlaps nothing. */
WEIR_KERNEL(bound_children, arguments)
{
    const struct settings *tree = &given->tree;
    siblings *family = &tree->families[tree->first_family[given->level] + item / CHILDREN];
    uint32_t first = item * CHILDREN, end = first + CHILDREN < given->below ? first + CHILDREN : given->below;
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        float low = INFINITY, high = -INFINITY;
        for (uint32_t child = first; child < end; child++) {
            const siblings *under = given->level ? &tree->families[tree->first_family[given->level - 1] + item] : NULL;
            float from = under ? under->low[axis][child - first] : given->query.boxes[child].low[axis];
            float to = under ? under->high[axis][child - first] : given->query.boxes[child].high[axis];
            low = from < low ? from : low;
            high = to > high ? to : high;
        }
        family->low[axis][item % CHILDREN] = low;
        family->high[axis][item % CHILDREN] = high;
    }
}

/* Bit k is set if sibling k overlaps the box. */
WEIR_INLINE uint32_t overlapping(const siblings *family, const weir_box *box)
{
    uint32_t bits = 0;
#pragma GCC unroll 4
    for (int first = 0; first < CHILDREN; first += WEIR_LANES) {
        real gap = splat(-INFINITY);
#pragma GCC unroll 3
        for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
            gap = max(gap, weir_load_real(weir_at(family->low[axis], 0, first, 0, NULL)) - box->high[axis]);
            gap = max(gap, box->low[axis] - weir_load_real(weir_at(family->high[axis], 0, first, 0, NULL)));
        }
        bits |= lane_bits(gap <= 0.0f) << first;
    }
    return bits;
}

WEIR_INLINE uint32_t lowest_bit(uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return (uint32_t)__ffs((int)bits) - 1;
#else
    return (uint32_t)__builtin_ctz(bits);
#endif
}

/* Depth first. `waiting` holds, for each level on the way down, the siblings that are still to be opened. */
WEIR_KERNEL(name_leaves, arguments)
{
    const struct settings tree = given->tree;
    const weir_box box = given->query.boxes[item];
    range_writer ranges = start_ranges(&given->query, item);
    uint32_t waiting[MOST_LEVELS], family = 0;
    int level = tree.top;
    uint32_t bits = overlapping(&tree.families[tree.first_family[level]], &box);
    while (bits || level < tree.top) {
        if (!bits) {
            bits = waiting[++level];
            family >>= SHIFT;
            continue;
        }
        uint32_t node = family << SHIFT | lowest_bit(bits), end = (node + 1) << SHIFT;
        bits &= bits - 1;
        if (level == 0) {
            add_range(&ranges, node << SHIFT, end < tree.count ? end : tree.count);
        } else {
            waiting[level--] = bits;
            family = node;
            bits = overlapping(&tree.families[tree.first_family[level] + family], &box);
        }
    }
    given->query.found[item] = ranges.count;
}

/* An empty tree still has one family. */
static uint32_t parents_of(uint32_t entries)
{
    return entries ? (entries - 1) / CHILDREN + 1 : 1;
}

static void build(weir_host *host, const weir_index *index)
{
    struct settings *tree = SETTINGS(host);
    uint32_t total = 0, nodes = parents_of(index->count);
    tree->top = -1;
    do {
        tree->first_family[++tree->top] = total;
        total += nodes = parents_of(nodes);
    } while (nodes > 1);
    tree->count = index->count;
    tree->families = (siblings *)host->buffer(host, 0, total * sizeof(siblings));

    arguments given = {*tree, {0, 0, 0, index->boxes, NULL, NULL}, index->count, 0};
    for (; given.level <= tree->top; given.level++, given.below = parents_of(given.below))
        LAUNCH(host, bound_children, parents_of(parents_of(given.below)) * CHILDREN, given);
}

static void find(weir_host *host, const weir_query *query)
{
    arguments given = {*SETTINGS(host), *query, 0, 0};
    LAUNCH(host, name_leaves, query->count, given);
}

WEIR_PLUGIN(.name = "tree", .version = "1.0", .summary = "A tree of bounding boxes, for supports that vary widely",
            .citation = "Packed as by Roussopoulos and Leifker 1985, SIGMOD, 17",
            WEIR_SEARCH_HOOKS(.build = build, .find = find), .settings_size = sizeof(struct settings))
