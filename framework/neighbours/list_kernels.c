/* Kernels that turn a search's ranges into each group's neighbours: exact, ascending, and the same for any search. */
#include "neighbours/arguments.h"
#include "particles/host_fields.h"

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
    return (uint32_t)(1ULL << (count < 32 ? count : 32)) - 1;
}

WEIR_INLINE whole load_numbers(const uint32_t *values)
{
    whole result;
    LOAD_LANES(result, values);
    return result;
}

/* A comparison of vectors gives -1 where it holds. */
WEIR_INLINE whole one_where(mask where)
{
    return WEIR_LANES > 1 ? -where : where;
}

WEIR_INLINE whole lane_numbers(void)
{
    const uint32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return load_numbers(numbers);
}

/* Stores the lanes whose bits are set one after the other, and returns how many they are. It may write over all
 * WEIR_LANES places. */
WEIR_INLINE uint32_t store_chosen(uint32_t *to, whole values, uint32_t bits)
{
#if WEIR_LANES == 16
    __asm__("vpcompressd %0, %0%{%1%}" : "+v"(values) : "Yk"((uint16_t)bits));
    memcpy(to, &values, sizeof values);
#elif WEIR_LANES == 8 && defined(__x86_64__)
    /* For each pattern of bits, the numbers of those that are set, in a byte each. */
#define BYTE(bits, k) ((uint64_t)((bits) >> (k)&1) * (k) << 8 * __builtin_popcount((bits) % (1 << (k))))
#define ONE(bits)                                                                                                      \
    BYTE(bits, 1) | BYTE(bits, 2) | BYTE(bits, 3) | BYTE(bits, 4) | BYTE(bits, 5) | BYTE(bits, 6) | BYTE(bits, 7)
#define FOUR(bits) ONE(bits), ONE((bits) + 1), ONE((bits) + 2), ONE((bits) + 3)
#define SIXTEEN(bits) FOUR(bits), FOUR((bits) + 4), FOUR((bits) + 8), FOUR((bits) + 12)
#define QUARTER(bits) SIXTEEN(bits), SIXTEEN((bits) + 16), SIXTEEN((bits) + 32), SIXTEEN((bits) + 48)
    static const uint64_t chosen[256] = {QUARTER(0), QUARTER(64), QUARTER(128), QUARTER(192)};
    whole packed;
    __asm__("vpmovzxbd %2, %0; vpermd %1, %0, %0" : "=&x"(packed) : "x"(values), "m"(chosen[bits]));
    memcpy(to, &packed, sizeof packed);
#else
    for (int lane = 0; lane < WEIR_LANES; to += bits >> lane++ & 1)
        *to = (uint32_t)WEIR_LANE(values, lane);
#endif
    return count_bits(bits);
}

/* ---- Boxes near boxes ---- */

/* The ranges that the search has named for a box of the query. If they did not fit there are none, and the host hears.
 */
WEIR_INLINE uint32_t ranges_of(const list_arguments *given, uint32_t number, const weir_range **ranges)
{
    uint32_t found = given->query.found[number];
    *ranges = given->query.ranges + (size_t)number * given->query.capacity;
    if (found <= given->query.capacity)
        return found;
    weir_lower(&given->counters->ranges, ~(uint64_t)found);
    return 0;
}

/* A box, less the rounding of its corners. */
typedef struct box_core {
    float low[3], high[3], rounding;
} box_core;

WEIR_INLINE box_core core_of(const weir_box *box, float rounding)
{
    box_core core = {{box->low[0] + rounding, box->low[1] + rounding, box->low[2] + rounding},
                     {box->high[0] - rounding, box->high[1] - rounding, box->high[2] - rounding},
                     rounding};
    return core;
}

/* Which of the indexed boxes from `first` on, up to `end`, overlap it. */
WEIR_INLINE uint32_t overlapping(box_core core, const float *columns, uint64_t stride, uint32_t first, uint32_t end)
{
    real squared = zero;
    columns += first;
#pragma GCC unroll 3
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        real gap = max(load_from(columns + axis * stride) - core.high[axis],
                       core.low[axis] - load_from(columns + (3 + axis) * stride));
        squared += square(max(gap, zero));
    }
    return lane_bits(squared < core.rounding * core.rounding) & first_bits(end - first);
}

WEIR_KERNEL(find_any_near, list_arguments)
{
    uint32_t bits = 0;
    for (uint32_t number = given->box_starts[item]; !bits && number < given->box_starts[item + 1]; number++) {
        box_core core = core_of(&given->query.boxes[number], given->rounding);
        const weir_range *range;
        for (uint32_t found = ranges_of(given, number, &range); found && !bits; found--, range++)
            for (uint32_t first = range->first; first < range->end; first += WEIR_LANES)
                bits |= overlapping(core, given->columns, given->stride, first, range->end);
    }
    given->sizes[item] = bits != 0;
}

/* Lists the blocks whose boxes overlap those of a group, some more than once. Returns how many, or 0 without room. */
WEIR_INLINE uint32_t find_near(const list_arguments *given, uint32_t item, uint32_t *near)
{
    const float *columns = given->columns;
    uint64_t stride = given->stride;
    const uint32_t *blocks = (const uint32_t *)columns + 6 * stride, *starts = given->box_starts + given->first_group;
    uint32_t count = 0, boxes = starts[item + 1] - starts[item], room = boxes * given->slots - 2 * WEIR_LANES;
    for (uint32_t number = starts[item] - given->first_box, end = number + boxes; number < end; number++) {
        box_core core = core_of(&given->query.boxes[number], given->rounding);
        const weir_range *range;
        for (uint32_t found = ranges_of(given, number, &range); found; found--, range++)
            for (uint32_t first = range->first, last = range->end; first < last; first += WEIR_LANES)
                count += store_chosen(near + (count < room ? count : room), load_numbers(blocks + first),
                                      overlapping(core, columns, stride, first, last));
    }
    if (count <= room)
        return count;
    weir_lower(&given->counters->slots, ~(uint64_t)((count + 2 * WEIR_LANES) / boxes + 1));
    return 0;
}

/* Orders the blocks by counting those under each, which takes no branch. A block that is there twice fills one place,
 * and leaves the next empty. Returns how many are left. */
WEIR_INLINE uint32_t sort_blocks(const uint32_t *from, uint32_t *to, uint32_t count)
{
    for (uint32_t first = 0; first < count; first += WEIR_LANES)
        store_chosen(to + first, to_whole(zero) - 1, first_bits(WEIR_LANES));
    for (uint32_t first = 0; first < count; first += 2 * WEIR_LANES) {
        whole blocks[2] = {load_numbers(from + first), load_numbers(from + first + WEIR_LANES)};
        whole under[2] = {to_whole(zero), to_whole(zero)};
        for (uint32_t k = 0; k < count; k++) {
            under[0] += one_where(blocks[0] > (int32_t)from[k]);
            under[1] += one_where(blocks[1] > (int32_t)from[k]);
        }
        for (uint32_t k = 0; k < 2 * WEIR_LANES && first + k < count; k++)
            to[WEIR_LANE(under[k / WEIR_LANES], k % WEIR_LANES)] = from[first + k];
    }
    uint32_t kept = 0;
    for (uint32_t first = 0; first < count; first += WEIR_LANES) {
        whole blocks = load_numbers(to + first);
        kept += store_chosen(to + kept, blocks, lane_bits(blocks >= 0) & first_bits(count - first));
    }
    return kept;
}

WEIR_KERNEL(list_near, list_arguments)
{
    uint32_t *unsorted = given->members + first_slot(given, item);
    given->kept[item] =
        sort_blocks(unsorted, given->blocks + first_slot(given, item), find_near(given, item, unsorted));
}

/* ---- Points near points ---- */

/* A few of a group's points. A GPU's thread keeps them in registers while it goes through the blocks. */
enum { TILE = 8 };
typedef struct point_tile {
    vector at[TILE];
    float reach[TILE]; /* m: each one's part */
} point_tile;

/* Which of WEIR_LANES points, from `first` on, are in reach of any in the tile. */
WEIR_INLINE uint32_t in_reach(const list_arguments *given, const point_tile *tile, uint32_t first)
{
    const float *others = given->others.position + first;
    uint64_t stride = given->others.stride;
    vector at = make_vector(load_from(others), load_from(others + stride),
                            WEIR_DIMENSION == 3 ? load_from(others + 2 * stride) : zero);
    real reach = splat(-given->others_waived[first >> given->shift]), least = splat(INFINITY);
    if (given->others.support)
        reach += given->other_part * load_from(given->others.support + first);
#pragma GCC unroll 8
    for (int k = 0; k < TILE; k++) {
        vector r = subtract(at, tile->at[k]);
        least = min(dot(r, r) - square(reach + tile->reach[k]), least);
    }
    return lane_bits(least < zero);
}

/* Marks the points of the blocks that are in reach of any from `own` up to `end`. */
WEIR_INLINE void test_points(const list_arguments *given, uint32_t own, uint32_t end, const uint32_t *blocks,
                             uint32_t *members, uint32_t count)
{
    uint32_t size = 1U << given->shift;
    float reach = given->reach - given->own_waived[own >> given->shift];
    for (uint32_t start = own; start < end; start += TILE) {
        point_tile tile;
#pragma GCC unroll 8
        for (uint32_t k = 0; k < TILE; k++) {
            uint32_t index = start + k < end ? start + k : start;
            tile.at[k] = position_in(&given->own, index);
            tile.reach[k] = reach + (given->own.support ? given->own_part * given->own.support[index] : 0.0f);
        }
        for (uint32_t k = 0; k < count; k++) {
            uint32_t bits = start == own ? 0 : members[k];
            for (uint32_t lane = 0; lane < size; lane += WEIR_LANES)
                bits |= in_reach(given, &tile, blocks[k] * size + lane) << lane;
            members[k] = bits;
        }
    }
}

/* The same for a group that fills a vector, at constant support, in little over half the operations: with both points
 * taken from the group's first, |a - b|^2 = |b|^2 - 2 a . b + |a|^2. The last factor makes up for the rounding of
 * far-flung points. Two blocks share each load of the group's terms. */
WEIR_INLINE void test_lanes(const list_arguments *given, uint32_t own, const uint32_t *blocks, uint32_t *members,
                            uint32_t count)
{
    weir_place place = weir_at(given->own.position, given->own.stride, own, 0, NULL);
    vector origin = weir_load_vector(weir_at(place.data, place.stride, own, 1, NULL));
    vector b = subtract(weir_load_vector(place), origin);
    real terms[4] = {dot(b, b), -2.0f * b.x, -2.0f * b.y, -2.0f * b.z};
    const float *others = given->others.position, *waived = given->others_waived;
    float reach = given->reach - given->own_waived[own / WEIR_LANES];
    uint64_t stride = given->others.stride;
    for (uint32_t k = 0; k < count; k += 2) {
        vector a[2];
        real least[2];
        uint32_t first[2];
#pragma GCC unroll 2
        for (uint32_t twin = 0; twin < 2; twin++) {
            first[twin] = blocks[k + twin < count ? k + twin : k] * WEIR_LANES;
            a[twin] = subtract(weir_load_vector(weir_at(others, stride, first[twin], 0, NULL)), origin);
        }
#if WEIR_LANES > 1
        __asm__("" : "+m"(terms)); /* loads broadcast for free, and shuffles do not */
#endif
#pragma GCC unroll 32
        for (int turn = 0; turn < 2 * WEIR_LANES; turn++) {
            int lane = turn / 2, twin = turn % 2;
            real sum = WEIR_LANE(terms[0], lane) + WEIR_LANE(terms[1], lane) * a[twin].x +
                       WEIR_LANE(terms[2], lane) * a[twin].y;
            if (WEIR_DIMENSION == 3)
                sum += WEIR_LANE(terms[3], lane) * a[twin].z;
            least[twin] = lane ? min(sum, least[twin]) : sum;
        }
#pragma GCC unroll 2
        for (uint32_t twin = 0; twin < 2; twin++)
            members[k + twin] = lane_bits(least[twin] + (1 - 2e-6f) * dot(a[twin], a[twin]) <
                                          square(splat(reach - waived[first[twin] / WEIR_LANES])));
    }
}

WEIR_KERNEL(test_near, list_arguments)
{
    uint32_t size = 1U << given->shift, own = (given->first_group + item) * size, count = given->kept[item];
    uint32_t end = own + size < given->own.count ? own + size : given->own.count, entries = 0;
    const uint32_t *blocks = given->blocks + first_slot(given, item);
    uint32_t *members = given->members + first_slot(given, item);
    if (count) {
        if (WEIR_LANES > 1 && size == WEIR_LANES && end == own + size && !given->own.support && !given->others.support)
            test_lanes(given, own, blocks, members, count);
        else
            test_points(given, own, end, blocks, members, count);
        members[count - 1] &= first_bits(given->others.count - blocks[count - 1] * size); /* the last may not be full */
    }
    for (uint32_t k = 0; k < count; k++)
        entries += count_bits(members[k]);
    given->sizes[item] = entries;
}

WEIR_KERNEL(expand_near, list_arguments)
{
    const uint32_t *blocks = given->blocks + first_slot(given, item),
                   *members = given->members + first_slot(given, item);
    uint32_t *entry = given->entries + given->first_entry + given->sizes[item], shift = given->shift;
    uint32_t *end = given->entries + given->first_entry + given->sizes[item + 1];
    given->starts[given->first_group + item + 1] = (uint32_t)(end - given->entries);
    /* What a whole vector writes past a block's members is written over by the next, but for the last few. */
    for (; WEIR_LANES > 1 && 1U << shift == WEIR_LANES && end - entry >= WEIR_LANES; blocks++)
        entry += store_chosen(entry, lane_numbers() + (int32_t)(*blocks << shift), *members++);
    for (; entry != end; blocks++)
        for (uint32_t bits = *members++; bits; bits &= bits - 1)
            *entry++ = (*blocks << shift) + lowest_bit(bits);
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

WEIR_PASS(waive_skin, WEIR_FLUID, READS(velocity), WRITES(host_waived))
{
    GIVEN(waiver_arguments);
    put(host_waived, 0.5f * scene->skin * max(1.0f - given->least - given->per_speed * length(own(velocity)), zero));
}

HOST_MODULE("the host's list kernels", &waive_skin, &find_any_near, &list_near, &test_near, &expand_near, &look_out)
