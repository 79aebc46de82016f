/* The settings of a config, and the overrides and variants that are laid over them. */
#include "config/config.h"
#include "config/keys.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define copy_of(text) pool_format(&config->memory, error, "%s", text)

weir_config *config_create(const char *name, weir_error *error)
{
    weir_config *config = allocate(1, sizeof *config, error);
    if (config && (config->name = copy_of(name)))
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
    config_section *section = config->first;
    while (section && !text_same(section->title, title))
        section = section->next;
    return section;
}

config_setting *config_find(const config_section *section, const char *name)
{
    config_setting *setting = section ? section->first : NULL;
    while (setting && !text_same(setting->name, name))
        setting = setting->next;
    return setting;
}

const char *const effect_sections[] = {"effect", "inlet", "outlet", NULL};

bool is_effect_kind(const char *kind)
{
    for (const char *const *each = effect_sections; *each; each++)
        if (strcmp(kind, *each) == 0)
            return true;
    return false;
}

bool section_is_effect(const config_section *section)
{
    return is_effect_kind(section->kind);
}

bool section_is_variant(const config_section *section)
{
    return strcmp(section->kind, "variant") == 0;
}

bool section_is_enabled(const config_section *section)
{
    const config_setting *setting = config_find(section, "enabled");
    return !setting || value_switch(setting->value) != 0; /* a bad value is reported with the section's other keys */
}

static char *lower_case(char *text)
{
    for (char *at = text; *at; at++)
        *at = (char)tolower_l((unsigned char)*at, text_locale());
    return text;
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

static bool check_room(int count, int limit, const char *what, const char *where, weir_error *error)
{
    return count < limit || fail(error, WEIR_BAD_INPUT, "%s: more %s than the limit of %d", where, what, limit);
}

config_section *config_open_section(weir_config *config, const char *title, const char *where, weir_error *error)
{
    char *words = check_name(title, where, error) ? copy_of(title) : NULL;
    config_section *added = pool_take(&config->memory, 1, sizeof *added, error), **link = &config->first;
    if (!words || !added || !(added->where = copy_of(where)))
        return NULL;
    added->kind = lower_case(text_trim(strsep(&words, ".")));
    added->name = words ? text_trim(words) : "";
    if (!(added->title =
              pool_format(&config->memory, error, *added->name ? "%s.%s" : "%s%s", added->kind, added->name)))
        return NULL;
    int count = 0, variants = 0;
    for (; *link && !text_same((*link)->title, added->title); link = &(*link)->next, count++)
        variants += section_is_variant(*link) && section_is_variant(added);
    if (!*link && check_room(variants, MOST_VARIANTS, "variants", where, error) &&
        check_room(count, MOST_SECTIONS, "sections", where, error))
        *link = added;
    return *link;
}

config_setting *config_put(weir_config *config, config_section *section, config_setting setting, weir_error *error)
{
    config_setting *added = pool_take(&config->memory, 1, sizeof *added, error), **link = &section->first;
    char *key = pool_format(&config->memory, error, "%s.%s", section->title, setting.name);
    int count = 0;
    for (; *link && !text_same((*link)->name, setting.name); link = &(*link)->next)
        count++;
    if (!added || !key || !check_name(setting.name, setting.where, error) ||
        !check_room(count, MOST_KEYS_IN_SECTION, "keys in one section", setting.where, error))
        return NULL;
    lower_case(strrchr(key, '.'));
    *added = (config_setting){.key = key,
                              .name = key + strlen(section->title) + 1,
                              .value = copy_of(setting.value),
                              .where = copy_of(setting.where),
                              .folder = copy_of(setting.folder),
                              .layer = setting.layer,
                              .next = *link ? (*link)->next : NULL};
    return added->value && added->where && added->folder ? *link = added : NULL;
}

bool config_lay_over(weir_config *lower, const weir_config *upper, weir_error *error)
{
    FOR_EACH_IN (from, upper) {
        config_section *to = config_open_section(lower, from->title, from->where, error);
        if (!to)
            return false;
        FOR_EACH_IN (setting, from) {
            config_setting *copy = config_put(lower, to, *setting, error);
            if (!copy)
                return false;
            copy->layer += lower->layers;
        }
    }
    lower->layers += upper->layers;
    return (lower->name = pool_format(&lower->memory, error, "%s", upper->name)) != NULL;
}

weir_config *weir_config_copy(const weir_config *config, weir_error *error)
{
    weir_config *copy = config_create(config->name, error);
    if (copy && config_lay_over(copy, config, error))
        return copy;
    weir_config_free(copy);
    return NULL;
}

/* The setting's name is "section.key". */
static bool override(weir_config *config, config_setting setting, weir_error *error)
{
    char *title = copy_of(setting.name), *dot = title ? strrchr(title, '.') : NULL;
    if (!dot || dot == title || !dot[1])
        return fail(error, WEIR_BAD_INPUT, "%s: \"%.150s\" is not of the form section.key; did you mean %s?",
                    setting.where, setting.name, keys_nearest(setting.name).text);
    *dot = '\0';
    setting.name = text_trim(dot + 1);
    if (strncasecmp_l(text_trim(title), "variant.", 8, text_locale()) == 0 || text_same(setting.name, "extends"))
        return fail(error, WEIR_BAD_INPUT, "%s: %s.%s cannot be overridden: extends and variants belong to a file",
                    setting.where, title, setting.name);
    config_section *section = config_open_section(config, title, setting.where, error);
    setting.layer = config->layers;
    return section && config_put(config, section, setting, error);
}

bool weir_config_set(weir_config *config, const char *key, const char *value, const char *origin, weir_error *error)
{
    char folder[PATH_MAX], *text = copy_of(value);
    if (!text || !getcwd(folder, sizeof folder))
        return fail(error, WEIR_BAD_INPUT, "cannot find the working directory: %s", strerror(errno));
    const char *rest = text_unquote(text = text_trim(text));
    bool is_quoted_whole = rest && (rest == text || !*rest);
    config_setting setting = {
        .name = key, .value = is_quoted_whole ? text : value, .where = origin ? origin : "override", .folder = folder};
    bool done = override(config, setting, error);
    config->layers++;
    return done;
}

bool config_apply(weir_config *config, const config_section *variant, weir_error *error)
{
    FOR_EACH_IN (setting, variant)
        if (!text_same(setting->name, "enabled") && !override(config, *setting, error))
            return false;
    config->layers++;
    return true;
}

const char *weir_config_get(const weir_config *config, const char *key)
{
    FOR_EACH_IN (section, config)
        FOR_EACH_IN (setting, section)
            if (text_same(setting->key, key))
                return setting->value;
    return NULL;
}

/* Counts `index` down. */
static const char *find_key(const weir_config *config, size_t *index)
{
    FOR_EACH_IN (section, config)
        FOR_EACH_IN (setting, section)
            if (!section_is_variant(section) && (*index)-- == 0)
                return setting->key;
    return NULL;
}

size_t weir_config_count(const weir_config *config)
{
    size_t left = SIZE_MAX;
    find_key(config, &left);
    return SIZE_MAX - left;
}

const char *weir_config_key(const weir_config *config, size_t index)
{
    return find_key(config, &index);
}

static const config_section *find_variant(const weir_config *config, size_t index)
{
    FOR_EACH_IN (section, config)
        if (section_is_variant(section) && section_is_enabled(section) && index-- == 0)
            return section;
    return NULL;
}

size_t weir_config_variant_count(const weir_config *config)
{
    size_t count = 0;
    FOR_EACH_IN (section, config)
        count += section_is_variant(section) && section_is_enabled(section);
    return count;
}

const char *weir_config_variant_name(const weir_config *config, size_t index)
{
    const config_section *variant = find_variant(config, index);
    return variant ? variant->name : NULL;
}

bool weir_config_apply_variant(weir_config *config, size_t index, weir_error *error)
{
    const config_section *variant = find_variant(config, index);
    return variant ? config_apply(config, variant, error)
                   : fail(error, WEIR_BAD_INPUT, "%s has no variant number %zu", config->name, index);
}
