#include "shared/command/relay.h"

#include "shared/command/command.h"
#include "shared/command/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* The answer is the error as it then stands. What is gathered follows each of them. */
typedef struct request {
    bool concludes;
    size_t bytes;
    weir_error error;
} request;

static communicator relayed;
static int channel;
static pid_t command, relay;

static bool transfer(void *data, size_t bytes, bool sending)
{
    for (char *at = data, *end = at + bytes; at < end;) {
        size_t left = (size_t)(end - at);
        ssize_t done = TEMP_FAILURE_RETRY(sending ? send(channel, at, left, MSG_NOSIGNAL) : recv(channel, at, left, 0));
        if (done <= 0)
            return false;
        at += done;
    }
    return true;
}

static bool put(const void *data, size_t bytes)
{
    return transfer((void *)data, bytes, true);
}

static bool get(void *data, size_t bytes)
{
    return transfer(data, bytes, false);
}

/* Signals are for the command, which tells the other ranks itself. */
static _Noreturn void serve(void)
{
    sigset_t all;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, NULL);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    request asked = {0};
    const communicator *ranks = weir_ranks_join(&asked.error);
    bool open = put(&asked.error, sizeof asked.error) && put(ranks ? ranks : &relayed, sizeof *ranks) && ranks;
    while (open && get(&asked, sizeof asked)) {
        size_t gathered = (size_t)ranks->size * asked.bytes;
        char *data = new_array(gathered + asked.bytes, 1), *mine = data + gathered;
        if (asked.concludes)
            ranks->conclude(&asked.error);
        else if (get(mine, asked.bytes))
            ranks->gather_all(mine, data, asked.bytes, &asked.error);
        open = put(&asked.error, sizeof asked.error) && put(data, gathered);
        free(data);
    }
    exit(WEIR_OK);
}

static bool lost(weir_error *error)
{
    return command_fail(error, WEIR_FAILED, "the process that talks to the other ranks has ended");
}

static bool ask(bool concludes, const void *mine, void *all, size_t bytes, weir_error *error)
{
    request asked = {concludes, bytes, *error};
    if (!put(&asked, sizeof asked) || !put(mine, bytes) || !get(&asked.error, sizeof asked.error) ||
        !get(all, (size_t)relayed.size * bytes))
        return lost(error);
    *error = asked.error;
    return error->status == WEIR_OK;
}

static bool gather_all(const void *mine, void *all, size_t bytes, weir_error *error)
{
    return ask(false, mine, all, bytes, error);
}

static void conclude(weir_error *error)
{
    ask(true, "", &(char){0}, 0, error);
}

/* The relay ends once all ranks have come here. */
static void leave(void)
{
    if (getpid() != command)
        return;
    fflush(NULL);
    shutdown(channel, SHUT_RDWR);
    command_wait(relay);
}

const communicator *relay_open(weir_error *error)
{
    int ends[2];
    command = getpid();
    relay = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? fork() : -1;
    if (relay < 0) {
        command_fail(error, WEIR_FAILED, "cannot start a process: %m");
        return NULL;
    }
    channel = ends[relay == 0];
    close(ends[relay != 0]);
    if (relay == 0)
        serve();
    atexit(leave);
    communicator theirs = {0};
    if (!get(error, sizeof *error) || !get(&theirs, sizeof theirs))
        lost(error);
    relayed = (communicator){
        theirs.rank, theirs.size, theirs.node_rank, theirs.node_size, .gather_all = gather_all, .conclude = conclude};
    return error->status == WEIR_OK ? &relayed : NULL;
}
