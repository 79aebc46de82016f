/* The team of one process, and the way to a larger one. */
#include "common/team.h"

#include "common/report.h"

#include <string.h>

static bool agree(weir_error *error)
{
    return error->status == WEIR_OK;
}

static void conclude(weir_error *error)
{
    (void)error;
}

static void sum(double *values, size_t count) // NOLINT(readability-non-const-parameter): other teams write them
{
    (void)values, (void)count;
}

static void gather_all(const void *mine, void *all, size_t bytes)
{
    memcpy(all, mine, bytes);
}

static void exchange(const void *send, const size_t *send_bytes, void *receive, const size_t *receive_bytes)
{
    (void)receive_bytes;
    if (*send_bytes)
        memcpy(receive, send, *send_bytes);
}

const team solo_team = {0, 1, 0, 1, agree, conclude, sum, gather_all, exchange};

const team *weir_team_join(weir_error *error)
{
    team_opener *open = (team_opener *)module_symbol("mpi", "weir_team_open", "MPI", error);
    return open ? open(error) : NULL;
}
