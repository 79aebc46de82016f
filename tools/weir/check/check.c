/* weir check: sets a case up, takes no step, and says what a run would be. */
#include "shared/runs/cases.h"

#include <inttypes.h>
#include <stdlib.h>

static void print_case(weir_simulation *simulation, const char *folder, weir_error *error)
{
    for (weir_kind kind = WEIR_SOLVER; kind <= WEIR_SEARCH; kind++)
        printf("%-20s %s\n", weir_kind_name(kind), weir_pipeline(simulation, kind)->name);
    const weir_plugin *effect;
    const char *name;
    for (size_t k = 0; (effect = weir_effect_in_use(simulation, k, &name)); k++)
        printf("%-20s %s (%s)\n", "effect", effect->name, name);
    const weir_summary *summary = weir_summarise(simulation);
    printf("%-20s %" PRId64 " in %dD, and %" PRId64 " lattice sites left out\n", "particles", summary->particles,
           summary->dimension, summary->left_out);
    printf("%-20s %" PRId64 ", of which %" PRId64 " are awake\n", "boundary particles", summary->boundary_particles,
           summary->awake_boundary_particles);
    weir_run_plan plan;
    weir_plan_run(simulation, folder, &plan, error);
    printf("%-20s %.4g s at first, which with the output's times makes about %.0f steps\n", "time step", summary->dt,
           plan.steps);
    printf("%-20s %.3g MB for %.0f frames and the series\n", "disk needed", plan.bytes / 1e6, plan.frames);
    printf("%-20s %.3g MB for particles and lists\n", "memory needed", (double)summary->memory_bytes / 1e6);
    if (weir_scene_of(simulation)->open)
        printf("%-20s adds to the disk space and memory, which are for the particles at the start\n", "inflow");
    printf("%-20s %s (%s), threads: %d\n", "device", summary->device, summary->instruction_set, summary->threads);
}

/* A mistake in a variant would otherwise show only in `weir compare`. */
static bool check_variants(const weir_config *config, const weir_catalog *catalog, const command_line *line,
                           weir_error *error)
{
    bool good = true;
    for (size_t i = 0; good && i < weir_config_variant_count(config); i++) {
        weir_config *variant = weir_config_copy(config, error);
        good = variant && weir_config_apply_variant(variant, i, error) && command_override(variant, line, error) &&
               weir_config_check(variant, catalog, error);
        weir_config_free(variant);
    }
    return good;
}

int command_check(int argc, char **argv)
{
    static const command_syntax syntax = {.arguments = "CASE.ini",
                                          .purpose = "Checks a case without stepping it, and prints its pipeline, "
                                                     "particle counts, steps, memory and disk space.",
                                          .fewest = 1,
                                          .most = 1,
                                          .shared =
                                              TAKES_OUTPUT | TAKES_SET | TAKES_DEVICE | TAKES_PLUGINS | TAKES_QUIET};
    command_line line;
    command_parse(argc, argv, &syntax, &line);

    weir_error error = {0};
    char *folder = command_folder(line.arguments.words[0], &line);
    weir_config *config = command_config(line.arguments.words[0], &line, &error);
    weir_catalog *catalog = config ? command_catalog(&line, &error) : NULL;
    weir_simulation *simulation = catalog ? command_open(config, catalog, &line, &error) : NULL;
    if (simulation && check_variants(config, catalog, &line, &error))
        print_case(simulation, folder, &error);
    free(folder);
    weir_close(simulation);
    weir_catalog_close(catalog);
    weir_config_free(config);
    return command_status(&error);
}
