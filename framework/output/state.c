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
    bool of_run = !checkpoint_fault(&earlier, NULL, error) && checkpoint_get(&earlier, "output.state", &(size_t){0});
    return (!of_run && earlier.data && folder_file_says(&here, path, CHECKPOINT_MARK)) ||
           fail(error, WEIR_BAD_INPUT, "saving would replace %s, which is %s; choose another name", path,
                of_run ? "a run's checkpoint" : "not a saved state");
}

static void put_case(checkpoint_writer *writer, weir_error *error)
{
    const weir_case *description = simulation_case(writer->simulation);
    SCOPED char *settings = settings_text(writer->simulation, error);
    SCOPED uint64_t *checksums = inputs_checksums(description, error);
    if (!settings || !checksums)
        return;
    checkpoint_put(writer, "output.config", settings, strlen(settings) + 1);
    checkpoint_put(writer, "output.version", &(uint64_t){SETTINGS_VERSION}, sizeof(uint64_t));
    inputs_record(description, checksums, writer);
}

static void save(weir_simulation *simulation, const char *path, weir_error *error)
{
    output_folder folder = {"", AT_FDCWD, simulation_ranks(simulation)->rank == 0};
    if (folder.writes)
        may_replace(path, error);
    char stem[PATH_MAX + 1];
    snprintf(stem, sizeof stem, "%s.partial", path);
    checkpoint_writer writer = {simulation, &folder, .name = path};
    if (!checkpoint_begin(&writer, stem, false, error))
        error->status = WEIR_BAD_INPUT;
    else if (folder.writes)
        put_case(&writer, error);
    checkpoint_end(&writer, error);
}

static void check_state(weir_simulation *simulation, checkpoint *saved, const char *path, weir_error *error)
{
    const weir_case *description = simulation_case(simulation);
    const char *fault = checkpoint_fault(saved, simulation_ranks(simulation), error);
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
        checkpoint_restore(&saved, simulation, error);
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
