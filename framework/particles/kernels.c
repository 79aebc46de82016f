/* Kernels that move, sort and send plain arrays. */
#define WEIR_ONE_LANE
#include "geometry/screens.h"
#include "particles/host_fields.h"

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

/* Columns along x, walked back and forth, so that any run of particles is compact. A group shares one list and must not
 * straddle a thin wall, so the two sides of those go to the two ends of the order. Lost particles go last. */
WEIR_KERNEL(find_keys, key_arguments)
{
    uint32_t key = 0, all_cells = given->cells[0] * given->cells[1] * given->cells[2];
#pragma GCC unroll 3
    for (int axis = WEIR_DIMENSION - 1; axis >= 0; axis--) {
        float along = given->points.position[axis * given->points.stride + item] * given->per_cell[axis];
        uint32_t cell = (uint32_t)(int64_t)((double)clamp(along, -1e9f, 1e9f) - given->first[axis]);
        uint32_t cells = given->cells[axis];
        if (cell >= cells)
            cell %= cells;
        key = key * cells + cell + (key & 1) * (cells - 1 - 2 * cell);
    }
    if (given->screens.body_count) {
        int side = water_side(&given->screens, as_point(position_in(&given->points, item)), given->screen_reach).side;
        key += all_cells * (uint32_t)(side + 1);
        all_cells *= 3;
    }
    given->keys[item] = given->fate[item] & FATE_LOST ? all_cells : key;
    given->order[item] = item;
}

WEIR_KERNEL(count_marks, marking_arguments)
{
    given->starts[item] = given->marks[item] != 0;
}

WEIR_KERNEL(collect_marked, marking_arguments)
{
    for (int axis = 0; given->marks[item] != 0 && axis < 3; axis++)
        given->places[3 * (size_t)given->starts[item] + axis] =
            axis < WEIR_DIMENSION ? given->points.position[axis * given->points.stride + item] : 0;
}

/* ---- Halos ---- */

WEIR_KERNEL(mark_halo, selection_arguments)
{
    bool inside = true;
    for (int axis = 0; axis < WEIR_DIMENSION; axis++) {
        float along = given->points.position[axis * given->points.stride + item];
        inside &= along >= given->low[axis] && along <= given->high[axis];
    }
    given->marks[item] = inside;
}

WEIR_KERNEL(collect_halo, selection_arguments)
{
    halo_entry entry = {item, {given->shift[0], given->shift[1], given->shift[2]}};
    if (given->marks[item + 1] != given->marks[item])
        given->entries[given->marks[item]] = entry;
}

WEIR_KERNEL(pack, message_arguments)
{
    const halo_entry *entry = &given->entries[item];
    for (uint32_t column = 0; column < given->columns; column++) {
        float value = given->values[column * given->stride + entry->index];
        if (given->shifted) /* other fields may be integers, which a sum would spoil */
            value += entry->shift[column];
        given->message[(size_t)item * given->width + column] = value;
    }
}

WEIR_KERNEL(unpack, message_arguments)
{
    for (uint32_t column = 0; column < given->columns; column++)
        given->values[column * given->stride + item] = given->message[(size_t)item * given->width + column];
}

HOST_MODULE("the host's array kernels", &gather, &scatter, &count_up, &find_keys, &count_marks, &collect_marked,
            &mark_halo, &collect_halo, &pack, &unpack)
