/* The state as named records, for checkpoints. docs/output.md describes them. */
#ifndef WEIR_RECORDS_H
#define WEIR_RECORDS_H

#include "simulation/parts.h"

/* The record engine.state. A later release may add to its end. */
typedef struct saved_state {
    int64_t particles, present, steps, rebuilds, penetrated, corrected, removed, iterations, unconverged;
    int64_t step_iterations, sites;
    double time, dt, full_dt, top_speed, sound_speed, reference_time, window_start, particle_steps, drift, skin;
    double seconds[7];
} saved_state;

/* The record engine.population, of a case whose effects add and remove particles. */
typedef struct saved_population {
    int64_t entered, left, outside, next_id;
} saved_population;

/* The record engine.ranks has one for each rank. */
typedef struct saved_share {
    uint32_t count[2], halo, unused; /* `count` is by set */
} saved_share;

/* A field's record has `total` values in each column, of which this rank has `count` from `first` on. In its memory the
 * columns lie `stride` apart. */
typedef struct record_share {
    size_t first, count, total, stride;
} record_share;

static inline record_share share_of_sites(const site_homes *homes)
{
    return (record_share){homes->first, homes->count, homes->total, homes->count};
}

typedef struct record_name {
    char text[512];
} record_name;

record_name field_record(const char *place, const field *which);
record_name settings_record(const instance *plugin);
/* Copies the counts and times to a saved state, or back from it. */
void carry_state(weir_simulation *sim, saved_state *state, bool saving);

#endif
