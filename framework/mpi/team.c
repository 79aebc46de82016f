/* The ranks that mpirun started, as a team. An error inside MPI ends the whole job, which is its default. */
#include "common/team.h"

#include <mpi.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_MESSAGE = 1 << 30 }; /* bytes: MPI counts them in an int */

static team ranks;
static MPI_Comm world;
static MPI_Request *requests; /* two for each rank */
static pid_t joined_process;
static bool ours_to_finalize;

/* MPI waits by spinning. A long wait, as while the first rank writes a file, sleeps for a small part of its length. */
static void wait_patiently(int count)
{
    double start = MPI_Wtime();
    for (int done = 0; MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE), !done;) {
        double waited = MPI_Wtime() - start;
        if (waited > 1e-3)
            nanosleep(&(struct timespec){.tv_nsec = waited < 0.016 ? (long)(waited / 16 * 1e9) : 1000000}, NULL);
    }
}

/* ---- Agreeing ---- */

typedef enum stage { WORKING, CONCLUDING, LEAVING } stage;

/* All ranks meet. Returns the earliest stage that any is at; a rank that is ahead of it counts as a failure. */
static stage meet(stage mine, weir_error *error)
{
    enum { EARLIEST, LATEST, FIRST_FAILED, QUESTIONS };
    bool grave = error->status != WEIR_OK && error->status != WEIR_INTERRUPTED;
    int least[QUESTIONS] = {(int)mine, -((int)mine * ranks.size + ranks.rank),
                            ranks.rank + ranks.size * (grave                      ? 0
                                                       : error->status != WEIR_OK ? 1
                                                                                  : 2)};
    MPI_Iallreduce(MPI_IN_PLACE, least, QUESTIONS, MPI_INT, MPI_MIN, world, requests);
    wait_patiently(1);

    int failed = least[FIRST_FAILED] % ranks.size, latest = -least[LATEST];
    if (least[FIRST_FAILED] < 2 * ranks.size) {
        weir_error told = *error;
        if (failed && grave)
            snprintf(told.message, sizeof told.message, "on rank %d: %.2000s", failed, error->message);
        MPI_Bcast(&told, sizeof told, MPI_BYTE, failed, world);
        *error = told;
    } else if (latest / ranks.size > (int)mine) {
        error->status = WEIR_FAILED;
        snprintf(error->message, sizeof error->message, "rank %d has stopped before the others", latest % ranks.size);
    }
    return (stage)least[EARLIEST];
}

static bool agree(weir_error *error)
{
    meet(WORKING, error);
    return error->status == WEIR_OK;
}

static void wait_at(stage mine, weir_error *error)
{
    while (meet(mine, error) < mine)
        continue;
}

static void conclude(weir_error *error)
{
    wait_at(CONCLUDING, error);
}

/* A launcher ends every rank as soon as one exits with an error, so none leaves before all have had their say. */
static void leave(void)
{
    int finalized;
    MPI_Finalized(&finalized);
    if (getpid() != joined_process || finalized)
        return;
    fflush(NULL);
    wait_at(LEAVING, &(weir_error){0});
    if (ours_to_finalize)
        MPI_Finalize();
}

/* ---- Data ---- */

static void sum(double *values, size_t count)
{
    MPI_Iallreduce(MPI_IN_PLACE, values, (int)count, MPI_DOUBLE, MPI_SUM, world, requests);
    wait_patiently(1);
}

static void gather_all(const void *mine, void *all, size_t bytes)
{
    MPI_Iallgather(mine, (int)bytes, MPI_BYTE, all, (int)bytes, MPI_BYTE, world, requests);
    wait_patiently(1);
}

static int piece(size_t bytes, size_t done)
{
    return bytes <= done ? 0 : bytes - done < LONGEST_MESSAGE ? (int)(bytes - done) : LONGEST_MESSAGE;
}

static void exchange(const void *send, const size_t *send_bytes, void *receive, const size_t *receive_bytes)
{
    for (size_t done = 0;; done += LONGEST_MESSAGE) {
        int count = 0;
        for (size_t rank = 0, at = done; rank < (size_t)ranks.size; at += receive_bytes[rank++])
            if (piece(receive_bytes[rank], done))
                MPI_Irecv((char *)receive + at, piece(receive_bytes[rank], done), MPI_BYTE, (int)rank, 0, world,
                          &requests[count++]);
        for (size_t rank = 0, at = done; rank < (size_t)ranks.size; at += send_bytes[rank++])
            if (piece(send_bytes[rank], done))
                MPI_Isend((const char *)send + at, piece(send_bytes[rank], done), MPI_BYTE, (int)rank, 0, world,
                          &requests[count++]);
        if (!count)
            return;
        wait_patiently(count);
    }
}

/* ---- Joining ---- */

/* The threads that MPI starts keep this mask, so that the program's own thread gets the signals that stop a run. */
static void start_mpi(void)
{
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    int support;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &support);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    ours_to_finalize = true;
}

__attribute__((visibility("default"))) const team *weir_team_open(weir_error *error)
{
    (void)error;
    if (ranks.size)
        return &ranks;
    int started;
    MPI_Initialized(&started);
    if (!started)
        start_mpi();
    ranks = (team){.agree = agree, .conclude = conclude, .sum = sum, .gather_all = gather_all, .exchange = exchange};
    MPI_Comm node;
    MPI_Comm_dup(MPI_COMM_WORLD, &world);
    MPI_Comm_rank(world, &ranks.rank);
    MPI_Comm_size(world, &ranks.size);
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, ranks.rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &ranks.node_rank);
    MPI_Comm_size(node, &ranks.node_size);
    MPI_Comm_free(&node);
    requests = calloc(2 * (size_t)ranks.size, sizeof(MPI_Request));
    joined_process = getpid();
    if (!requests || atexit(leave) != 0)
        MPI_Abort(world, WEIR_FAILED);
    return &ranks;
}
