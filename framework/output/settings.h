/* The resolved config as text, and whether a folder holds the same case. */
#ifndef WEIR_SETTINGS_H
#define WEIR_SETTINGS_H

#include "engine/simulation.h"

/* What goes in config.ini. The caller frees it. */
char *settings_text(weir_simulation *simulation, weir_error *error);

/* Refuses to go on from a run of another case, and names the setting that differs. Where the run ends and how often it
 * is saved may differ. If its end does, so may the output intervals, whose defaults follow from it. */
bool settings_match(const weir_config *earlier, weir_simulation *simulation, const char *folder, weir_error *error);

#endif
