#include "output/inputs.h"

#include "config/config.h"
#include "plugins/catalog.h"

/* The meshes and motion tables that a case names, two for each wall and one for each water and effect. NULL where it
 * has none. */
static const char *input_file(const weir_case *description, size_t number)
{
    size_t walls = description->wall_count;
    if (number >= 2 * walls + description->water_count)
        return description->effects[number - 2 * walls - description->water_count].shape.file;
    if (number >= 2 * walls)
        return description->waters[number - 2 * walls].shape.file;
    return number % 2 ? description->walls[number / 2].motion.file : description->walls[number / 2].shape.file;
}

static size_t input_count(const weir_case *description)
{
    return 2 * description->wall_count + description->water_count + description->effect_count;
}

uint64_t *inputs_checksums(const weir_case *description, weir_error *error)
{
    uint64_t *checksums = allocate(input_count(description), sizeof *checksums, error);
    for (size_t k = 0; checksums && k < input_count(description); k++)
        checksums[k] = input_file(description, k) ? file_checksum(input_file(description, k)) : 0;
    return checksums;
}

bool inputs_match(const weir_case *description, const uint64_t *checksums, checkpoint *saved, refusal words,
                  weir_error *error)
{
    size_t bytes, count = checksums ? input_count(description) : 0;
    const uint64_t *earlier = checkpoint_get(saved, "output.inputs", &bytes);
    for (size_t k = 0; bytes == count * sizeof *earlier && k < count; k++)
        if (earlier[k] != checksums[k] && input_file(description, k))
            return fail(error, WEIR_BAD_INPUT, "cannot %s %s: %s has changed since the checkpoint%s", words.verb,
                        words.name, input_file(description, k), words.advice);
    return true;
}

void inputs_record(const weir_case *description, const uint64_t *checksums, checkpoint_writer *writer)
{
    uint64_t plugins[KIND_COUNT + MOST_SECTIONS];
    for (size_t k = 0; k < plugin_count(description); k++)
        plugins[k] = plugin_in_use(description, k)->checksum;
    checkpoint_put(writer, "output.plugins", plugins, plugin_count(description) * sizeof *plugins);
    checkpoint_put(writer, "output.inputs", checksums, input_count(description) * sizeof *checksums);
}

const char *plugin_changed(const weir_case *description, checkpoint *saved)
{
    size_t bytes;
    const uint64_t *checksums = checkpoint_get(saved, "output.plugins", &bytes);
    /* With another number of effects this is another case, which the settings tell better. */
    size_t count = bytes == plugin_count(description) * sizeof *checksums ? plugin_count(description) : KIND_COUNT;
    for (size_t k = 0; k < count && k < bytes / sizeof *checksums; k++)
        if (checksums[k] != plugin_in_use(description, k)->checksum)
            return plugin_in_use(description, k)->name;
    return NULL;
}

static bool is_input(const char *path, checkpoint *saved)
{
    size_t bytes;
    const uint64_t *checksums = checkpoint_get(saved, "output.inputs", &bytes);
    uint64_t checksum = file_checksum(path);
    for (size_t k = 0; checksum && k < bytes / sizeof *checksums; k++)
        if (checksums[k] == checksum)
            return true;
    return false;
}

/* Tries each ending of the old path under the folder and under each of its parents. The checksum decides. */
static bool find_moved(const char *old, const char *folder, checkpoint *saved, char found[PATH_MAX])
{
    for (const char *end = folder + strlen(folder); end; end = memrchr(folder, '/', (size_t)(end - folder)))
        for (const char *ending = old; ending; ending = strchr(ending + 1, '/'))
            if (snprintf(found, PATH_MAX, "%.*s%s", (int)(end - folder), folder, ending) < PATH_MAX &&
                is_input(found, saved))
                return true;
    return false;
}

bool relocate_inputs(weir_config *config, const char *folder, checkpoint *saved, weir_error *error)
{
    char absolute[PATH_MAX], found[PATH_MAX];
    if (!realpath(folder, absolute))
        return true;
    FOR_EACH_IN (section, config)
        FOR_EACH_IN (setting, section)
            if (setting->value[0] == '/' && access(setting->value, F_OK) != 0 &&
                find_moved(setting->value, absolute, saved, found)) {
                setting->value = pool_format(&config->memory, error, "%s", found);
                if (!setting->value)
                    return false;
            }
    return true;
}
