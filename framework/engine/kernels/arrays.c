/* Kernels that move, sort and group plain arrays. */
#define WEIR_ONE_LANE
#include "engine/kernels/kernels.h"

#include <weir/plugin.h>

WEIR_KERNEL(gather, copy_arguments)
{
    uint32_t source = ((const uint32_t *)given->index)[item];
    for (uint32_t column = 0; column < given->columns; column++)
        ((float *)given->to)[column * given->to_stride + item] =
            ((const float *)given->from)[column * given->from_stride + source];
}

WEIR_KERNEL(scatter, copy_arguments)
{
    uint32_t target = ((const uint32_t *)given->index)[item];
    for (uint32_t column = 0; column < given->columns; column++)
        ((float *)given->to)[column * given->to_stride + target] =
            ((const float *)given->from)[column * given->from_stride + item];
}

WEIR_KERNEL(count_up, copy_arguments)
{
    ((uint32_t *)given->to)[item] = item;
}

/* Columns along x, walked back and forth, so that any run of particles is compact. Lost particles go last. */
WEIR_KERNEL(find_keys, key_arguments)
{
    uint32_t key = 0;
#pragma GCC unroll 3
    for (int axis = WEIR_DIMENSION - 1; axis >= 0; axis--) {
        float along = clamp(given->position[axis * given->stride + item] * given->per_cell[axis], -1e9f, 1e9f);
        uint32_t cell = (uint32_t)(int64_t)((double)along - given->first[axis]), cells = given->cells[axis];
        if (cell >= cells)
            cell %= cells;
        key = key * cells + cell + (key & 1) * (cells - 1 - 2 * cell);
    }
    given->keys[item] = given->fate[item] & FATE_LOST ? given->cells[0] * given->cells[1] * given->cells[2] : key;
    given->order[item] = item;
}

/* ---- Halos ---- */

WEIR_KERNEL(mark_halo, halo_arguments)
{
    bool inside = true;
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        float along = given->values[axis * given->stride + item];
        inside &= along >= given->low[axis] && along <= given->high[axis];
    }
    given->marks[item] = inside;
}

WEIR_KERNEL(collect_halo, halo_arguments)
{
    halo_entry entry = {item, {given->shift[0], given->shift[1], given->shift[2]}};
    if (given->marks[item + 1] != given->marks[item])
        given->entries[given->marks[item]] = entry;
}

WEIR_KERNEL(pack, halo_arguments)
{
    const halo_entry *entry = &given->entries[item];
    for (uint32_t column = 0; column < given->columns; column++) {
        float value = given->values[column * given->stride + entry->index];
        if (given->shifted) /* other fields may be integers, which a sum would spoil */
            value += entry->shift[column];
        given->message[(size_t)item * given->width + column] = value;
    }
}

WEIR_KERNEL(unpack, halo_arguments)
{
    for (uint32_t column = 0; column < given->columns; column++)
        given->values[column * given->stride + item] = given->message[(size_t)item * given->width + column];
}

/* ---- Boxes ---- */

WEIR_INLINE uint32_t block_end(const box_arguments *given, uint32_t block)
{
    uint32_t end = (block + 1) << given->shift;
    return end < given->points.count ? end : given->points.count;
}

/* The box of the points from `first` on, up to one that would make it too long, as in spray. */
WEIR_INLINE weir_box next_box(const box_arguments *given, uint32_t first, uint32_t end)
{
    weir_place place = weir_at(given->points.position, given->points.stride, first, 1, NULL);
    vector low = weir_load_vector(place), high = low;
    while (++place.index != end) {
        vector at = weir_load_vector(place);
        vector lower = make_vector(min(at.x, low.x), min(at.y, low.y), min(at.z, low.z));
        vector higher = make_vector(max(at.x, high.x), max(at.y, high.y), max(at.z, high.z));
        vector extent = subtract(higher, lower);
        if (max(max(extent.x, extent.y), extent.z) > given->longest)
            break;
        low = lower, high = higher;
    }
    weir_box box = {{low.x, low.y, low.z}, {high.x, high.y, high.z}, first, (uint32_t)place.index - first};
    return box;
}

WEIR_KERNEL(count_boxes, box_arguments)
{
    uint32_t count = 0, end = block_end(given, item);
    for (uint32_t first = item << given->shift; first < end; count++)
        first += next_box(given, first, end).count;
    given->starts[item] = count;
}

WEIR_KERNEL(make_boxes, box_arguments)
{
    uint32_t first = item << given->shift, end = block_end(given, item);
    for (uint32_t number = given->starts[item]; first < end; number++) {
        weir_box box = next_box(given, first, end);
        float support = 0;
        for (uint32_t k = 0; given->points.support && k < box.count; k++)
            support = max(support, given->points.support[first + k]);
        for (int axis = 0; axis < 3; axis++) {
            if (axis < WEIR_DIMENSION) {
                /* The last term outweighs the rounding of a corner that is far from the origin. */
                float margin = given->margin + 0.5f * support + 3e-7f * absolute(box.low[axis]);
                box.low[axis] -= margin;
                box.high[axis] += margin;
            }
            given->columns[axis * given->stride + number] = 0.5f * (box.low[axis] + box.high[axis]);
            given->columns[(3 + axis) * given->stride + number] = box.high[axis] - box.low[axis];
        }
        given->boxes[number] = box;
        first += box.count;
    }
}

WEIR_KERNEL(line_up_boxes, box_arguments)
{
    const weir_box *box = &given->boxes[given->order[item]];
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        given->columns[axis * given->stride + item] = box->low[axis];
        given->columns[(3 + axis) * given->stride + item] = box->high[axis];
    }
    ((uint32_t *)given->columns)[6 * given->stride + item] = box->first >> given->shift;
}

/* ---- Wall particles ---- */

WEIR_KERNEL(size_blocks, box_arguments)
{
    given->sizes[item] = given->sizes[item] ? block_end(given, item) - (item << given->shift) : 0;
}

WEIR_KERNEL(expand_blocks, box_arguments)
{
    for (uint32_t first = given->sizes[item], k = 0; first + k < given->sizes[item + 1]; k++)
        given->expanded[first + k] = (item << given->shift) + k;
}

WEIR_KERNEL(expand_parents, box_arguments)
{
    for (uint32_t first = given->sizes[item], k = 0; first + k < given->sizes[item + 1]; k++) {
        given->expanded[first + k] = item;
        given->siblings[first + k] = k;
    }
}

KERNEL_MODULE("the host's array kernels", ARRAY_KERNELS)
