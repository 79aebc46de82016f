/* The settings of a config, and the overrides and variants that are laid over them. */
#include "input/config.h"
#include "input/keys.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

weir_config *config_create(const char *name, weir_error *error)
{
    weir_config *config = allocate(1, sizeof *config, error);
    if (config && (config->name = pool_format(&config->memory, error, "%s", name)))
        return config;
    free(config);
    return NULL;
}

void weir_config_free(weir_config *config)
{
    if (config)
        pool_free(config->memory);
    free(config);
}

config_section *config_find_section(const weir_config *config, const char *title)
{
    locale_t plain = text_locale();
    for (size_t i = 0; i < config->count; i++)
        if (strcasecmp_l(config->sections[i].title, title, plain) == 0)
            return &config->sections[i];
    return NULL;
}

config_setting *config_find(const config_section *section, const char *name)
{
    for (size_t i = 0; section && i < section->count; i++)
        if (text_same(section->settings[i].name, name))
            return &section->settings[i];
    return NULL;
}

static bool is_variant(const config_section *section)
{
    return strcmp(section->kind, "variant") == 0;
}

static char *lower_case(char *text)
{
    for (char *at = text; *at; at++)
        *at = (char)tolower_l((unsigned char)*at, text_locale());
    return text;
}

/* The array, with room for one more: it moves whenever its count reaches a power of two. */
static void *with_room(weir_config *config, void *array, size_t count, size_t size, weir_error *error)
{
    if (count & (count - 1))
        return array;
    void *larger = pool_take(&config->memory, count ? 2 * count : 1, size, error);
    return larger && count ? memcpy(larger, array, count * size) : larger;
}

static bool check_name(const char *name, const char *where, weir_error *error)
{
    if (strlen(name) > LONGEST_NAME)
        return fail(error, WEIR_BAD_INPUT, "%s: a name is longer than the limit of %d bytes", where, LONGEST_NAME);
    for (const char *at = name; *at; at++)
        if (*at == ']' || iscntrl_l((unsigned char)*at, text_locale()))
            return fail(error, WEIR_BAD_INPUT, "%s: a name cannot hold ] or a control character", where);
    return true;
}

static bool check_room(const weir_config *config, const config_section *added, weir_error *error)
{
    size_t variants = 0;
    for (size_t i = 0; is_variant(added) && i < config->count; i++)
        variants += is_variant(&config->sections[i]);
    if (variants == MOST_VARIANTS)
        return fail(error, WEIR_BAD_INPUT, "%s: more variants than the limit of %d", added->where, MOST_VARIANTS);
    if (config->count == MOST_SECTIONS)
        return fail(error, WEIR_BAD_INPUT, "%s: more sections than the limit of %d", added->where, MOST_SECTIONS);
    return true;
}

config_section *config_open_section(weir_config *config, const char *title, const char *where, weir_error *error)
{
    char *words = check_name(title, where, error) ? pool_format(&config->memory, error, "%s", title) : NULL;
    if (!words)
        return NULL;
    config_section added = {.kind = lower_case(text_trim(strsep(&words, ".")))};
    added.name = words ? text_trim(words) : "";
    added.title = pool_format(&config->memory, error, "%s%s%s", added.kind, *added.name ? "." : "", added.name);
    added.where = pool_format(&config->memory, error, "%s", where);
    if (!added.title || !added.where)
        return NULL;
    config_section *known = config_find_section(config, added.title);
    if (known || !check_room(config, &added, error))
        return known;
    config_section *sections = with_room(config, config->sections, config->count, sizeof added, error);
    if (!sections)
        return NULL;
    config->sections = sections;
    sections[config->count] = added;
    return &sections[config->count++];
}

bool config_put(weir_config *config, config_section *section, config_setting setting, weir_error *error)
{
    if (!check_name(setting.name, setting.where, error))
        return false;
    char *key = pool_format(&config->memory, error, "%s.%s", section->title, setting.name);
    setting.value = pool_format(&config->memory, error, "%s", setting.value);
    setting.where = pool_format(&config->memory, error, "%s", setting.where);
    setting.folder = pool_format(&config->memory, error, "%s", setting.folder);
    if (!key || !setting.value || !setting.where || !setting.folder)
        return false;
    lower_case(strrchr(key, '.'));
    setting.key = key;
    setting.name = key + strlen(section->title) + 1;

    config_setting *place = config_find(section, setting.name);
    if (!place) {
        if (section->count == MOST_KEYS_IN_SECTION)
            return fail(error, WEIR_BAD_INPUT, "%s: more keys in one section than the limit of %d", setting.where,
                        MOST_KEYS_IN_SECTION);
        config_setting *settings = with_room(config, section->settings, section->count, sizeof setting, error);
        if (!settings)
            return false;
        section->settings = settings;
        place = &settings[section->count++];
    }
    *place = setting;
    return true;
}

bool config_lay_over(weir_config *lower, const weir_config *upper, weir_error *error)
{
    for (size_t i = 0; i < upper->count; i++) {
        const config_section *from = &upper->sections[i];
        config_section *to = config_open_section(lower, from->title, from->where, error);
        if (!to)
            return false;
        for (size_t k = 0; k < from->count; k++) {
            config_setting setting = from->settings[k];
            setting.layer += lower->layers;
            if (!config_put(lower, to, setting, error))
                return false;
        }
    }
    lower->layers += upper->layers;
    lower->name = pool_format(&lower->memory, error, "%s", upper->name);
    return lower->name != NULL;
}

weir_config *weir_config_copy(const weir_config *config, weir_error *error)
{
    weir_config *copy = config_create(config->name, error);
    if (copy && config_lay_over(copy, config, error))
        return copy;
    weir_config_free(copy);
    return NULL;
}

char *config_split_key(char *key, const char *where, weir_error *error)
{
    char *dot = strrchr(key, '.');
    if (!dot || dot == key || !dot[1]) {
        fail(error, WEIR_BAD_INPUT, "%s: \"%.150s\" is not of the form section.key; did you mean %s?", where, key,
             keys_nearest(key).text);
        return NULL;
    }
    *dot = '\0';
    return text_trim(dot + 1);
}

/* The setting's name is "section.key". */
static bool override(weir_config *config, config_setting setting, weir_error *error)
{
    char *title = pool_format(&config->memory, error, "%s", setting.name);
    if (!title || !(setting.name = config_split_key(title, setting.where, error)))
        return false;
    if (strncasecmp_l(text_trim(title), "variant.", 8, text_locale()) == 0 || text_same(setting.name, "extends"))
        return fail(error, WEIR_BAD_INPUT, "%s: %s.%s cannot be overridden: extends and variants belong to a file",
                    setting.where, title, setting.name);
    config_section *section = config_open_section(config, title, setting.where, error);
    setting.layer = config->layers;
    return section && config_put(config, section, setting, error);
}

bool weir_config_set(weir_config *config, const char *key, const char *value, const char *origin, weir_error *error)
{
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder))
        return fail(error, WEIR_BAD_INPUT, "cannot find the working directory: %s", strerror(errno));
    char *text = pool_format(&config->memory, error, "%s", value);
    if (!text)
        return false;
    text = text_trim(text);
    const char *rest = config_unquote(text);
    bool is_quoted_whole = rest && (rest == text || !*rest);
    config_setting setting = {
        .name = key, .value = is_quoted_whole ? text : value, .where = origin ? origin : "override", .folder = folder};
    bool done = override(config, setting, error);
    config->layers++;
    return done;
}

const char *weir_config_get(const weir_config *config, const char *key)
{
    for (size_t i = 0; i < config->count; i++)
        for (size_t k = 0; k < config->sections[i].count; k++)
            if (text_same(config->sections[i].settings[k].key, key))
                return config->sections[i].settings[k].value;
    return NULL;
}

size_t weir_config_count(const weir_config *config)
{
    size_t count = 0;
    for (size_t i = 0; i < config->count; i++)
        count += is_variant(&config->sections[i]) ? 0 : config->sections[i].count;
    return count;
}

const char *weir_config_key(const weir_config *config, size_t index)
{
    for (size_t i = 0; i < config->count; i++) {
        size_t count = is_variant(&config->sections[i]) ? 0 : config->sections[i].count;
        if (index < count)
            return config->sections[i].settings[index].key;
        index -= count;
    }
    return NULL;
}

static bool is_live_variant(const config_section *section)
{
    return is_variant(section) && section_is_enabled(section);
}

static const config_section *find_variant(const weir_config *config, size_t index)
{
    for (size_t i = 0; i < config->count; i++)
        if (is_live_variant(&config->sections[i]) && index-- == 0)
            return &config->sections[i];
    return NULL;
}

size_t weir_config_variant_count(const weir_config *config)
{
    size_t count = 0;
    for (size_t i = 0; i < config->count; i++)
        count += is_live_variant(&config->sections[i]);
    return count;
}

const char *weir_config_variant_name(const weir_config *config, size_t index)
{
    const config_section *variant = find_variant(config, index);
    return variant ? variant->name : NULL;
}

bool weir_config_apply_variant(weir_config *config, size_t index, weir_error *error)
{
    const config_section *found = find_variant(config, index);
    if (!found)
        return fail(error, WEIR_BAD_INPUT, "%s has no variant number %zu", config->name, index);
    config_section variant = *found; /* the sections may move */
    for (size_t i = 0; i < variant.count; i++)
        if (!text_same(variant.settings[i].name, "enabled") && !override(config, variant.settings[i], error))
            return false;
    config->layers++;
    return true;
}
