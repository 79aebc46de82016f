/* The command under mpirun. */
#include "shared/command/ranks.h"

#include "shared/command/command.h"
#include "shared/command/files.h"
#include "shared/command/relay.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const communicator *joined;
static pid_t launched_process;

/* What Open MPI's mpirun, MPICH's, and Slurm's srun tell each process. Slurm gives the size to any step,
 * but PMIX_RANK, or else PMI_RANK, only to an MPI job. */
static const struct launcher {
    const char *size, *rank;
} launchers[] = {
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK"}, {"PMI_SIZE", "PMI_RANK"}, {"SLURM_STEP_NUM_TASKS", "PMIX_RANK"}};

static const struct launcher *awaited; /* until its ranks are joined */
static bool is_further_rank;

static long number_in(const char *variable)
{
    const char *text = getenv(variable);
    return text ? strtol(text, NULL, 10) : 0;
}

static const struct launcher *find_launcher(void)
{
    const char *choice = getenv("WEIR_MPI");
    if (choice && strcasecmp(choice, "off") == 0)
        return NULL;
    for (size_t k = 0; k < sizeof launchers / sizeof *launchers; k++)
        if (getenv(launchers[k].size) && getenv(launchers[k].rank))
            return number_in(launchers[k].size) > 1 ? &launchers[k] : NULL;
    return NULL;
}

static bool join_through(ranks_opener *open, weir_error *error)
{
    const struct launcher *launcher = awaited;
    awaited = NULL;
    weir_error failure = {0};
    const communicator *ranks = open(&failure);
    if (!ranks)
        return command_fail(error, failure.status, "%s", failure.message);
    if (ranks->size != number_in(launcher->size))
        return command_fail(error, WEIR_BAD_INPUT,
                            "%s says that there are %ld ranks, but MPI finds %d. Use the launcher of the MPI that weir "
                            "was built with, or srun --mpi=pmix; WEIR_MPI=off keeps each process on its own",
                            launcher->size, number_in(launcher->size), ranks->size);
    joined = ranks;
    return true;
}

bool ranks_begin(const char *command, weir_error *error)
{
    const struct launcher *launcher = find_launcher();
    if (!launcher)
        return true;
    launched_process = getpid();
    is_further_rank = number_in(launcher->rank) != 0;
    bool is_study = g_strv_contains((const char *const[]){"compare", "converge", "score", NULL}, command);
    if (!is_study && strcmp(command, "run") != 0)
        return !is_further_rank;
    awaited = launcher;
    return (!is_further_rank || freopen("/dev/null", "w", stdout)) && (!is_study || join_through(relay_open, error));
}

bool ranks_join(weir_error *error)
{
    return !awaited || join_through(weir_ranks_join, error);
}

const communicator *ranks_joined(void)
{
    return getpid() == launched_process ? joined : NULL;
}

bool ranks_silent(void)
{
    return getpid() == launched_process && is_further_rank;
}

static uint64_t digest(uint64_t hash, const char *text)
{
    return hash_bytes(text, strlen(text) + 1, hash);
}

static bool share_digest(uint64_t mine, weir_error *error)
{
    const communicator *ranks = ranks_joined();
    if (!ranks)
        return true;
    uint64_t all[ranks->size];
    if (!ranks->gather_all(&mine, all, sizeof mine, error))
        return false;
    for (int rank = 1; rank < ranks->size; rank++)
        if (all[rank] != all[0])
            return command_fail(error, WEIR_BAD_INPUT,
                                "ranks 0 and %d were given different cases or folders; to run a case of its own in "
                                "each process, set WEIR_MPI=off",
                                rank);
    return true;
}

bool ranks_share(const char *text, weir_error *error)
{
    return share_digest(digest(0, text), error);
}

bool ranks_share_config(const weir_config *config, weir_error *error)
{
    uint64_t hash = 0;
    for (size_t k = 0; k < weir_config_count(config); k++) {
        const char *key = weir_config_key(config, k);
        hash = digest(digest(hash, key), weir_config_get(config, key));
    }
    return share_digest(hash, error);
}
