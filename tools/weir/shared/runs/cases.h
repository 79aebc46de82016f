/* From a command line to a catalog, a config and a run. */
#ifndef WEIR_CASES_H
#define WEIR_CASES_H

#include "shared/command/command.h"

weir_catalog *command_catalog(const command_line *line, weir_error *error);
/* Applies the line's --set options. command_config does so too; call this again after applying a variant. */
bool command_override(weir_config *config, const command_line *line, weir_error *error);
weir_config *command_config(const char *path, const command_line *line, weir_error *error);
/* The number at a checked config's key, or 0 if it has none there. */
double config_number(const weir_config *config, const char *key);
/* A copy with `factor` times the spacing, and so the time step if that is fixed. Messages name `origin`. */
weir_config *config_refined(const weir_config *config, double factor, const char *origin, weir_error *error);
/* The folder given by -o, or else results/STEM for the file `path`. The caller frees it. */
char *command_folder(const char *path, const command_line *line);
/* Opens a simulation with the line's threads and device. */
weir_simulation *command_open(const weir_config *config, const weir_catalog *catalog, const command_line *line,
                              weir_error *error);

/* Runs one case into `folder`, which is made with its parents, under the line's --force and --resume. A terminal
 * shows a progress bar that starts with `label`. The signals to stop finish the step, save, and end it with
 * WEIR_INTERRUPTED. `summary`, unless NULL, is filled after a failure too (with zeros if the case never opened). */
bool command_run_case(const weir_config *config, const weir_catalog *catalog, const command_line *line,
                      const char *folder, const char *label, weir_summary *summary, weir_error *error);

#endif
