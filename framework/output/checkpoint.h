/* The checkpoint's container: named records of bytes, with a version and a checksum. docs/output.md gives the layout.
 */
#ifndef WEIR_CHECKPOINT_H
#define WEIR_CHECKPOINT_H

#include "output/folder.h"

typedef struct checkpoint_writer {
    FILE *file;
    uint64_t bytes, checksum;
} checkpoint_writer;

/* Failures to write stay in the stream's error flag. */
checkpoint_writer checkpoint_begin(FILE *file);
bool checkpoint_put(void *writer, const char *name, const void *data, size_t bytes); /* a record_writer */
void checkpoint_end(checkpoint_writer *writer);

typedef mapped_file checkpoint;

/* How a refusal of a checkpoint starts and ends: "cannot resume results/dam", and what to do about it. */
typedef struct refusal {
    const char *verb, *name, *advice;
} refusal;

/* Why these bytes are no checkpoint that this build can read, or NULL if they are one. */
const char *checkpoint_fault(const checkpoint *saved, bool with_checksum);
/* Maps the folder's checkpoint, and refuses one with a fault. Unmap it even then. */
bool checkpoint_open(checkpoint *saved, const output_folder *folder, weir_error *error);
const void *checkpoint_get(void *saved, const char *name, size_t *bytes); /* a record_reader */

#endif
