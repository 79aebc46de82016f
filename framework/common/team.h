/* The processes that share one simulation. Every rank makes the same calls in the same order. */
#ifndef WEIR_TEAM_H
#define WEIR_TEAM_H

#include <weir/weir.h>

/* No rank ever waits for one that has failed, because the calls that carry data come only straight after an `agree`
 * that succeeded. A rank that fails skips ahead to its next `agree`, or to `conclude`, and is met there by whichever
 * `agree` the others come to next. */
typedef struct team {
    int rank, size;
    int node_rank, node_size; /* among the ranks on this machine */
    /* Returns whether all ranks are well. If not, each is given the error of the first that is not. */
    bool (*agree)(weir_error *error);
    /* Ends a piece of work. Until all ranks have come here, their every `agree` fails; then all have one outcome. */
    void (*conclude)(weir_error *error);

    void (*sum)(double *values, size_t count);
    void (*gather_all)(const void *mine, void *all, size_t bytes); /* `bytes` from each rank, in their order */
    /* Sends send_bytes[r] to each rank r and receives receive_bytes[r] from it. Both arrays lie in the ranks' order. */
    void (*exchange)(const void *send, const size_t *send_bytes, void *receive, const size_t *receive_bytes);
} team;

extern const team solo_team;

/* The ranks that mpirun started: the symbol `weir_team_open` of the module "mpi". They stay joined until the process
 * ends, and a rank that ends early fails the others' next `agree`. */
typedef const team *team_opener(weir_error *error);
/* Loads that module and calls it. It is exported for the weir command, and is no part of the embedding API. */
__attribute__((visibility("default"))) team_opener weir_team_join;

/* Whether `mine` is true on any rank. After a failure on any, it is false on all. */
static inline bool team_any(const team *ranks, bool mine, weir_error *error)
{
    double votes = mine;
    if (!ranks->agree(error))
        return false;
    ranks->sum(&votes, 1);
    return votes > 0;
}

#endif
