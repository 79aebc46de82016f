/* Keeps `fate` as the effects have left `standing`, and counts those that pass in and out. */
#include "particles/host_fields.h"
#include "simulation/arguments.h"

#include <weir/population.h>

WEIR_PASS(note_passages, WEIR_FLUID, READS(standing, fate), WRITES(fate))
{
    GIVEN(passage_arguments);
    mask removed = (given->marks ? weir_load_real(WEIR_OWN_PLACE(given->marks)) : zero) != 0.0f;
    real noted = select(own(standing) != WEIR_INSIDE, (float)FATE_OUTSIDE, zero) +
                 select(own(standing) == WEIR_HELD, (float)FATE_HELD, zero);
    whole was = own(fate), crossed = was & (int32_t)FATE_CROSSED;
    whole now = crossed | to_whole(select(removed, (float)(FATE_OUTSIDE | FATE_LOST), noted));
    uint32_t changed = lane_bits((now != was) & ((was & (int32_t)FATE_LOST) == 0));
    if (!changed)
        return;
    for (uint32_t lane = 0; changed >> lane && weir_here.index + lane < weir_here.launch->count; lane++) {
        int32_t before = WEIR_LANE(was, lane), after = WEIR_LANE(now, lane);
        if (!(changed >> lane & 1))
            continue;
        if ((before ^ after) & FATE_OUTSIDE)
            count_one(after & FATE_OUTSIDE ? &given->counters->left : &given->counters->entered);
        if (after & FATE_LOST)
            count_one(&given->counters->dropped);
        WEIR_LANE(was, lane) = after;
    }
    put(fate, was);
}

HOST_MODULE("the host's count of passages", &note_passages)
