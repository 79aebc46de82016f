/* Preloaded, it makes MPI as strict as a cluster's may be: a process that has called MPI_Init ends if it starts
 * another. With STRICT_NO_THREADS set, MPI allows no threads. */
#include <dlfcn.h>
#include <mpi.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

#pragma GCC visibility push(default)

enum { FORKED = 99 };

/* The compiler and gnuplot do without it. */
__attribute__((constructor)) static void stay_here(void)
{
    unsetenv("LD_PRELOAD");
}

static void *if_allowed(const char *name)
{
    int started;
    MPI_Initialized(&started);
    if (started)
        _exit(FORKED);
    return dlsym(RTLD_NEXT, name);
}

pid_t fork(void)
{
    return ((__typeof__(fork) *)if_allowed("fork"))();
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
int posix_spawn(pid_t *child, const char *path, const posix_spawn_file_actions_t *actions,
                const posix_spawnattr_t *attributes, char *const arguments[], char *const environment[])
{
    return ((__typeof__(posix_spawn) *)if_allowed("posix_spawn"))(child, path, actions, attributes, arguments,
                                                                  environment);
}

int MPI_Query_thread(int *provided)
{
    *provided = MPI_THREAD_SINGLE;
    return getenv("STRICT_NO_THREADS") ? MPI_SUCCESS : PMPI_Query_thread(provided);
}
