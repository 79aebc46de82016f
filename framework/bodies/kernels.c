/* Device code that picks out the water near free solids. */
#define WEIR_ONE_LANE
#include "bodies/arguments.h"
#include "particles/host_fields.h"

WEIR_KERNEL(mark_water_in_boxes, gathering_arguments)
{
    point at = as_point(position_in(&given->points, item));
    uint32_t inside = 0;
    for (const bounds *box = given->boxes; box < given->boxes + given->box_count; box++)
        inside |= at.x > box->low.x && at.x < box->high.x && at.y > box->low.y && at.y < box->high.y &&
                  at.z > box->low.z && at.z < box->high.z;
    given->starts[item] = inside;
}

WEIR_KERNEL(sample_marked_water, gathering_arguments)
{
    if (given->starts[item + 1] == given->starts[item])
        return;
    water_sample *sample = &given->samples[given->starts[item]];
    sample->at = as_point(position_in(&given->points, item));
    sample->velocity = as_point(weir_load_vector(weir_at(given->velocity, given->points.stride, item, 1, NULL)));
    sample->pressure = given->pressure[item];
    sample->paired = given->paired ? given->paired[item] : 1.0f;
}

HOST_MODULE("the host's kernels for free solids", &mark_water_in_boxes, &sample_marked_water)
