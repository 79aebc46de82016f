/* Runs or resumes many cases across the ranks, so that MPI starts once for all. Each argument is a run:
 * "CASE.ini; FOLDER; KEY=VALUE; ...". The key `stop` interrupts it at that step, by the last rank's wish, and
 * `device` names the device. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <weir/weir.h>

static bool before_stop(void *step, const weir_summary *summary)
{
    return summary->steps != *(int64_t *)step || summary->rank != summary->ranks - 1;
}

static void run(char *words, const weir_catalog *catalog, weir_error *error)
{
    weir_config *config = weir_config_read(strsep(&words, ";"), error);
    const char *folder = strsep(&words, ";");
    const char *device = NULL;
    int64_t stop = 0;
    for (char *value; config && (value = strsep(&words, ";"));) {
        const char *key = strsep(&value, "=");
        key += strspn(key, " ");
        if (value && strcmp(key, "stop") == 0)
            stop = strtol(value, NULL, 10);
        else if (strcmp(key, "device") == 0)
            device = value;
        else if (value)
            weir_config_set(config, key, value, "the test", error);
    }
    weir_options options = {
        .size = sizeof options, .threads = 1, .device = device, .across_ranks = getenv("OMPI_COMM_WORLD_SIZE")};
    weir_simulation *simulation = error->status == WEIR_OK ? weir_open(config, catalog, &options, error) : NULL;
    weir_run_options how = {.size = sizeof how, .resume = true, .progress = before_stop, .user = &stop};
    if (simulation && folder)
        weir_run(simulation, folder + strspn(folder, " "), &how, error);
    if (stop && error->status == WEIR_INTERRUPTED)
        *error = (weir_error){0};
    weir_close(simulation);
    weir_config_free(config);
}

int main(int argc, char **argv)
{
    weir_error error = {0};
    weir_catalog *catalog = weir_catalog_open(NULL, 0, (weir_log){0}, &error);
    for (int k = 1; k < argc && error.status == WEIR_OK; k++) {
        char *words = strdup(argv[k]);
        run(words, catalog, &error);
        free(words);
        if (error.status != WEIR_OK)
            fprintf(stderr, "%s: %s\n", argv[k], error.message);
    }
    weir_catalog_close(catalog);
    return (int)error.status;
}
