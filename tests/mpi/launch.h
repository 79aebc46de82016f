/* Starting ranks on this machine, with Open MPI. */
#ifndef WEIR_TEST_LAUNCH_H
#define WEIR_TEST_LAUNCH_H

#include "output/runs.h"

/* There may be fewer cores than ranks, and the user may be root. Shared memory is the one transport, so that no time
 * goes on looking for others. A hang ends as a failure. Open MPI's own leaks are not ours to report. */
#define MPIRUN                                                                                                         \
    "env ASAN_OPTIONS=detect_leaks=0 timeout -k 5 600 mpirun --allow-run-as-root --oversubscribe --bind-to none "      \
    "--mca mpi_yield_when_idle 1 --mca pml ob1 --mca btl self,vader --mca odls_base_sigkill_timeout 0"

static inline bool can_launch(void)
{
    return run_command("test -e '%s' && mpirun --version | grep 'Open MPI'", MPI_MODULE).status == 0;
}

#endif
