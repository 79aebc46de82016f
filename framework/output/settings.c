/* The resolved config as text, and whether a folder holds the same case. */
#include "output/settings.h"

#include "output/folder.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

char *settings_text(weir_simulation *simulation, weir_error *error)
{
    char *text = NULL;
    size_t bytes;
    FILE *file = open_memstream(&text, &bytes);
    if (file) {
        fputs(CONFIG_MARK ". Running this file repeats the run.\n", file);
        case_write(simulation_case(simulation), file);
    }
    if (file && fclose(file) == 0 && text)
        return text;
    fail(error, WEIR_FAILED, "out of memory for " CONFIG_FILE);
    return NULL;
}

static const char *value_of(const weir_config *config, const char *key)
{
    const char *value = weir_config_get(config, key);
    return value ? value : "not set";
}

static bool differs(const weir_config *one, const weir_config *other, const char *key)
{
    return strcmp(value_of(one, key), value_of(other, key)) != 0;
}

/* Whether the key is one that a later release or plugin has added. A resolved config holds all the keys of its
 * sections, but for those that name a file or a wall; and the sections of the scene are the user's. */
static bool is_newer(const weir_config *earlier, const char *key)
{
    const char *name = strrchr(key, '.');
    if (weir_config_get(earlier, key) || strcmp(name, ".motion") == 0 || strcmp(name, ".on") == 0)
        return false;
    for (size_t k = 0; k < weir_config_count(earlier); k++)
        if (strncmp(weir_config_key(earlier, k), key, (size_t)(name + 1 - key)) == 0 &&
            !strchr(weir_config_key(earlier, k) + (name + 1 - key), '.'))
            return true;
    static const char *const of_scene[] = {"tank.", "solid.", "water.", "probe."};
    for (size_t k = 0; k < sizeof of_scene / sizeof *of_scene; k++)
        if (strncmp(key, of_scene[k], strlen(of_scene[k])) == 0)
            return false;
    return true;
}

/* The key at `*index` or the next that has to match, or NULL after the last. */
static const char *next_binding_key(const weir_config *config, const weir_config *earlier, size_t *index,
                                    bool end_moved)
{
    static const char *const free_keys[] = {"simulation.duration", "simulation.steps", "output.checkpoint_interval",
                                            "output.interval", "output.series_interval"};
    while (*index < weir_config_count(config)) {
        const char *key = weir_config_key(config, (*index)++);
        bool binding = !is_newer(earlier, key);
        for (size_t i = 0; i < (end_moved ? 5 : 3); i++)
            binding &= strcmp(key, free_keys[i]) != 0;
        if (binding)
            return key;
    }
    return NULL;
}

/* In order, because the order of the sections numbers the walls and the columns. */
static bool compare(const weir_config *earlier, const weir_config *present, const char *folder, weir_error *error)
{
    bool end_moved = differs(earlier, present, "simulation.duration") || differs(earlier, present, "simulation.steps");
    for (size_t earlier_index = 0, present_index = 0;;) {
        const char *keys[] = {next_binding_key(earlier, earlier, &earlier_index, end_moved),
                              next_binding_key(present, earlier, &present_index, end_moved)};
        for (int i = 0; i < 2; i++)
            if (keys[i] && differs(earlier, present, keys[i]))
                return fail(error, WEIR_BAD_INPUT,
                            "cannot resume %s, which holds another case: %s was %.200s and is now %.200s; "
                            "--force starts the run again",
                            folder, keys[i], value_of(earlier, keys[i]), value_of(present, keys[i]));
        if (!keys[0] || !keys[1])
            return true;
        if (strcmp(keys[0], keys[1]) != 0)
            return fail(error, WEIR_BAD_INPUT,
                        "cannot resume %s: the sections' order has changed, so that %s precedes %s", folder, keys[1],
                        keys[0]);
    }
}

bool settings_match(const weir_config *earlier, weir_simulation *simulation, const char *folder, weir_error *error)
{
    char *text = settings_text(simulation, error);
    weir_config *present = text ? weir_config_parse(text, CONFIG_FILE, error) : NULL;
    bool same = present && compare(earlier, present, folder, error);
    weir_config_free(present);
    free(text);
    return same;
}

/* The meshes and motion tables that a case names, two for each wall and one for each water. NULL where it has none. */
static const char *input_file(const weir_case *description, size_t number)
{
    size_t walls = description->wall_count;
    if (number >= 2 * walls)
        return description->waters[number - 2 * walls].shape.file;
    return number % 2 ? description->walls[number / 2].motion.file : description->walls[number / 2].shape.file;
}

input_checksums inputs_read(const weir_case *description, weir_error *error)
{
    size_t count = 2 * description->wall_count + description->water_count;
    input_checksums inputs = {allocate(count, sizeof *inputs.of, error), count * sizeof *inputs.of};
    for (size_t k = 0; inputs.of && k < count; k++) {
        FILE *file = input_file(description, k) ? fopen(input_file(description, k), "rbe") : NULL;
        Bytef chunk[1 << 14];
        for (size_t bytes; file && (bytes = fread(chunk, 1, sizeof chunk, file));)
            inputs.of[k] = crc32_z(inputs.of[k], chunk, bytes);
        if (file)
            fclose(file);
    }
    return inputs;
}

bool inputs_match(input_checksums earlier, input_checksums present, const weir_case *description, const char *folder,
                  weir_error *error)
{
    for (size_t k = 0; earlier.bytes == present.bytes && k < present.bytes / sizeof *present.of; k++)
        if (earlier.of[k] != present.of[k] && input_file(description, k))
            return fail(error, WEIR_BAD_INPUT,
                        "cannot resume %s: %s has changed since the checkpoint; --force starts the run again", folder,
                        input_file(description, k));
    return true;
}

const weir_plugin *weir_pipeline(weir_simulation *simulation, weir_kind kind)
{
    return kind >= WEIR_SOLVER && kind <= WEIR_SEARCH ? simulation_case(simulation)->pipeline[kind].plugin : NULL;
}
