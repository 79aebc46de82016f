/* From a command line to a catalog, a config and a run. */
#include "shared/runs/cases.h"

#include "shared/command/memory.h"
#include "shared/command/progress.h"
#include "shared/compiler/compile.h"
#include "shared/compiler/sanitizers.h"
#include "shared/report/selection.h"

#include <stdlib.h>
#include <string.h>

/* What the catalog loads for one --plugins argument. The caller frees it. */
static char *loadable_path(const char *path, const command_line *line, weir_error *error)
{
    if (g_str_has_suffix(path, ".c"))
        return build_cached(path, line, error);
    return g_strdup(path);
}

weir_catalog *command_catalog(const command_line *line, weir_error *error)
{
    char *paths[line->plugins.count + 1];
    size_t count = 0;
    while (count < line->plugins.count && (paths[count] = loadable_path(line->plugins.words[count], line, error)))
        count++;
    weir_catalog *catalog = NULL;
    if (count == line->plugins.count)
        catalog = weir_catalog_open((const char *const *)paths, count, sanitizers_log(), error);
    while (count)
        free(paths[--count]);
    return catalog;
}

bool command_override(weir_config *config, const command_line *line, weir_error *error)
{
    bool good = true;
    for (size_t i = 0; good && i < line->sets.count; i++) {
        char *key = g_strdup(line->sets.words[i]), *value = key;
        strsep(&value, "=");
        good = value ? weir_config_set(config, key, value, "--set", error)
                     : command_fail(error, WEIR_BAD_INPUT, "--set %s: write section.key=value", key);
        free(key);
    }
    return good;
}

weir_config *command_config(const char *path, const command_line *line, weir_error *error)
{
    weir_config *config = weir_config_read(path, error);
    if (config && !command_override(config, line, error)) {
        weir_config_free(config);
        return NULL;
    }
    return config;
}

double config_number(const weir_config *config, const char *key)
{
    const char *text = weir_config_get(config, key);
    return text ? strtod(text + strspn(text, "([ "), NULL) : 0;
}

weir_config *config_refined(const weir_config *config, double factor, const char *origin, weir_error *error)
{
    double spacing = config_number(config, "simulation.spacing") * factor;
    double step = config_number(config, "simulation.time_step") * factor;
    weir_config *finer = weir_config_copy(config, error);
    if (finer && weir_config_set(finer, "simulation.spacing", phrase("%.15g", spacing), origin, error) &&
        (step == 0 || weir_config_set(finer, "simulation.time_step", phrase("%.15g", step), origin, error)))
        return finer;
    weir_config_free(finer);
    return NULL;
}

char *command_folder(const char *path, const command_line *line)
{
    if (line->output)
        return g_strdup(line->output);
    /* Without its leading dots, a name such as "...ini" cannot lead out of results/. */
    const char *name = basename(path);
    name += strspn(name, ".");
    const char *end = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    return *name ? g_strdup_printf("results/%.*s", (int)(end - name), name) : g_strdup("results/case");
}

weir_simulation *command_open(const weir_config *config, const weir_catalog *catalog, const command_line *line,
                              weir_error *error)
{
    weir_options options = {
        .size = sizeof options, .threads = line->threads, .device = line->device, .log = command_log()};
    options.across_ranks = line->across_ranks;
    return weir_open(config, catalog, &options, error);
}

/* Only a run that has started afresh takes step 1, and by then any earlier frames are gone. */
static bool after_step(void *replaced_folder, const weir_summary *summary)
{
    if (replaced_folder && summary->steps == 1 && !summary->rank)
        clear_products(replaced_folder);
    return progress_update(NULL, summary);
}

bool command_run_case(const weir_config *config, const weir_catalog *catalog, const command_line *line,
                      const char *folder, const char *label, weir_summary *summary, weir_error *error)
{
    if (summary)
        *summary = (weir_summary){0};
    weir_config *resumed = line->resume ? weir_config_resume(config, catalog, folder, error) : NULL;
    weir_simulation *simulation = command_open(resumed ? resumed : config, catalog, line, error);
    weir_config_free(resumed);
    if (!simulation)
        return false;
    weir_run_options options = {sizeof options, line->force, line->resume, after_step, .renew = line->renew};
    options.user = line->force || (line->resume && line->renew) ? (void *)folder : NULL;
    progress_begin(label, !line->quiet);
    bool finished = weir_run(simulation, folder, &options, error);
    progress_end();
    const weir_summary *end = weir_summarise(simulation);
    if (line->force && error->status == WEIR_FAILED && end->steps <= 1 && !end->rank)
        clear_products(folder);
    if (summary) {
        *summary = *weir_summarise(simulation);
        summary->device = line->device; /* the simulation's own strings go with it */
        summary->instruction_set = NULL;
    }
    weir_close(simulation);
    return finished;
}
