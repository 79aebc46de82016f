/* The progress bar, and the signals that end a run early. */
#include "shared/command/progress.h"

#include "shared/command/ranks.h"

#include <glib.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum { BAR_WIDTH = 20 };
static const double REDRAW_SECONDS = 0.2;

enum { STOP_SIGNALS = 4 };
static const int stop_signals[STOP_SIGNALS] = {SIGINT, SIGTERM, SIGUSR1, SIGHUP};

static struct {
    const char *label;
    bool visible, drawn, as_lines;
    double first_seconds, first_fraction; /* a resumed run does not start from nothing */
    double drawn_seconds;
    struct sigaction usual[STOP_SIGNALS];
} bar;

/* It stays set, so that a signal at the very end of one case still stops a series of them. */
static volatile sig_atomic_t stop_asked;

static void ask_to_stop(int number)
{
    (void)number;
    stop_asked = 1;
}

static bool is_heeded(int number)
{
    struct sigaction present;
    return number != SIGHUP || (sigaction(number, NULL, &present) == 0 && present.sa_handler != SIG_IGN);
}

void add_stop_signals(sigset_t *set)
{
    for (int k = 0; k < STOP_SIGNALS; k++)
        if (is_heeded(stop_signals[k]))
            sigaddset(set, stop_signals[k]);
}

void progress_begin(const char *label, bool visible)
{
    bar.label = label;
    bar.as_lines = g_strcmp0(getenv("WEIR_PROGRESS"), "lines") == 0;
    bar.visible = !ranks_silent() && (bar.as_lines || (visible && isatty(STDERR_FILENO)));
    bar.first_seconds = NAN;
    struct sigaction action = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    for (int k = 0; k < STOP_SIGNALS; k++)
        sigaction(stop_signals[k], is_heeded(stop_signals[k]) ? &action : NULL, &bar.usual[k]);
}

void progress_clear(void)
{
    if (bar.drawn)
        fputs("\r\033[K", stderr);
    bar.drawn = false;
}

void progress_end(void)
{
    progress_clear();
    /* mpirun repeats a signal, and a second one must not end a rank that is on its way out. */
    for (int k = 0; k < STOP_SIGNALS && !(stop_asked && ranks_joined()); k++)
        sigaction(stop_signals[k], &bar.usual[k], NULL);
}

static void draw(const weir_summary *summary, double fraction, double seconds_left)
{
    if (bar.as_lines) {
        fprintf(stderr, "weir: progress: %.6f %.9g %s\n", fraction, summary->time, bar.label);
        return;
    }
    char cells[BAR_WIDTH + 1] = {0}, line[256];
    memset(cells, '-', BAR_WIDTH);
    memset(cells, '#', (size_t)(fraction * BAR_WIDTH));
    long left = lround(fmin(seconds_left, 1e9));
    snprintf(line, sizeof line, "%.24s [%s] %3.0f%%  %ld:%02ld:%02ld left  t = %.4g s", bar.label, cells,
             floor(100 * fraction), left / 3600, left / 60 % 60, left % 60, summary->time);
    /* A line that wraps cannot be drawn over. */
    struct winsize window = {0};
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col - 1, line);
    bar.drawn = true;
}

bool progress_update(void *user, const weir_summary *summary)
{
    (void)user;
    double seconds = summary->stepping_seconds + summary->output_seconds;
    double by_steps = summary->step_limit ? (double)summary->steps / (double)summary->step_limit : 0;
    double fraction = fmin(1, fmax(by_steps, summary->time / summary->duration));
    if (isnan(bar.first_seconds)) {
        bar.first_seconds = bar.drawn_seconds = seconds;
        bar.first_fraction = fraction;
    } else if (bar.visible && seconds - bar.drawn_seconds >= REDRAW_SECONDS) {
        bar.drawn_seconds = seconds;
        draw(summary, fraction, (seconds - bar.first_seconds) * (1 - fraction) / (fraction - bar.first_fraction));
    }
    return !stop_asked;
}
