/* The processes that share one simulation. Every rank makes the same calls in the same order. */
#ifndef WEIR_TEAM_H
#define WEIR_TEAM_H

#include <weir/weir.h>

typedef struct team {
    int rank, size;
    int node_rank, node_size; /* among the ranks on this machine */
    void (*sum)(double *values, size_t count);
    void (*gather_all)(const void *mine, void *all, size_t bytes); /* `bytes` from each rank, in their order */
    /* Sends send_bytes[r] to each rank r and receives receive_bytes[r] from it. Both arrays lie in the ranks' order. */
    void (*exchange)(const void *send, const size_t *send_bytes, void *receive, const size_t *receive_bytes);
} team;

extern const team solo_team;

/* The ranks that mpirun started: the symbol `weir_team_open` of the module "mpi". */
typedef const team *team_opener(weir_error *error);

#endif
