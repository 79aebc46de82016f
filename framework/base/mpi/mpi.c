/* The ranks that mpirun started, as a communicator. An error inside MPI ends the whole job, which is its default. */
#include "base/base.h"
#include "base/ranks.h"

#include <mpi.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

#ifndef LONGEST_MESSAGE           /* a test shortens it */
#define LONGEST_MESSAGE (1 << 30) /* bytes: MPI counts them in an int */
#endif

typedef enum stage { WORKING, CONCLUDING, LEAVING } stage;

/* What each rank tells all in the handshake. Most sums and gathers are small enough to go along with it. */
typedef struct header {
    stage at;
    weir_status status;
    double data[31];
} header;

static communicator ranks;
static header *headers; /* the latest, by rank */
static MPI_Comm world;
static MPI_Request *requests; /* two for each rank */
static pid_t joined_process;
static bool ours_to_finalize;

/* MPI waits by spinning. A long wait, as while the first rank writes a file, sleeps for a small part of its length. */
static void wait_all(int count)
{
    double start = MPI_Wtime();
    for (int done = 0; MPI_Testall(count, requests, &done, MPI_STATUSES_IGNORE), !done;) {
        double waited = MPI_Wtime() - start;
        if (waited > 1e-3)
            nanosleep(&(struct timespec){.tv_nsec = waited < 0.016 ? (long)(waited / 16 * 1e9) : 1000000}, NULL);
    }
}

/* ---- Agreeing ---- */

static int severity(weir_status status)
{
    return (status != WEIR_OK) + (status != WEIR_OK && status != WEIR_INTERRUPTED);
}

/* All ranks meet. Returns the earliest stage that any is at; a rank that is ahead of this one counts as a failure. */
static stage meet(stage at, const void *data, size_t bytes, weir_error *error)
{
    header mine = {at, error->status, {0}};
    if (!has_failed(error) && bytes && bytes <= sizeof mine.data)
        memcpy(mine.data, data, bytes);
    MPI_Iallgather(&mine, sizeof mine, MPI_BYTE, headers, sizeof mine, MPI_BYTE, world, requests);
    wait_all(1);

    int worst = 0, furthest = 0;
    stage earliest = at;
    for (int rank = 0; rank < ranks.size; rank++) {
        worst = severity(headers[rank].status) > severity(headers[worst].status) ? rank : worst;
        furthest = headers[rank].at > headers[furthest].at ? rank : furthest;
        earliest = headers[rank].at < earliest ? headers[rank].at : earliest;
    }
    if (headers[worst].status != WEIR_OK) {
        weir_error told = *error;
        if (worst)
            snprintf(told.message, sizeof told.message, "on rank %d: %.2000s", worst, error->message);
        MPI_Bcast(&told, sizeof told, MPI_BYTE, worst, world);
        *error = told;
    } else if (headers[furthest].at > at) {
        error->status = WEIR_FAILED;
        snprintf(error->message, sizeof error->message, "rank %d has stopped before the others", furthest);
    }
    return earliest;
}

static bool handshake(const void *data, size_t bytes, weir_error *error)
{
    meet(WORKING, data, bytes, error);
    return !has_failed(error);
}

static bool agree(weir_error *error)
{
    return handshake(NULL, 0, error);
}

static void wait_at(stage at, weir_error *error)
{
    while (meet(at, NULL, 0, error) < at)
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

static int piece(size_t bytes, size_t done)
{
    return bytes <= done ? 0 : bytes - done < LONGEST_MESSAGE ? (int)(bytes - done) : LONGEST_MESSAGE;
}

static bool sum(double *values, size_t count, weir_error *error)
{
    if (!handshake(values, count * sizeof *values, error))
        return false;
    if (count * sizeof *values > sizeof headers->data) {
        for (size_t done = 0, bytes = count * sizeof *values; done < bytes; done += LONGEST_MESSAGE) {
            MPI_Iallreduce(MPI_IN_PLACE, (char *)values + done, piece(bytes, done) / (int)sizeof *values, MPI_DOUBLE,
                           MPI_SUM, world, requests);
            wait_all(1);
        }
        return true;
    }
    memset(values, 0, count * sizeof *values);
    for (int rank = 0; rank < ranks.size; rank++)
        for (size_t k = 0; k < count; k++)
            values[k] += headers[rank].data[k];
    return true;
}

static bool gather_all(const void *mine, void *all, size_t bytes, weir_error *error)
{
    if (!handshake(mine, bytes, error))
        return false;
    if (bytes > sizeof headers->data) {
        memcpy((char *)all + (size_t)ranks.rank * bytes, mine, bytes);
        for (size_t done = 0; done < bytes; done += LONGEST_MESSAGE) {
            for (int rank = 0; rank < ranks.size; rank++)
                MPI_Ibcast((char *)all + (size_t)rank * bytes + done, piece(bytes, done), MPI_BYTE, rank, world,
                           &requests[rank]);
            wait_all(ranks.size);
        }
        return true;
    }
    for (size_t rank = 0; rank < (size_t)ranks.size; rank++)
        memcpy((char *)all + rank * bytes, headers[rank].data, bytes);
    return true;
}

static bool exchange(const void *send, const size_t *send_bytes, void *receive, const size_t *receive_bytes,
                     weir_error *error)
{
    if (!agree(error))
        return false;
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
            return true;
        wait_all(count);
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

static void join(void)
{
    int started;
    MPI_Initialized(&started);
    if (!started)
        start_mpi();
    ranks = (communicator){
        .agree = agree, .conclude = conclude, .sum = sum, .gather_all = gather_all, .exchange = exchange};
    MPI_Comm node;
    MPI_Comm_dup(MPI_COMM_WORLD, &world);
    MPI_Comm_rank(world, &ranks.rank);
    MPI_Comm_size(world, &ranks.size);
    MPI_Comm_split_type(world, MPI_COMM_TYPE_SHARED, ranks.rank, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &ranks.node_rank);
    MPI_Comm_size(node, &ranks.node_size);
    MPI_Comm_free(&node);
    requests = calloc(2 * (size_t)ranks.size, sizeof(MPI_Request));
    headers = calloc((size_t)ranks.size, sizeof *headers);
    joined_process = getpid();
    if (!requests || !headers || atexit(leave) != 0)
        MPI_Abort(world, WEIR_FAILED);
}

/* Passes have threads of their own, which never call MPI. */
static void check_threads(weir_error *error)
{
    int granted;
    MPI_Query_thread(&granted);
    if (granted >= MPI_THREAD_FUNNELED || has_failed(error))
        return;
    error->status = WEIR_BAD_INPUT;
    snprintf(error->message, sizeof error->message, "MPI allows no threads, and weir needs MPI_THREAD_FUNNELED; %s",
             ours_to_finalize ? "use an MPI that was built with threads" : "ask for it with MPI_Init_thread");
}

__attribute__((visibility("default"))) const communicator *weir_ranks_open(weir_error *error)
{
    if (!ranks.size)
        join();
    check_threads(error);
    return agree(error) ? &ranks : NULL;
}
