/* Kernels that gather points in boxes, and keep the two sides of a thin wall apart. */
#define WEIR_ONE_LANE
#include "geometry/screens.h"
#include "neighbours/arguments.h"
#include "particles/host_fields.h"

WEIR_INLINE uint32_t block_end(const box_arguments *given, uint32_t block)
{
    uint32_t end = (block + 1) << given->shift;
    return end < given->points.count ? end : given->points.count;
}

WEIR_INLINE weir_box grown_to(weir_box box, vector at)
{
    weir_box grown = {{min(at.x, box.low[0]), min(at.y, box.low[1]), min(at.z, box.low[2])},
                      {max(at.x, box.high[0]), max(at.y, box.high[1]), max(at.z, box.high[2])},
                      box.first,
                      box.count + 1};
    return grown;
}

WEIR_INLINE bool too_long(const box_arguments *given, weir_box box)
{
    return max(max(box.high[0] - box.low[0], box.high[1] - box.low[1]), box.high[2] - box.low[2]) > given->longest;
}

/* The box of the points from `first` on, up to one that would make it too long, as in spray. Most take all. */
WEIR_INLINE weir_box next_box(const box_arguments *given, uint32_t first, uint32_t end)
{
    vector at = position_in(&given->points, first);
    weir_box box = {{at.x, at.y, at.z}, {at.x, at.y, at.z}, first, 1}, all = box;
    for (uint32_t index = first + 1; index < end; index++)
        all = grown_to(all, position_in(&given->points, index));
    if (!too_long(given, all))
        return all;
    for (uint32_t index = first + 1; index < end; index++) {
        weir_box grown = grown_to(box, position_in(&given->points, index));
        if (too_long(given, grown))
            break;
        box = grown;
    }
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
    float waived = given->waived ? given->waived[first] : 0;
    for (uint32_t index = first; given->waived && index < end; index++)
        waived = min(given->waived[index], waived);
    given->block_waived[item] = waived;
    for (uint32_t number = given->starts[item]; first < end; number++) {
        weir_box box = next_box(given, first, end);
        float support = 0;
        for (uint32_t k = 0; given->points.support && k < box.count; k++)
            support = max(support, given->points.support[first + k]);
        for (int axis = 0; axis < 3; axis++) {
            if (axis < WEIR_DIMENSION) {
                /* The last term outweighs the rounding of a corner that is far from the origin. */
                float margin = given->margin - waived + 0.5f * support + 3e-7f * absolute(box.low[axis]);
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

/* ---- Thin walls ---- */

WEIR_KERNEL(find_sides, side_arguments)
{
    given->sides[item] = water_side(&given->screens, as_point(position_in(&given->points, item)), given->reach);
}

WEIR_KERNEL(find_wall_sides, side_arguments)
{
    uint32_t source = given->sources[item];
    given->sides[item] = given->sites ? site_side(&given->screens, &given->sites[source]) : given->parents[source];
}

WEIR_INLINE uint32_t nearest_member(const list_arguments *given, uint32_t own, uint32_t end, uint32_t other)
{
    uint32_t nearest = own;
    float least = WALL_FAR;
    for (uint32_t member = own; member < end; member++) {
        vector gap = subtract(position_in(&given->own, member), position_in(&given->others, other));
        if (dot(gap, gap) < least)
            least = dot(gap, gap), nearest = member;
    }
    return nearest;
}

/* Drops the neighbours that are screened from the group's nearest member. So even a group that does straddle a screen
 * meets just one of a doubled site. */
WEIR_KERNEL(screen_near, list_arguments)
{
    uint32_t size = 1U << given->shift, own = (given->first_group + item) * size;
    uint32_t end = own + size < given->own.count ? own + size : given->own.count;
    const uint32_t *blocks = given->blocks + first_slot(given, item);
    uint32_t *members = given->members + first_slot(given, item);
    bool own_side = false;
    for (uint32_t member = own; member < end; member++)
        own_side |= given->own_sides[member].kind == SIDE_ONLY;
    for (uint32_t k = 0; k < given->kept[item]; k++)
        for (uint32_t lane = 0, other = blocks[k] * size; lane < size; lane++, other++) {
            if (!(members[k] >> lane & 1) || (given->other_sides[other].kind == SIDE_OPEN && !own_side))
                continue;
            if (screened(&given->own_sides[nearest_member(given, own, end, other)], &given->other_sides[other])) {
                members[k] &= ~(1U << lane);
                given->sizes[item]--;
            }
        }
}

HOST_MODULE("the host's box kernels", &count_boxes, &make_boxes, &line_up_boxes, &find_sides, &find_wall_sides,
            &screen_near)
