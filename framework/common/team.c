/* The team of one process. */
#include "common/team.h"

#include <string.h>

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

const team solo_team = {.size = 1, .node_size = 1, .sum = sum, .gather_all = gather_all, .exchange = exchange};
