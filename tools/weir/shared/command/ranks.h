/* The command under mpirun. The first rank speaks and gives the exit status for all. */
#ifndef WEIR_TOOLS_RANKS_H
#define WEIR_TOOLS_RANKS_H

#include "base/ranks.h"

/* Returns whether this process has a part in the command. Unless a launcher has started several, MPI is never loaded.
 * No process may start another once it has called MPI_Init. So a study joins the ranks here, through a relay, and
 * `run` calls ranks_join when it has started all that it needs. */
bool ranks_begin(const char *command, weir_error *error);
/* False if MPI cannot be used. An earlier error stays, for the next call to tell the other ranks. */
bool ranks_join(weir_error *error);
/* NULL if this process is on its own, as the child that runs one job is. */
const communicator *ranks_joined(void);
bool ranks_silent(void);
/* Fails on all ranks unless each has this same text. */
bool ranks_share(const char *text, weir_error *error);
/* Likewise, for a config's settings. */
bool ranks_share_config(const weir_config *config, weir_error *error);

#endif
