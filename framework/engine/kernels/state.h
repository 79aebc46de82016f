/* The fields that the engine keeps for itself, and how its passes report. */
#ifndef WEIR_KERNELS_STATE_H
#define WEIR_KERNELS_STATE_H

#include "engine/kernels/kernels.h"

#include <weir/plugin.h>

struct settings {
    pass_arguments given;
};
#define GIVEN (&settings->given)

WEIR_FIELD(vector, host_anchor, WEIR_SHARED); /* m: the position for which the lists were built */
WEIR_FIELD(real, host_anchor_support, WEIR_SHARED);
WEIR_FIELD(real, host_clearance, WEIR_STATE); /* m: no wall was nearer to the anchor */
WEIR_FIELD(whole, fate, WEIR_STATE);
WEIR_FIELD(whole, host_site, WEIR_SHARED); /* of a wall particle: its site, or its parent */

/* How much further a particle can go before it may meet a wall. */
#define free_path() (own(host_clearance) - length(subtract(own(position), own(host_anchor))) - GIVEN->travel)

WEIR_FUNCTION void count_one(uint64_t *count)
{
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)count, ~0ULL);
#elif !defined(__CUDACC__)
    __atomic_fetch_sub(count, 1, __ATOMIC_RELAXED);
#endif
}

/* Enters values that are not negative for a record. Few come near it, and those alone cost an atomic operation. */
WEIR_INLINE void enter_record(uint64_t *record, real value, weir_context here)
{
    uint32_t bits = (uint32_t)(~*(volatile uint64_t *)record >> 32);
    float best;
    memcpy(&best, &bits, sizeof best);
    uint32_t lanes = lane_bits((value >= best) & (value > 0.0f));
    for (uint32_t lane = 0; lanes >> lane && here.index + lane < here.launch->count; lane++) {
        float mine = WEIR_LANE(value, lane);
        memcpy(&bits, &mine, sizeof bits);
        if (lanes >> lane & 1)
            weir_lower(record, ~((uint64_t)bits << 32 | ~(here.index + lane)));
    }
}

#endif
