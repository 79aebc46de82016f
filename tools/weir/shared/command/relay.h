/* MPI for a command that starts other processes. Some networks' drivers corrupt the memory of a process that forks
 * after MPI_Init, so a child calls that in its place, and hands the command's calls on. */
#ifndef WEIR_TOOLS_RELAY_H
#define WEIR_TOOLS_RELAY_H

#include "base/ranks.h"

/* As weir_ranks_join, but with `gather_all` and `conclude` alone. */
const communicator *relay_open(weir_error *error);

#endif
