/* The heap may be corrupt by the time this runs, so it allocates nothing and uses no stream. */
#include "shared/command/crash.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static const struct {
    int number;
    const char *meaning;
} faults[] = {{SIGSEGV, "a bad address or a stack overflow (SIGSEGV)"},
              {SIGBUS, "a bad address (SIGBUS)"},
              {SIGFPE, "an arithmetic fault, such as an integer divided by zero (SIGFPE)"},
              {SIGILL, "an illegal instruction (SIGILL)"},
              {SIGTRAP, "a trap (SIGTRAP)"},
              {SIGABRT, "a failed check or a call of abort (SIGABRT)"}};
enum { FAULTS = sizeof faults / sizeof *faults };

static struct sigaction earlier[FAULTS];
static weir_error *parent_error;

static void append(weir_error *error, const char *const *parts)
{
    for (; *parts; parts++)
        strncat(error->message, *parts, sizeof error->message - strlen(error->message) - 1);
}
#define APPEND_TEXT(error, ...) append(error, (const char *const[]){__VA_ARGS__, NULL})

static void describe(weir_error *error, const weir_activity *doing, const char *meaning)
{
    bool in_plugin = doing->plugin && doing->plugin->kind;
    if (in_plugin)
        APPEND_TEXT(error, "the ", doing->plugin->kind == WEIR_EFFECT ? "" : weir_kind_name(doing->plugin->kind),
                    doing->plugin->kind == WEIR_EFFECT ? "plugin of " : " plugin ", doing->plugin->name, " crashed");
    else
        APPEND_TEXT(error, "weir crashed");
    if (doing->pass)
        APPEND_TEXT(error, doing->pass->uses ? " in its pass " : " in its kernel ", doing->pass->name);
    if (doing->hook)
        APPEND_TEXT(error, doing->pass ? ", run by its hook " : " in its hook ", doing->hook);
    APPEND_TEXT(error, ": ", meaning, in_plugin ? "" : ". A plugin may have written out of bounds earlier");
}

static void report(size_t fault, bool sanitized)
{
    static weir_error crash = {.status = WEIR_FAILED};
    if (!parent_error)
        APPEND_TEXT(&crash, isatty(STDERR_FILENO) ? "\r\033[K" : "", "weir: error: "); /* over the progress bar */
    describe(&crash, weir_thread_activity(), faults[fault].meaning);
    APPEND_TEXT(&crash, sanitized ? "" : ". --debug finds the line", parent_error ? "" : "\n");
    if (parent_error)
        *parent_error = crash;
    else if (write(STDERR_FILENO, crash.message, strlen(crash.message)) < 0)
        return;
}

static void on_fault(int number, siginfo_t *about, void *context)
{
    static atomic_flag taken = ATOMIC_FLAG_INIT;
    static _Thread_local volatile bool reporting;
    if (reporting) /* the sanitizer has had its say */
        _exit(WEIR_FAILED);
    reporting = true;
    while (atomic_flag_test_and_set(&taken)) /* a pass mostly crashes on all threads at once */
        pause();
    size_t fault = 0;
    while (faults[fault].number != number)
        fault++;
    report(fault, earlier[0].sa_flags & SA_SIGINFO);
    if (earlier[fault].sa_flags & SA_SIGINFO) /* AddressSanitizer's handler, which prints the stack */
        earlier[fault].sa_sigaction(number, about, context);
    _exit(WEIR_FAILED);
}

void crash_watch(void)
{
    static char spare[1 << 18]; /* for when the stack has overflowed */
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, NULL);
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t k = 0; k < FAULTS; k++)
        sigaction(faults[k].number, &action, &earlier[k]);
}

void crash_report_to(weir_error *error)
{
    parent_error = error;
}
