/* The weir command: it picks a subcommand. */
#include "shared/command/command.h"
#include "shared/command/crash.h"
#include "shared/command/ranks.h"
#include "shared/compiler/sanitizers.h"

#include <malloc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

static const struct {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *summary;
} commands[] = {
    {"run", command_run, "run one case"},
    {"report", command_report, "write a run's report again"},
    {"compare", command_compare, "run several variants, and report on them side by side"},
    {"converge", command_converge, "run ever finer spacings, and report the errors and their order"},
    {"score", command_score, "put walls through the standard trials"},
    {"bench", command_bench, "time the benchmark cases"},
    {"check", command_check, "check a case without stepping it"},
    {"inspect", command_inspect, "draw a wall's particles, normals, lookouts and fields, close up"},
    {"plugins", command_plugins, "list the plugins, or describe one"},
    {"new", command_new, "write a working plugin to start from"},
    {"build", command_build, "compile a plugin"},
    {"render", command_render, "draw a run's frames as pictures and an animation"},
    {"surface", command_surface, "write the water's surface in each frame as a mesh"},
};
enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

/* Idle OpenMP threads spin for a long time by default, which on a shared machine takes the cores from the threads that
 * they wait for. libgomp reads its settings before main() starts, so the program has to start again. */
static void shorten_spinning(char **argv)
{
    if (getenv("OMP_WAIT_POLICY") || getenv("GOMP_SPINCOUNT") || setenv("GOMP_SPINCOUNT", "2000", 0) != 0)
        return;
    execv((const char *)getauxval(AT_EXECFN), argv); // NOLINT(performance-no-int-to-ptr): it is an address
}

static void print_usage(FILE *file)
{
    fputs("Usage: weir COMMAND [OPTIONS] ...\n\nSimulates water by smoothed particle hydrodynamics.\n\nCommands:\n",
          file);
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        fprintf(file, "  %-9s %s\n", commands[i].name, commands[i].summary);
    fputs("\n`weir COMMAND --help` gives a command's options, and `weir --version` the version.\n", file);
}

static int refuse_command(const char *word)
{
    const char *names[COMMAND_COUNT + 2] = {"--help", "--version"};
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        names[i + 2] = commands[i].name;
    weir_error error = {0};
    if (strcasestr(word, ".ini"))
        command_fail(&error, WEIR_BAD_INPUT, "a command comes first; did you mean `weir run %s`?", word);
    command_fail(&error, WEIR_BAD_INPUT, "there is no command \"%s\"; did you mean %s?\nSee `weir --help`.", word,
                 weir_nearest_name(word, names, COMMAND_COUNT + 2));
    return command_status(&error);
}

static int dispatch(int argc, char **argv)
{
    bool help = strcmp(argv[0], "help") == 0 || strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0;
    if (help && argc == 1) {
        print_usage(stdout);
        return WEIR_OK;
    }
    if (strcmp(argv[0], "--version") == 0) {
        printf("weir %s (plugin ABI %d.%d)\n", weir_version(), WEIR_ABI_MAJOR, WEIR_ABI_MINOR);
        return WEIR_OK;
    }
    char *name = argv[help ? 1 : 0];
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(name, commands[i].name) == 0)
            return help ? commands[i].run(2, (char *[]){name, "--help", NULL}) : commands[i].run(argc, argv);
    return refuse_command(name);
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_usage(stderr);
        return WEIR_BAD_INPUT;
    }
    shorten_spinning(argv);
    sanitizers_prepare(argv);
    crash_watch();
    mallopt(M_MMAP_THRESHOLD, 1 << 20); /* glibc would raise it, and keep freed arrays resident */
    signal(SIGXFSZ, SIG_IGN);           /* a limit on file size is then an error to report, like a full disk */
    weir_error error = {0};
    int status = ranks_begin(argv[1], &error) ? dispatch(argc - 1, argv + 1) : command_status(&error);
    if (status != WEIR_OK || (fflush(stdout) == 0 && !ferror(stdout)))
        return status;
    perror("weir: error: cannot write the results");
    return WEIR_FAILED;
}
