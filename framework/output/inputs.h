/* The files and plugins that a run has read. A checkpoint knows them by their checksums, wherever they lie. */
#ifndef WEIR_INPUTS_H
#define WEIR_INPUTS_H

#include "config/case.h"
#include "output/checkpoint.h"

/* A CRC-32 for each file that the case could name. The caller frees them. */
uint64_t *inputs_checksums(const weir_case *description, weir_error *error);
void inputs_record(const weir_case *description, const uint64_t *checksums, checkpoint_writer *writer);
/* Refuses a mesh or a motion table that has changed. */
bool inputs_match(const weir_case *description, const uint64_t *checksums, checkpoint *saved, refusal words,
                  weir_error *error);
/* The name of a plugin that is not the one with which the checkpoint was made, or NULL. */
const char *plugin_changed(const weir_case *description, checkpoint *saved);
/* A folder's config.ini has absolute paths, which go out of date when the project moves. This points each missing file
 * of the config to its new place, if it has moved along with the run's folder. */
bool relocate_inputs(weir_config *config, const char *folder, checkpoint *saved, weir_error *error);

#endif
