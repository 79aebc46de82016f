/* weir run: one case, into one folder. */
#include "shared/command/ranks.h"
#include "shared/runs/cases.h"

#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

static void print_summary(const weir_summary *summary, const char *folder)
{
    printf("Finished at t = %g s after %" PRId64 " steps of %" PRId64 " particles.\n", summary->time, summary->steps,
           summary->particles ? summary->particles : summary->present);
    printf("Took %.3g s: set-up %.3g, stepping %.3g, output %.3g; %.3g million particle-steps a second.\n",
           summary->setup_seconds + summary->stepping_seconds + summary->output_seconds, summary->setup_seconds,
           summary->stepping_seconds, summary->output_seconds,
           summary->particle_steps / summary->stepping_seconds / 1e6);
    printf("Walls: %" PRId64 " penetrated, %" PRId64 " corrected, %" PRId64 " removed.\n", summary->penetrated,
           summary->corrected, summary->removed);
    if (summary->iterations)
        printf("Pressure solves: %.1f iterations a step, %" PRId64 " unconverged.\n",
               (double)summary->iterations / (double)summary->steps, summary->unconverged);
    printf("Results are in %s\n", folder);
}

/* In a process of its own, so that nothing which befalls the report, such as a lack of memory, fails the run. */
static void report_run(const char *folder, bool quiet)
{
    g_autofree char *self = realpath("/proc/self/exe", NULL);
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "WEIR_MPI", "off", true);
    const char *loud[] = {self, "report", "--", folder, NULL}, *hushed[] = {self, "report", "-q", "--", folder, NULL};
    fflush(stdout);
    pid_t child;
    if (!self || posix_spawn(&child, self, NULL, NULL, (char **)(quiet ? hushed : loud), environment) != 0 ||
        command_wait(child) != 0)
        command_say(WEIR_WARNING,
                    "the report is not complete, which does not affect the results; "
                    "`weir report %s` writes it again",
                    folder);
}

/* The first rank goes ahead, so that a plugin's source is compiled once. */
static weir_catalog *load_plugins(const command_line *line, weir_error *error)
{
    const communicator *ranks = ranks_joined();
    if (ranks && ranks->rank && !ranks->agree(error))
        return NULL;
    weir_catalog *catalog = command_catalog(line, error);
    if (!ranks || ranks->rank || ranks->agree(error))
        return catalog;
    weir_catalog_close(catalog);
    return NULL;
}

int command_run(int argc, char **argv)
{
    static const command_syntax syntax = {
        .arguments = "CASE.ini",
        .purpose = "Runs one case. The results go to results/CASE, unless -o names another folder.\n"
                   "Ctrl-C finishes the step and saves a checkpoint.",
        .fewest = 1,
        .most = 1,
        .shared = TAKES_ALL};
    command_line line;
    command_parse(argc, argv, &syntax, &line);

    line.across_ranks = ranks_joined() != NULL;
    weir_error error = {0};
    char *folder = command_folder(line.arguments.words[0], &line);
    weir_config *config = command_config(line.arguments.words[0], &line, &error);
    bool same = config && ranks_share(folder, &error) && ranks_share_config(config, &error);
    weir_catalog *catalog = same ? load_plugins(&line, &error) : NULL;
    weir_summary summary = {0};
    if (catalog && command_run_case(config, catalog, &line, folder, "", &summary, &error))
        print_summary(&summary, folder);
    if (summary.steps && error.status != WEIR_BAD_INPUT && !summary.rank)
        report_run(folder, line.quiet || error.status != WEIR_OK);
    weir_catalog_close(catalog);
    weir_config_free(config);
    free(folder);
    return command_status(&error);
}
