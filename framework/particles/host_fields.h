/* For device code: the fields that the host keeps for itself, and how its passes report. */
#ifndef WEIR_HOST_FIELDS_H
#define WEIR_HOST_FIELDS_H

#include "device/module.h"
#include "geometry/point.h"
#include "particles/arguments.h"

/* The reference position and support are those for which the neighbour lists were built. */
WEIR_FIELD(vector, host_reference, WEIR_SHARED);
WEIR_FIELD(real, host_reference_support, WEIR_SHARED);
WEIR_FIELD(real, host_waived, WEIR_STATE);    /* m of its half of the skin that a slow particle does without */
WEIR_FIELD(real, host_clearance, WEIR_STATE); /* m: no wall was nearer to the reference position */
WEIR_FIELD(whole, fate, WEIR_STATE);
WEIR_FIELD(whole, host_site, WEIR_SHARED); /* of a wall particle: its site, or its parent */

WEIR_FUNCTION void count_one(uint64_t *count)
{
#ifdef __CUDA_ARCH__
    atomicAdd((unsigned long long *)count, ~0ULL);
#elif !defined(__CUDACC__)
    __atomic_fetch_sub(count, 1, __ATOMIC_RELAXED);
#endif
}

/* For values that are not negative. Few come near the maximum, and those alone cost an atomic operation. */
WEIR_INLINE void raise_maximum(uint64_t *maximum, real value, weir_context here)
{
    uint32_t bits = (uint32_t)(~*(volatile uint64_t *)maximum >> 32);
    float best;
    memcpy(&best, &bits, sizeof best);
    uint32_t lanes = lane_bits((value >= best) & (value > 0.0f));
#ifdef __CUDA_ARCH__
    /* All the first warps see the same old maximum. Of a whole warp, only the first thread with its largest goes on. */
    if (__activemask() == ~0U) {
        float most = value;
        for (int apart = 16; apart; apart /= 2)
            most = fmaxf(most, __shfl_xor_sync(~0U, most, apart));
        uint32_t holders = __ballot_sync(~0U, value == most);
        lanes &= threadIdx.x % 32 == __ffs(holders) - 1;
    }
#endif
    for (uint32_t lane = 0; lanes >> lane && here.index + lane < here.launch->count; lane++) {
        float mine = WEIR_LANE(value, lane);
        memcpy(&bits, &mine, sizeof bits);
        if (lanes >> lane & 1)
            weir_lower(maximum, ~((uint64_t)bits << 32 | ~(here.index + lane)));
    }
}

WEIR_INLINE real wrapped_along(real along, float low, float period)
{
    return period > 0 ? along + select(along < low, period, zero) - select(along >= low + period, period, zero) : along;
}

WEIR_INLINE vector wrapped(vector at, const periodic_box *box)
{
    return make_vector(wrapped_along(at.x, box->low[0], box->period[0]),
                       wrapped_along(at.y, box->low[1], box->period[1]),
                       wrapped_along(at.z, box->low[2], box->period[2]));
}

WEIR_INLINE vector as_vector(point a)
{
    return make_vector(splat(a.x), splat(a.y), splat(a.z));
}

WEIR_INLINE point as_point(vector a)
{
    return point_of(first_lane(a.x), first_lane(a.y), first_lane(a.z));
}

WEIR_INLINE vector position_in(const point_cloud *points, uint32_t index)
{
    return weir_load_vector(weir_at(points->position, points->stride, index, 1, NULL));
}

#endif
