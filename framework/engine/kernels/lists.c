/* Kernels that turn a search's ranges into each group's neighbours: exact, ascending, and the same for any search. */
#include "engine/kernels/kernels.h"

#include <weir/plugin.h>

#ifdef __CUDA_ARCH__
#define count_bits(bits) (uint32_t) __popc(bits)
#define lowest_bit(bits) (uint32_t)(__ffs(bits) - 1)
#else
#define count_bits(bits) (uint32_t) __builtin_popcount(bits)
#define lowest_bit(bits) (uint32_t) __builtin_ctz(bits)
#endif

WEIR_INLINE real load_from(const float *values)
{
    real result;
    memcpy(&result, values, sizeof result);
    return result;
}

WEIR_INLINE uint32_t first_bits(uint32_t count)
{
    return count >= 32 ? ~0U : (1U << count) - 1;
}

/* Counts the indexed boxes that overlap those of a group, and lists them if there is a place for it. */
WEIR_INLINE uint32_t find_near(const list_arguments *given, uint32_t group, near_block *near)
{
    const uint32_t *blocks = (const uint32_t *)given->columns + 6 * given->stride;
    uint32_t count = 0;
    for (uint32_t number = given->box_starts[group]; number < given->box_starts[group + 1]; number++) {
        weir_box box = given->query.boxes[number];
        uint32_t found = given->query.found[number];
        if (found > given->query.capacity) {
            weir_lower(&given->counts->ranges, ~(uint64_t)found);
            continue;
        }
        const weir_range *range = given->query.ranges + (size_t)number * given->query.capacity;
        for (; found--; range++)
            for (uint32_t first = range->first; first < range->end; first += WEIR_LANES) {
                real gap = splat(-WEIR_FAR);
#pragma GCC unroll 3
                for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
                    gap = max(gap, load_from(given->columns + axis * given->stride + first) - box.high[axis]);
                    gap = max(gap, box.low[axis] - load_from(given->columns + (3 + axis) * given->stride + first));
                }
                uint32_t bits = lane_bits(gap <= 0.0f) & first_bits(range->end - first);
                if (!near)
                    count += count_bits(bits);
                for (; near && bits; bits &= bits - 1, count++)
                    near[count].group = group, near[count].block = blocks[first + lowest_bit(bits)];
            }
    }
    return count;
}

WEIR_KERNEL(count_near, list_arguments)
{
    given->near_starts[item] = find_near(given, item, NULL);
}

WEIR_KERNEL(list_near, list_arguments)
{
    if (given->near_starts[item] != given->near_starts[item + 1])
        find_near(given, item, given->near + given->near_starts[item]);
}

/* Which of WEIR_LANES points, from `first` on, are in reach of any point from `own` up to `end`. */
WEIR_INLINE uint32_t in_reach(const list_arguments *given, uint32_t first, uint32_t own, uint32_t end, bool adaptive)
{
    const float *others = given->others.position + first;
    uint64_t stride = given->others.stride;
    vector at = make_vector(load_from(others), load_from(others + stride),
                            WEIR_DIMENSION == 3 ? load_from(others + 2 * stride) : zero);
    real reach = splat(given->reach), least = splat(INFINITY);
    if (adaptive && given->others.support)
        reach += given->other_part * load_from(given->others.support + first);
    for (; own < end; own++) {
        vector r = subtract(at, weir_load_vector(weir_at(given->own.position, given->own.stride, own, 1, NULL)));
        real squared = dot(r, r);
        if (adaptive)
            squared -= square(reach + (given->own.support ? given->own_part * given->own.support[own] : 0.0f));
        least = min(squared, least);
    }
    return lane_bits(least < (adaptive ? zero : reach * reach));
}

WEIR_KERNEL(test_near, list_arguments)
{
    near_block *near = &given->near[item];
    uint32_t size = 1U << given->shift, own = near->group * size, first = near->block * size, members = 0;
    uint32_t end = own + size < given->own.count ? own + size : given->own.count;
    for (uint32_t lane = 0; lane < size; lane += WEIR_LANES)
        members |= (given->own.support || given->others.support ? in_reach(given, first + lane, own, end, true)
                                                                : in_reach(given, first + lane, own, end, false))
                   << lane;
    near->members = members & first_bits(given->others.count - first);
}

/* Sorts a group's blocks by insertion, since they come nearly in order, and drops the empty and the repeated. */
WEIR_KERNEL(sort_near, list_arguments)
{
    near_block *near = given->near + given->near_starts[item];
    uint32_t count = given->near_starts[item + 1] - given->near_starts[item], kept = 0, entries = 0;
    for (uint32_t k = 0; k < count; k++) {
        near[kept] = near[k];
        kept += near[k].members != 0;
    }
    for (uint32_t k = 1; k < kept; k++) {
        near_block moving = near[k];
        uint32_t place = k;
        for (; place && near[place - 1].block > moving.block; place--)
            near[place] = near[place - 1];
        near[place] = moving;
    }
    for (uint32_t k = 0; k < kept; k++) {
        if (k && near[k].block == near[k - 1].block)
            near[k].members = 0;
        entries += count_bits(near[k].members);
    }
    given->starts[item] = entries;
}

WEIR_KERNEL(expand_near, list_arguments)
{
    uint32_t *entry = given->entries + given->starts[item], *end = given->entries + given->starts[item + 1];
    for (const near_block *near = given->near + given->near_starts[item]; entry != end; near++) {
        uint32_t first = near->block << given->shift;
#if WEIR_LANES == 16
        /* One instruction packs the members. Its spare lanes are overwritten, unless they would pass the list's end. */
        if (end - entry >= WEIR_LANES) {
            whole packed = (whole){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int32_t)first;
            __asm__("vpcompressd %0, %0%{%1%}" : "+v"(packed) : "Yk"((uint16_t)near->members));
            memcpy(entry, &packed, sizeof packed);
            entry += count_bits(near->members);
            continue;
        }
#endif
        for (uint32_t bits = near->members; bits; bits &= bits - 1)
            *entry++ = first + lowest_bit(bits);
    }
}

KERNEL_MODULE("the host's list kernels", LIST_KERNELS)
