/* What a config meant to the release that began a run. */
#include "output/inputs.h"
#include "output/settings.h"
#include "plugins/catalog.h"

/* For each earlier version, the defaults that choose or tune a method. A scene's sections go by their kind. A key that
 * is added later belongs here too, if its default is not what that version did: spell its value as config.ini does. */
static const char *const earlier_defaults[SETTINGS_VERSION] = {
    [1] = "[simulation]\ntime_step = auto\nsettle = 0\nguard = on\nreference_speed = auto\nskin = auto\n"
          "jitter = 0\nseed = 1\n"
          "[pipeline]\nsolver = wcsph\nboundary = fixed-ghost\nsmoothing = constant\nneighbours = grid\n"
          "[fluid]\ndensity = 1000\nviscosity = 1e-06\nartificial_viscosity = 0.02\nbackground_pressure = auto\n"
          "[kernel]\ntype = wendland\nsupport = 2.2\n"
          "[output]\nboundary_particles = off\nfields = none\n"
          "[tank]\nslip = free\npivot = auto\nsmoothing = auto\n"
          "[solid]\nslip = free\npivot = auto\nsmoothing = auto\n"
          "[water]\npressure = auto\n"
          "[solver.wcsph]\nsound_speed = auto\nequation_of_state = tait\ndensity = continuity\ndiffusion = 0.1\n"
          "least_density = 0.8\ncourant = 0.35\n"
          "[solver.pcisph]\ntolerance = 0.001\nleast_iterations = 2\nmost_iterations = 100\ncourant = 0.2\n"
          "chebyshev = on\nrelaxation = 0.8\nwarm_start = off\n"
          "[solver.iisph]\ntolerance = 0.001\nleast_iterations = 2\nmost_iterations = 100\ncourant = 0.4\n"
          "chebyshev = on\nrelaxation = 0.8\nwarm_start = off\n"
          "[solver.dfsph]\ntolerance = 0.001\nleast_iterations = 2\nmost_iterations = 100\ncourant = 0.4\n"
          "chebyshev = on\nrelaxation = 0.8\nwarm_start = off\ndivergence_tolerance = 0.0003\n"
          "[boundary.clamp]\nwall_density = on\ngap = 0.25\n"
          "[boundary.fixed-ghost]\ninterpolation = normalised\n"
          "[boundary.mirror]\nleast_depth = 0.25\n"
          "[boundary.penalty]\nforce = lennard-jones\nstrength = auto\nstiffness = 0.25\ndamping = 0.5\n"
          "[boundary.static]\npressure = average\nlayers = auto\nsurplus = 0.08\n"
          "[smoothing.aslsph]\nrelaxation = auto\nsmallest = 1\nlargest = 1.5\n"
          "[smoothing.count]\nrelaxation = auto\nsmallest = 1\nlargest = 1.5\n"};

uint64_t settings_version(checkpoint *saved)
{
    size_t bytes;
    const uint64_t *version = checkpoint_get(saved, "output.version", &bytes);
    return bytes == sizeof *version && *version ? *version : 1;
}

/* Gives each section of the stored run, in `config`, the defaults of the run's version for the keys that it lacks. */
static bool add_defaults(weir_config *config, const weir_config *stored, uint64_t version, weir_error *error)
{
    if (version >= SETTINGS_VERSION)
        return true;
    memory_pool *memory = NULL;
    weir_config *defaults = weir_config_parse(earlier_defaults[version], CHECKPOINT_FILE, error);
    bool good = defaults != NULL;
    for (const config_section *section = stored->first; good && section; section = section->next) {
        bool is_of_scene = text_choice(section->kind, "tank|solid|water") >= 0;
        const config_section *usual = config_find_section(defaults, is_of_scene ? section->kind : section->title);
        if (!usual || (is_of_scene && !config_find_section(config, section->title)))
            continue;
        for (const config_setting *key = usual->first; good && key; key = key->next) {
            const config_setting *then = config_find(section, key->name);
            if (config_find(config_find_section(config, section->title), key->name))
                continue;
            const char *name = pool_format(&memory, error, "%s.%s", section->title, key->name);
            good = name && weir_config_set(config, name, then && is_automatic(key->value) ? then->value : key->value,
                                           CHECKPOINT_FILE, error);
        }
    }
    pool_free(memory);
    weir_config_free(defaults);
    return good;
}

weir_config *settings_stored(checkpoint *saved, weir_error *error)
{
    size_t bytes;
    const char *text = checkpoint_get(saved, "output.config", &bytes);
    weir_config *stored = bytes && !text[bytes - 1] ? weir_config_parse(text, CHECKPOINT_FILE, error) : NULL;
    if (!stored || add_defaults(stored, stored, settings_version(saved), error))
        return stored;
    weir_config_free(stored);
    return NULL;
}

/* The output intervals follow from the duration, which may have changed. All other automatic values come out the same
 * again, unless the run has an earlier version. */
static bool keep_automatic_values(weir_config *config, const weir_case *description, const weir_config *stored,
                                  uint64_t version, weir_error *error)
{
    FOR_EACH_IN (section, stored) {
        key_list list;
        if ((settings_keys(description, section, &list) && !config_find_section(config, section->title)) ||
            (version >= SETTINGS_VERSION && !text_same(section->kind, "output")))
            continue;
        for (const case_key *key = list.keys; key < list.keys + list.count; key++) {
            const config_setting *then = config_find(section, key->name);
            const config_setting *now = config_find(config_find_section(config, section->title), key->name);
            if (then && is_automatic(now ? now->value : key->fallback) &&
                !weir_config_set(config, then->key, then->value, CHECKPOINT_FILE, error))
                return false;
        }
    }
    return true;
}

/* NULL if the config does not describe a case with the checkpoint's plugins. */
static weir_config *migrate(const weir_config *config, const weir_catalog *catalog, const char *folder,
                            checkpoint *saved)
{
    weir_error error = {0};
    uint64_t version = settings_version(saved);
    weir_config *stored = settings_stored(saved, &error), *copy = stored ? weir_config_copy(config, &error) : NULL;
    weir_case *description =
        copy && add_defaults(copy, stored, version, &error) && relocate_inputs(copy, folder, saved, &error)
            ? case_create(copy, catalog, (weir_log){0}, &error)
            : NULL;
    if (!description || plugin_changed(description, saved) ||
        !keep_automatic_values(copy, description, stored, version, &error)) {
        weir_config_free(copy);
        copy = NULL;
    }
    case_free(description);
    weir_config_free(stored);
    return copy;
}

/* What is wrong with the config or the folder is for weir_open and weir_run to say. */
weir_config *weir_config_resume(const weir_config *config, const weir_catalog *catalog, const char *folder,
                                weir_error *error)
{
    output_folder visited = {folder, -1, false};
    MAPPED checkpoint saved = {0};
    weir_error ignored = {0};
    bool found = folder_visit(&visited, &ignored) && checkpoint_open(&saved, &visited, NULL, &ignored);
    weir_config *migrated = found ? migrate(config, catalog, folder, &saved) : NULL;
    folder_close(&visited);
    return migrated ? migrated : weir_config_copy(config, error);
}
