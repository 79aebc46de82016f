/* Which rank answers for a particle. */
#ifndef WEIR_OWNERSHIP_H
#define WEIR_OWNERSHIP_H

#include "particles/fields.h"

typedef struct rank_box {
    float low[3], high[3];
} rank_box;

/* The box round each rank's own fluid, at the places that a field gives. The caller frees them. */
rank_box *gather_extents(particle_data *particles, field *places);
bool *fluid_inside(particle_data *particles); /* for each; the caller frees them */
int nearest_rank(const runtime *run, const rank_box *extents, const float *at, size_t stride);
/* A field's values at the particles that this rank owns, without those outside, `width` for each in turn. The caller
 * frees them. */
uint32_t *owned_rows(particle_data *particles, field *which, weir_set set, size_t width, uint32_t *count);
weir_totals total_field(particle_data *particles, field *which, weir_set set); /* of its first column, over all ranks */
/* Shares the fluid out anew. Halos follow the particles wherever they are, so this is needed for speed alone. */
void balance_ranks(particle_data *particles);

#endif
