/* weir_save and weir_restore: a checkpoint in a file of its own, with no output folder round it. */
#include "config/text.h"
#include "output/inputs.h"
#include "output/settings.h"

static const output_folder here = {"", AT_FDCWD, true};

/* A run's checkpoint knows how far its other files have come, which a state does not. */
static bool may_replace(const char *path, weir_error *error)
{
    struct stat status;
    if (stat(path, &status) != 0 || (S_ISREG(status.st_mode) && status.st_size == 0))
        return true;
    MAPPED checkpoint earlier = file_map(&here, path, &(weir_error){0});
    bool of_run = !checkpoint_fault(&earlier, false) && checkpoint_get(&earlier, "output.state", &(size_t){0});
    return (!of_run && earlier.data && folder_file_says(&here, path, CHECKPOINT_MARK)) ||
           fail(error, WEIR_BAD_INPUT, "saving would replace %s, which is %s; choose another name", path,
                of_run ? "a run's checkpoint" : "not a saved state");
}

/* Under a name of this thread's own, since nothing locks the folder. */
static FILE *begin_state(const char *path, char draft[PATH_MAX], weir_error *error)
{
    if (!may_replace(path, error))
        return NULL;
    errno = ENAMETOOLONG;
    bool fits = snprintf(draft, PATH_MAX, "%s.%d.partial", path, (int)gettid()) < PATH_MAX;
    FILE *file = fits ? fopen(draft, "wbe") : NULL;
    if (!file)
        fail(error, WEIR_BAD_INPUT, "cannot write %s: %m", path);
    return file;
}

static void write_state(weir_simulation *simulation, FILE *file, weir_error *error)
{
    const weir_case *description = simulation_case(simulation);
    SCOPED char *settings = settings_text(simulation, error);
    SCOPED uint64_t *checksums = inputs_checksums(description, error);
    checkpoint_writer writer = checkpoint_begin(file);
    if (settings && checksums) {
        checkpoint_put(&writer, "output.config", settings, strlen(settings) + 1);
        checkpoint_put(&writer, "output.version", &(uint64_t){SETTINGS_VERSION}, sizeof(uint64_t));
        inputs_record(description, checksums, &writer);
    }
    simulation_save(simulation, checkpoint_put, &writer, error);
    checkpoint_end(&writer);
}

static void save(weir_simulation *simulation, const char *path, weir_error *error)
{
    const communicator *ranks = simulation_ranks(simulation);
    char draft[PATH_MAX];
    FILE *file = ranks->rank ? NULL : begin_state(path, draft, error);
    if (!ranks->agree(error) && !file)
        return;
    if (!file) {
        simulation_save(simulation, NULL, NULL, error);
        return;
    }
    if (!has_failed(error))
        write_state(simulation, file, error);
    bool whole = fflush(file) == 0 && !ferror(file) && fsync(fileno(file)) == 0;
    if (fclose(file) == 0 && whole && !has_failed(error) && rename(draft, path) == 0)
        return;
    fail(error, WEIR_FAILED, "cannot write %s: %m", path);
    unlink(draft);
}

static void check_state(weir_simulation *simulation, checkpoint *saved, const char *path, weir_error *error)
{
    const weir_case *description = simulation_case(simulation);
    const char *fault = checkpoint_fault(saved, true);
    weir_config *earlier = fault ? NULL : settings_stored(saved, error);
    if (!earlier) {
        fail(error, WEIR_BAD_INPUT, "%s %s", path, fault ? fault : "is damaged: it does not say what case it holds");
        return;
    }
    refusal words = {"restore", path, ""};
    SCOPED uint64_t *checksums = inputs_checksums(description, error);
    if (settings_match(earlier, simulation, words, &(bool){0}, error) &&
        inputs_match(description, checksums, saved, words, error) && plugin_changed(description, saved))
        fail(error, WEIR_BAD_INPUT, "cannot restore %s: the plugin %s has changed since it was saved", path,
             plugin_changed(description, saved));
    weir_config_free(earlier);
}

static void restore(weir_simulation *simulation, const char *path, weir_error *error)
{
    if (weir_summarise(simulation)->steps) {
        fail(error, WEIR_BAD_INPUT, "weir_restore needs a simulation that has taken no step");
        return;
    }
    MAPPED checkpoint saved = file_map(&here, path, error);
    check_state(simulation, &saved, path, error);
    if (simulation_ranks(simulation)->agree(error))
        simulation_restore(simulation, checkpoint_get, &saved, error);
}

/* The settings have decimal points, whatever locale the embedding program has chosen. */
static bool carry_out(void (*task)(weir_simulation *, const char *, weir_error *), weir_simulation *simulation,
                      const char *path, weir_error *error)
{
    locale_t before = uselocale(text_locale());
    weir_error outcome = {0};
    task(simulation, path, &outcome);
    simulation_ranks(simulation)->conclude(&outcome);
    uselocale(before);
    return !has_failed(&outcome) || fail(error, outcome.status, "%s", outcome.message);
}

bool weir_save(weir_simulation *simulation, const char *path, weir_error *error)
{
    return carry_out(save, simulation, path, error);
}

bool weir_restore(weir_simulation *simulation, const char *path, weir_error *error)
{
    return carry_out(restore, simulation, path, error);
}
