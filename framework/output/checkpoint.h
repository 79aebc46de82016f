/* The checkpoint's container: named records of bytes, with a version and a checksum. docs/output.md gives the layout.
 */
#ifndef WEIR_CHECKPOINT_H
#define WEIR_CHECKPOINT_H

#include "base/ranks.h"
#include "output/folder.h"

/* All ranks write their own particles into one draft, which the first renames when it is whole. */
typedef struct checkpoint_writer {
    weir_simulation *simulation;
    const output_folder *folder;
    const char *name;
    char draft[PATH_MAX];
    int descriptor, failure;    /* the first errno */
    uint64_t bytes, record;     /* of the file so far; where the latest record's data start */
    uint64_t checksum, checked; /* this rank's part in the CRC of the file's first `checked` bytes */
} checkpoint_writer;

/* Every rank calls both, even after a failure. A draft's name starts with `stem`. Without `is_locked`, another may be
 * writing the same file. */
bool checkpoint_begin(checkpoint_writer *writer, const char *stem, bool is_locked, weir_error *error);
bool checkpoint_end(checkpoint_writer *writer, weir_error *error); /* adds the simulation's records */
/* Between those two, on the first rank alone. */
void checkpoint_put(checkpoint_writer *writer, const char *name, const void *data, size_t bytes);

typedef mapped_file checkpoint;

/* How a refusal of a checkpoint starts and ends: "cannot resume results/dam", and what to do about it. */
typedef struct refusal {
    const char *verb, *name, *advice;
} refusal;

/* Why these bytes are no checkpoint that this build can read, or NULL if they are one. The ranks, unless they are NULL,
 * all call it, and each adds up a part of the checksum. */
const char *checkpoint_fault(const checkpoint *saved, const communicator *ranks, weir_error *error);
/* Maps the folder's checkpoint, and refuses one with a fault. Unmap it even then. */
bool checkpoint_open(checkpoint *saved, const output_folder *folder, const communicator *ranks, weir_error *error);
const void *checkpoint_get(void *saved, const char *name, size_t *bytes); /* NULL if there is no such record */
bool checkpoint_restore(checkpoint *saved, weir_simulation *simulation, weir_error *error);

#endif
