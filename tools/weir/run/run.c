/* weir run: one case, into one folder. */
#include "run/reporter.h"
#include "shared/command/ranks.h"
#include "shared/runs/cases.h"

#include <inttypes.h>
#include <stdlib.h>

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
    if (summary->entered || summary->left)
        printf("Openings: %" PRId64 " entered, %" PRId64 " left, %" PRId64 " present.\n", summary->entered,
               summary->left, summary->present);
    if (summary->iterations)
        printf("Pressure solves: %.1f iterations a step, %" PRId64 " unconverged.\n",
               (double)summary->iterations / (double)summary->steps, summary->unconverged);
    printf("Results are in %s\n", folder);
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

    weir_error error = {0};
    char *folder = command_folder(line.arguments.words[0], &line);
    weir_config *config = command_config(line.arguments.words[0], &line, &error);
    weir_catalog *catalog = config ? command_catalog(&line, &error) : NULL;
    reporter report = reporter_start(folder, catalog && !ranks_silent());
    bool same = ranks_join(&error) && catalog && ranks_share(folder, &error) && ranks_share_config(config, &error);
    line.across_ranks = ranks_joined() != NULL;
    weir_summary summary = {0};
    if (same && command_run_case(config, catalog, &line, folder, "", &summary, &error))
        print_summary(&summary, folder);
    bool has_results = summary.steps && error.status != WEIR_BAD_INPUT;
    reporter_finish(report, !has_results || summary.rank            ? NO_REPORT
                            : line.quiet || error.status != WEIR_OK ? QUIET_REPORT
                                                                    : FULL_REPORT);
    weir_catalog_close(catalog);
    weir_config_free(config);
    free(folder);
    return command_status(&error);
}
