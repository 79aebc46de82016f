/* Which rank answers for a particle. */
#ifndef WEIR_OWNERSHIP_H
#define WEIR_OWNERSHIP_H

#include "particles/fields.h"

typedef struct rank_box {
    float low[3], high[3];
} rank_box;

rank_box extent_of(runtime *run, point_cloud points); /* inside out if there are none */
/* The box round each rank's own fluid, at the places that a field gives. The caller frees them. */
rank_box *gather_extents(particle_data *particles, field *places);
bool *fluid_inside(particle_data *particles); /* for each; the caller frees them */
int nearest_rank(const runtime *run, const rank_box *extents, const float *at, size_t stride);
/* Whether each particle is this rank's, and not outside, for the caller to free. NULL if all are. */
bool *owned_particles(particle_data *particles, weir_set set);
weir_totals total_field(particle_data *particles, field *which, weir_set set); /* of its first column, over all ranks */
/* Shares the fluid out anew. Halos follow the particles wherever they are, so this is needed for speed alone. */
void balance_ranks(particle_data *particles);
/* Cuts all space into a box for each rank, with as many of the ranks' points in each. `points` are three columns in
 * host memory. The caller frees the boxes. */
rank_box *share_space(runtime *run, const float *points, size_t count);

#endif
