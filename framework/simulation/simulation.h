/* What the output side needs of a simulation, beyond the public API. */
#ifndef WEIR_SIMULATION_H
#define WEIR_SIMULATION_H

#include "base/ranks.h"
#include "geometry/geometry.h"

/* Its automatic values are resolved, the output intervals too. A resumed run may put the earlier intervals back. */
weir_case *simulation_case(weir_simulation *simulation);
const geometry *simulation_geometry(const weir_simulation *simulation); /* posed at the present time */
weir_log simulation_log(const weir_simulation *simulation);
const communicator *simulation_ranks(const weir_simulation *simulation);
/* As weir_read, but each rank gets the particles that it owns. */
bool simulation_read_own(weir_simulation *simulation, weir_set set, const char *name, weir_values *values,
                         weir_error *error);
void simulation_add_output_seconds(weir_simulation *simulation, double seconds);

/* A record is `columns` of `column_bytes` each. Of each column this rank has `bytes`, from `first` on. They follow each
 * other in `data`. */
typedef struct record_part {
    const void *data;
    size_t bytes, first, column_bytes, columns;
} record_part;

/* The state as named records of bytes. Saving changes nothing. Restoring it into a newly opened simulation of the same
 * case gives the same bytes from then on, and brings back the summary's counts and times. Every rank calls both, and
 * its `write` is told of every record. */
typedef void record_writer(void *user, const char *name, record_part part);
typedef const void *record_reader(void *user, const char *name, size_t *bytes); /* NULL if absent; 8-byte aligned */
bool simulation_save(weir_simulation *simulation, record_writer *write, void *user, weir_error *error);
bool simulation_restore(weir_simulation *simulation, record_reader *read, void *user, weir_error *error);

#endif
