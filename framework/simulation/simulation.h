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
static inline size_t values_bytes(const weir_values *values)
{
    return values->count * (size_t)values->components * (values->type == WEIR_FLOAT64 ? 8 : 4);
}

/* As weir_read, but each rank gets the particles that it owns, and `take` is handed them a stretch at a time. `whole`
 * is told how many they are, and gets no data. Every rank calls it, and all or none have a `take`. */
typedef void values_taker(void *user, const weir_values *stretch);
bool simulation_stream(weir_simulation *simulation, weir_set set, const char *name, values_taker *take, void *user,
                       weir_values *whole, weir_error *error);
/* The same in one piece, for the caller to free. */
bool simulation_read_own(weir_simulation *simulation, weir_set set, const char *name, weir_values *values,
                         weir_error *error);
void simulation_add_output_seconds(weir_simulation *simulation, double seconds);

/* Every rank is told of every record, and then puts its own stretches of that, with offsets that ascend. */
typedef struct record_writer {
    void (*begin)(void *user, const char *name, size_t bytes);
    void (*put)(void *user, size_t offset, const void *data, size_t bytes);
    void *user;
} record_writer;

typedef struct record_reader {
    const void *(*find)(void *user, const char *name, size_t *bytes); /* NULL if absent; 8-byte aligned */
    void (*set_aside)(const void *data,
                      size_t bytes); /* they stay valid, but need no memory until they are read again */
    void *user;
} record_reader;

/* The state as named records of bytes. Saving changes nothing. Restoring it into a newly opened simulation of the same
 * case gives the same bytes from then on, and brings back the summary's counts and times. Every rank calls both. */
bool simulation_save(weir_simulation *simulation, record_writer write, weir_error *error);
bool simulation_restore(weir_simulation *simulation, record_reader read, weir_error *error);

#endif
