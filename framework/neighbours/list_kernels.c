/* Kernels that turn a search's ranges into each group's neighbours: exact, ascending, and the same for any search. */
#include "device/module.h"
#include "neighbours/arguments.h"

#ifdef __CUDA_ARCH__
#define count_bits(bits) (uint32_t) __popc(bits)
#define lowest_bit(bits) (uint32_t)(__ffs(bits) - 1)
#else
#define count_bits(bits) (uint32_t) __builtin_popcount(bits)
#define lowest_bit(bits) (uint32_t) __builtin_ctz(bits)
#endif

/* From any index. nvcc would turn a memcpy into loads of single bytes. */
#if WEIR_LANES == 1
#define LOAD_LANES(result, values) ((result) = (__typeof__(result))*(values))
#else
#define LOAD_LANES(result, values) memcpy(&(result), values, sizeof(result))
#endif

WEIR_INLINE real load_from(const float *values)
{
    real result;
    LOAD_LANES(result, values);
    return result;
}

WEIR_INLINE uint32_t first_bits(uint32_t count)
{
    return count >= 32 ? ~0U : (1U << count) - 1;
}

/* Stores the lanes whose bits are set one after the other, and returns how many they are. */
WEIR_INLINE uint32_t store_chosen(uint32_t *to, whole values, uint32_t bits)
{
    uint32_t count = count_bits(bits);
#if WEIR_LANES == 16
    __asm__("vpcompressd %0, %0%{%1%}" : "+v"(values) : "Yk"((uint16_t)bits));
    __asm__ volatile("vmovdqu32 %1, (%0)%{%2%}"
                     :
                     : "r"(to), "v"(values), "Yk"((uint16_t)((1U << count) - 1))
                     : "memory");
#else
    for (; bits; bits &= bits - 1)
        *to++ = (uint32_t)WEIR_LANE(values, lowest_bit(bits));
#endif
    return count;
}

WEIR_INLINE whole load_numbers(const uint32_t *values)
{
    whole result;
    LOAD_LANES(result, values);
    return result;
}

WEIR_INLINE whole lane_numbers(void)
{
    const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_numbers(numbers);
}

/* Counts the indexed boxes that overlap those of a group, and lists them if there is a place for it. */
WEIR_INLINE uint32_t find_near(const list_arguments *given, uint32_t group, uint32_t *near)
{
    const float *columns = given->columns;
    float rounding = given->rounding;
    uint64_t stride = given->stride;
    const uint32_t *blocks = (const uint32_t *)columns + 6 * stride;
    uint32_t count = 0;
    for (uint32_t number = given->box_starts[group]; number < given->box_starts[group + 1]; number++) {
        weir_box box = given->query.boxes[number];
        uint32_t found = given->query.found[number];
        if (found > given->query.capacity) {
            weir_lower(given->most_ranges, ~(uint64_t)found);
            continue;
        }
        const weir_range *range = given->query.ranges + (size_t)number * given->query.capacity;
        for (; found--; range++)
            for (uint32_t first = range->first; first < range->end; first += WEIR_LANES) {
                real squared = zero;
#pragma GCC unroll 3
                for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
                    real gap = max(load_from(columns + axis * stride + first) - box.high[axis],
                                   box.low[axis] - load_from(columns + (3 + axis) * stride + first));
                    squared += square(max(gap + rounding, zero));
                }
                uint32_t bits = lane_bits(squared < rounding * rounding) & first_bits(range->end - first);
                count += near ? store_chosen(near + count, load_numbers(blocks + first), bits) : count_bits(bits);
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
    uint32_t first = given->near_starts[item], end = given->near_starts[item + 1];
    if (first != end)
        find_near(given, item, given->blocks + first);
    for (; first < end; first += WEIR_LANES)
        store_chosen(given->groups + first, to_whole(zero) + (int32_t)item,
                     first_bits(end - first) & first_bits(WEIR_LANES));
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

/* The same for a full group at constant support, in little over half the operations: with both points taken from the
 * group's first, |a - b|^2 = |b|^2 - 2 a . b + |a|^2. The last factor makes up for the rounding of far-flung points. */
WEIR_INLINE uint32_t in_reach_of_lanes(const list_arguments *given, uint32_t first, uint32_t own)
{
    weir_place place = weir_at(given->own.position, given->own.stride, own, 0, NULL);
    vector origin = weir_load_vector(weir_at(place.data, place.stride, own, 1, NULL));
    vector a =
        subtract(weir_load_vector(weir_at(given->others.position, given->others.stride, first, 0, NULL)), origin);
    vector b = subtract(weir_load_vector(place), origin);
    real terms[4] = {dot(b, b), -2.0f * b.x, -2.0f * b.y, -2.0f * b.z}, least[2] = {splat(INFINITY), splat(INFINITY)};
#if WEIR_LANES > 1
    __asm__("" : "+m"(terms)); /* loads broadcast for free, and shuffles do not */
#endif
#pragma GCC unroll 16
    for (int lane = 0; lane < WEIR_LANES; lane++) {
        real sum = WEIR_LANE(terms[0], lane) + WEIR_LANE(terms[1], lane) * a.x + WEIR_LANE(terms[2], lane) * a.y;
        least[lane & 1] = min(WEIR_DIMENSION == 3 ? sum + WEIR_LANE(terms[3], lane) * a.z : sum, least[lane & 1]);
    }
    return lane_bits(min(least[0], least[1]) + (1 - 2e-6f) * dot(a, a) < given->reach * given->reach);
}

WEIR_KERNEL(test_near, list_arguments)
{
    uint32_t size = 1U << given->shift, own = given->groups[item] * size, first = given->blocks[item] * size,
             members = 0;
    uint32_t end = own + size < given->own.count ? own + size : given->own.count;
    bool adaptive = given->own.support || given->others.support;
    if (WEIR_LANES > 1 && size == WEIR_LANES && end == own + size && !adaptive)
        members = in_reach_of_lanes(given, first, own);
    else
        for (uint32_t lane = 0; lane < size; lane += WEIR_LANES)
            members |= (adaptive ? in_reach(given, first + lane, own, end, true)
                                 : in_reach(given, first + lane, own, end, false))
                       << lane;
    given->members[item] = members & first_bits(given->others.count - first);
}

/* Drops a group's empty blocks, and orders the rest by counting those under each, which takes no branch. A block that
 * is there twice fills one place, and leaves the next empty. */
WEIR_KERNEL(sort_near, list_arguments)
{
    uint32_t start = given->near_starts[item], count = given->near_starts[item + 1] - start, kept = 0, entries = 0;
    uint32_t *blocks = given->blocks + start, *members = given->members + start, *order = given->groups + start;
    for (uint32_t k = 0; k < count; k++) {
        uint32_t bits = members[k];
        blocks[kept] = blocks[k];
        members[kept] = bits;
        order[k] = ~0U;
        kept += bits != 0;
    }
    for (uint32_t k = 0; k < kept; k++) {
        uint32_t place = 0;
        for (uint32_t first = 0; first < kept; first += WEIR_LANES)
            place +=
                count_bits(lane_bits(load_numbers(blocks + first) < (int32_t)blocks[k]) & first_bits(kept - first));
        entries += order[place] == ~0U ? count_bits(members[k]) : 0;
        order[place] = start + k;
    }
    given->starts[item] = entries;
}

WEIR_KERNEL(expand_near, list_arguments)
{
    const uint32_t *order = given->groups + given->near_starts[item], *blocks = given->blocks,
                   *members = given->members;
    uint32_t *entry = given->entries + given->starts[item], *end = given->entries + given->starts[item + 1];
    for (uint32_t shift = given->shift; entry != end; order++) {
        if (*order == ~0U)
            continue;
        uint32_t first = blocks[*order] << shift, bits = members[*order];
        if (WEIR_LANES == 16 && shift == 4)
            entry += store_chosen(entry, lane_numbers() + (int32_t)first, bits);
        else
            for (; bits; bits &= bits - 1)
                *entry++ = first + lowest_bit(bits);
    }
}

WEIR_FIELD(vector, host_lookout_point, WEIR_SHARED); /* m: where a wall particle finds its neighbours */
WEIR_FIELD(vector, host_reference_lookout, WEIR_SHARED);

/* An item is 16 wall particles. */
WEIR_KERNEL(look_out, lookout_arguments)
{
    for (uint32_t index = 16 * item; index < 16 * (item + 1); index += WEIR_LANES) {
        vector at = weir_load_vector(weir_at(given->position, given->stride, index, 0, NULL));
        vector normal = weir_load_vector(weir_at(given->normal, given->stride, index, 0, NULL));
        weir_store_vector(given->point, given->stride, index,
                          add_scaled(at, normal, load_from(given->lookout + index)));
    }
}

HOST_MODULE("the host's list kernels", &count_near, &list_near, &test_near, &sort_near, &expand_near, &look_out)
