/* A run's settings: in its config.ini, in its checkpoint, and when it is resumed. */
#ifndef WEIR_SETTINGS_H
#define WEIR_SETTINGS_H

#include "config/case_read.h"
#include "output/checkpoint.h"
#include "simulation/simulation.h"

/* What goes in config.ini. The caller frees it. */
char *settings_text(weir_simulation *simulation, weir_error *error);

/* The keys that a section has in this release: none for a plugin that the case does not use. Returns whether the
 * section is part of the scene, which has it only if the user says so. */
bool settings_keys(const weir_case *description, const config_section *section, key_list *list);
bool is_automatic(const char *value); /* which may be NULL */

/* Refuses to go on from a run of another case, and names the setting that differs. Where the run ends and how often it
 * is saved may differ. If its end does, so may the output intervals. Files may have moved, which sets `moved`. */
bool settings_match(const weir_config *earlier, weir_simulation *simulation, refusal words, bool *moved,
                    weir_error *error);

/* comments.c. Replaces config.ini by `settings`, with the earlier file's comments, variants and disabled sections. */
bool config_rewrite(const output_folder *folder, const char *settings, weir_error *error);

/* migration.c. A run keeps the settings with which it began, whatever a later release makes of the same config. Their
 * version is its record output.version, which version 1 lacked. Raise it when a release changes a default or the way to
 * an automatic value, and list the outgoing defaults in migration.c. */
enum { SETTINGS_VERSION = 2 };
uint64_t settings_version(checkpoint *saved);
/* The settings in a checkpoint, with those that its version had no key for. NULL, and no error, if it has none. */
weir_config *settings_stored(checkpoint *saved, weir_error *error);

#endif
