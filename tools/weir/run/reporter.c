#include "run/reporter.h"

#include "shared/command/command.h"
#include "shared/command/progress.h"

#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* The signals that stop a run come here too, and a run that was stopped has a report. */
static _Noreturn void await_order(const char *folder, int channel)
{
    sigset_t stops, usual;
    sigemptyset(&stops);
    add_stop_signals(&stops);
    sigprocmask(SIG_BLOCK, &stops, &usual);
    char order = NO_REPORT;
    if (TEMP_FAILURE_RETRY(read(channel, &order, 1)) != 1 || order == NO_REPORT)
        _exit(WEIR_OK);
    while (sigtimedwait(&stops, NULL, &(struct timespec){0}) > 0)
        continue;
    sigprocmask(SIG_SETMASK, &usual, NULL);
    setenv("WEIR_MPI", "off", true);
    char *self = realpath("/proc/self/exe", NULL);
    const char *loud[] = {self, "report", "--", folder, NULL}, *hushed[] = {self, "report", "-q", "--", folder, NULL};
    if (self)
        execv(self, (char **)(order == QUIET_REPORT ? hushed : loud));
    _exit(WEIR_FAILED);
}

reporter reporter_start(const char *folder, bool wanted)
{
    int ends[2];
    if (!wanted || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (reporter){folder, -1, -1};
    pid_t process = fork();
    close(ends[process != 0]);
    if (process == 0)
        await_order(folder, ends[1]);
    return (reporter){folder, process, ends[0]};
}

void reporter_finish(reporter waiting, report_order order)
{
    fflush(stdout);
    if (waiting.channel >= 0) {
        send(waiting.channel, &(char){(char)order}, 1, MSG_NOSIGNAL);
        close(waiting.channel);
    }
    if ((waiting.process < 0 || command_wait(waiting.process) != 0) && order != NO_REPORT)
        command_say(WEIR_WARNING,
                    "the report is not complete, which does not affect the results; `weir report %s` writes it again",
                    waiting.folder);
}
