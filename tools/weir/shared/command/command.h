/* What the subcommands of weir share: options, messages, and starting other programs. */
#ifndef WEIR_COMMAND_H
#define WEIR_COMMAND_H

#include <glib.h>
#include <stdio.h>
#include <sys/types.h>
#include <weir/weir.h>

/* ---- The subcommands. argv[0] is the subcommand's name. Each returns the exit status. ---- */

int command_run(int argc, char **argv);
int command_report(int argc, char **argv);
int command_check(int argc, char **argv);
int command_inspect(int argc, char **argv);
int command_plugins(int argc, char **argv);
int command_compare(int argc, char **argv);
int command_converge(int argc, char **argv);
int command_score(int argc, char **argv);
int command_bench(int argc, char **argv);
int command_render(int argc, char **argv);
int command_surface(int argc, char **argv);
int command_new(int argc, char **argv);
int command_build(int argc, char **argv);

/* ---- Options (options.c) ---- */

typedef struct word_list {
    const char **words; /* they point into argv */
    size_t count;
} word_list;

/* One of a command's own options. Set exactly one of the five targets; it keeps its value if the option is absent. */
typedef struct command_option {
    const char *name;  /* without the dashes; NULL ends a list */
    const char *value; /* what --help calls its value, such as "N"; NULL for a flag */
    const char *help;
    bool *flag;
    const char **text;
    word_list *list; /* repeatable */
    int *integer;
    double *number;
    double lowest, highest; /* of an integer or a number */
    char letter;            /* its short form, or 0 */
} command_option;

/* The shared options that a command takes. Every command takes --help. */
enum {
    TAKES_OUTPUT = 1,  /* -o DIR, --output DIR */
    TAKES_SET = 2,     /* --set KEY=VALUE */
    TAKES_DEVICE = 4,  /* --threads N, --device cpu|cuda */
    TAKES_PLUGINS = 8, /* --plugins PATH, --debug */
    TAKES_QUIET = 16,  /* --quiet */
    TAKES_FORCE = 32,  /* --force */
    TAKES_RESUME = 64, /* --resume */
    TAKES_ALL = 127
};

typedef struct command_syntax {
    const char *arguments;     /* for the usage line, such as "CASE.ini..." */
    const char *purpose;       /* a sentence or two for --help */
    size_t fewest, most;       /* arguments; SIZE_MAX for any number */
    unsigned shared;           /* TAKES_* */
    const command_option *own; /* may be NULL */
} command_syntax;

typedef struct command_line {
    word_list arguments;
    const char *output; /* NULL if not given */
    word_list sets, plugins;
    int threads;
    const char *device;
    bool quiet, force, resume, debug;
    bool renew;        /* --resume starts a stale run again, instead of refusing it */
    bool across_ranks; /* every rank opens the same simulation, and has a share of it */
} command_line;

/* Fills `line` and the targets of the command's own options. After --help it exits with 0, and after a mistake with
 * a message and 2. The lists last until the program ends. */
void command_parse(int argc, char **argv, const command_syntax *syntax, command_line *line);

/* ---- Messages (messages.c, errors.c) ---- */

/* Writes warnings to stderr, and notes too unless --quiet was given. */
weir_log command_log(void);
void command_set_quiet(bool quiet);
void command_say(weir_level level, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Records a failure, unless one is recorded already. Returns false. */
bool command_fail(weir_error *error, weir_status status, const char *format, ...) __attribute__((format(printf, 3, 4)));
/* Prints the error, if there is one, and returns the exit status that belongs to it. */
int command_status(const weir_error *error);

/* ---- Other programs (spawn.c) ---- */

enum { PROGRAM_MISSING = -1 };

/* Starts arguments[0], found on the PATH, without a shell. `arguments` ends with NULL. It starts in `folder` (NULL:
 * here) with no input, and prints to the open file `log`. Returns its process, or PROGRAM_MISSING. */
pid_t command_start(const char *const *arguments, const char *folder, int log);
/* Returns its exit status, 128 + the signal that ended it, or PROGRAM_MISSING. */
int command_wait(pid_t child);

#endif
