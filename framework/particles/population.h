/* Birth and removal of fluid particles, and the count of those that pass in and out. */
#ifndef WEIR_PARTICLES_POPULATION_H
#define WEIR_PARTICLES_POPULATION_H

#include "particles/monitor.h"

/* All ranks give the same places. The lists must be rebuilt before a pass needs them. */
void add_particles(particle_data *particles, const weir_position *places, size_t count);
/* The positions of the marked particles of all ranks, for the caller to free. */
weir_position *marked_positions(particle_data *particles, field *marks, size_t *count);
void count_passages(particle_data *particles, diagnostics found);

#endif
