/* What the host hands to kernels.c. */
#ifndef WEIR_BODIES_ARGUMENTS_H
#define WEIR_BODIES_ARGUMENTS_H

#include "particles/arguments.h"

typedef struct water_sample {
    point at, velocity;
    float pressure, paired;
} water_sample;

typedef struct gathering_arguments {
    point_cloud points;
    const bounds *boxes;
    uint32_t box_count;
    uint32_t *starts;                          /* 1 for a particle in a box; once scanned, its place in `samples` */
    const float *velocity, *pressure, *paired; /* the last may be NULL */
    water_sample *samples;
} gathering_arguments;

#endif
