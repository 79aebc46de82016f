/* Makes a case from a config, by the tables of keys. */
#include "input/keys.h"

#include <stdlib.h>
#include <string.h>

enum { VARIANT = -1, UNKNOWN = -2 }; /* sections that are none of section_types */

typedef struct case_reader {
    weir_case *description;
    const weir_config *config;
    const weir_catalog *catalog;
    weir_error *error;
} case_reader;

static bool fail_at(case_reader *reader, const config_setting *setting, const weir_error *cause)
{
    return fail(reader->error, cause->status, "%s: %s: %s", setting->where, setting->key, cause->message);
}

static bool read_setting(case_reader *reader, const case_key *key, const config_setting *setting, void *record)
{
    weir_error cause = {0};
    value_context context = {reader->description->dimension, setting ? setting->folder : NULL,
                             &reader->description->memory};
    if (!setting)
        return !key->fallback || value_read(key, key->fallback, record, context, reader->error);
    return value_read(key, setting->value, record, context, &cause) || fail_at(reader, setting, &cause);
}

static bool check_key_name(case_reader *reader, const key_list *list, const char *title, const config_setting *setting)
{
    const char *names[COUNT_OF(list->keys)];
    for (size_t i = 0; i < list->count; i++)
        if (text_same(names[i] = list->keys[i].name, setting->name))
            return true;
    if (!list->count)
        return fail(reader->error, WEIR_BAD_INPUT, "%s: [%s] has no key \"%s\"; it takes none", setting->where, title,
                    setting->name);
    full_key elsewhere = keys_nearest(setting->name); /* it may be the right key in the wrong section */
    bool is_misplaced = text_same(strrchr(elsewhere.text, '.') + 1, setting->name);
    return fail(reader->error, WEIR_BAD_INPUT, "%s: [%s] has no key \"%s\"; did you mean %s%s%s?", setting->where,
                title, setting->name, nearest_name(setting->name, names, list->count), is_misplaced ? ", or " : "",
                is_misplaced ? elsewhere.text : "");
}

/* The setting that gives the section its form. A `file` that is newer than any `shape` stands for shape = mesh. */
static const config_setting *form_setting(const config_section *section, const case_key *key, config_setting *implied)
{
    const config_setting *stated = config_find(section, key->name), *file = config_find(section, "file");
    if (!file || (stated && stated->layer >= file->layer))
        return stated;
    *implied = *file;
    implied->value = "mesh";
    return implied;
}

/* `section` is NULL if the config lacks it. */
static bool read_section(case_reader *reader, const key_list *list, const char *title, const config_section *section,
                         void *record)
{
    for (size_t i = 0; section && i < section->count; i++)
        if (!check_key_name(reader, list, title, &section->settings[i]))
            return false;
    int form = 0, form_layer = -1, length = 0;
    char form_text[80] = "";
    if (list->has_form) {
        config_setting implied;
        const config_setting *setting = form_setting(section, list->keys, &implied);
        if (!read_setting(reader, list->keys, setting, record))
            return false;
        form = *(int *)((char *)record + list->keys->offset);
        form_layer = setting ? setting->layer : -1;
        const char *word = text_nth(list->keys->choices, form, &length);
        snprintf(form_text, sizeof form_text, " with %s = %.*s", list->keys->name, length, word);
    }
    for (const case_key *key = list->keys + list->has_form; key < list->keys + list->count; key++) {
        const config_setting *setting = config_find(section, key->name);
        if (setting && !key_applies(key, form, reader->description->dimension) && setting->layer >= form_layer)
            return fail(reader->error, WEIR_BAD_INPUT, "%s: %s does not apply%s", setting->where, setting->key,
                        key->flags & KEY_3D ? " in 2D" : form_text);
    }
    for (const case_key *key = list->keys + list->has_form; key < list->keys + list->count; key++) {
        /* What does not apply now is left from the form that an override replaced. */
        bool applies = key_applies(key, form, reader->description->dimension);
        const config_setting *setting = applies ? config_find(section, key->name) : NULL;
        if (key->needed >> form & 1 && (!setting || !*setting->value))
            return fail(reader->error, WEIR_BAD_INPUT, "%s: [%s]%s needs a value for %s",
                        section ? section->where : reader->config->name, title, form_text, key->name);
        if (!read_setting(reader, key, setting, record))
            return false;
    }
    return true;
}

static bool read_host_section(case_reader *reader, section_id id, const config_section *section, void *record)
{
    key_list list;
    keys_of_section(id, &list);
    return read_section(reader, &list, section ? section->title : section_types[id].kind, section, record);
}

static int type_of(const char *kind)
{
    for (int id = 0; id < SECTION_TYPES; id++)
        if (strcmp(kind, section_types[id].kind) == 0)
            return id;
    return strcmp(kind, "variant") == 0 ? VARIANT : UNKNOWN;
}

static weir_kind plugin_kind_of(const char *kind)
{
    for (weir_kind known = WEIR_SOLVER; known <= WEIR_SEARCH; known++)
        if (strcmp(kind, weir_kind_name(known)) == 0)
            return known;
    return 0;
}

static bool check_title(case_reader *reader, const config_section *section)
{
    const char *kinds[SECTION_TYPES + WEIR_SEARCH + 1] = {"variant"};
    for (int i = 1; i < (int)COUNT_OF(kinds); i++)
        kinds[i] = i <= WEIR_SEARCH ? weir_kind_name(i) : section_types[i - WEIR_SEARCH - 1].kind;
    char first_word[LONGEST_NAME + 1];
    snprintf(first_word, sizeof first_word, "%.*s", (int)strcspn(section->kind, " _-:"), section->kind);
    const char *kind = nearest_name(first_word, kinds, COUNT_OF(kinds));
    int id = type_of(kind);
    bool is_named = id < 0 || section_types[id].is_named;
    if (strcmp(kind, section->kind) == 0 && is_named == (*section->name != '\0'))
        return true;
    const char *name = *section->name ? section->name : "NAME";
    return fail(reader->error, WEIR_BAD_INPUT, "%s: there is no section [%s]; did you mean [%s%s%s]?", section->where,
                section->title, kind, is_named ? "." : "", is_named ? name : "");
}

static bool check_key_names(case_reader *reader, const config_section *section)
{
    int id = type_of(section->kind), enabled;
    if (!check_title(reader, section))
        return false;
    key_list list;
    if (id >= 0)
        keys_of_section(id, &list);
    for (size_t i = 0; id >= 0 && i < section->count; i++)
        if (!check_key_name(reader, &list, section->title, &section->settings[i]))
            return false;
    const config_setting *setting = id != UNKNOWN ? config_find(section, "enabled") : NULL;
    return !setting || read_setting(reader, &(case_key){.type = VALUE_SWITCH}, setting, &enabled);
}

/* A variant's values are checked when it is applied, since they may need other plugins. Its names are checked now. */
static bool check_variant(case_reader *reader, size_t index)
{
    weir_config *alone = config_create(reader->config->name, reader->error);
    weir_config variant = {.name = reader->config->name, .sections = &reader->config->sections[index], .count = 1};
    bool good =
        alone && config_lay_over(alone, &variant, reader->error) && weir_config_apply_variant(alone, 0, reader->error);
    for (size_t i = 1; good && i < alone->count; i++)
        good = check_key_names(reader, &alone->sections[i]);
    weir_config_free(alone);
    return good;
}

static bool check_names(case_reader *reader)
{
    for (size_t i = 0; i < reader->config->count; i++) {
        const config_section *section = &reader->config->sections[i];
        if (!check_key_names(reader, section) ||
            (type_of(section->kind) == VARIANT && section_is_enabled(section) && !check_variant(reader, i)))
            return false;
    }
    return true;
}

static bool read_plugin_section(case_reader *reader, const weir_plugin *plugin, void *settings)
{
    key_list list;
    char title[LONGEST_NAME + 1];
    snprintf(title, sizeof title, "%s.%s", weir_kind_name(plugin->kind), plugin->name);
    keys_of_plugin(plugin, &list);
    return read_section(reader, &list, title, config_find_section(reader->config, title), settings);
}

static bool read_plugins(case_reader *reader)
{
    weir_error cause = {0};
    for (weir_kind kind = WEIR_SOLVER; kind <= WEIR_SEARCH; kind++) {
        case_plugin *choice = &reader->description->pipeline[kind];
        const config_setting *named =
            config_find(config_find_section(reader->config, "pipeline"), weir_kind_name(kind));
        if (!catalog_choose(reader->catalog, kind, reader->description->dimension, choice, &cause))
            return named ? fail_at(reader, named, &cause)
                         : fail(reader->error, cause.status, "%s: %s", reader->config->name, cause.message);
        if (!read_plugin_section(reader, choice->plugin, choice->settings))
            return false;
    }
    for (size_t i = 0; i < reader->config->count; i++) {
        const config_section *section = &reader->config->sections[i];
        weir_kind kind = plugin_kind_of(section->kind);
        if (!kind || text_same(section->name, reader->description->pipeline[kind].name))
            continue;
        const weir_plugin *plugin = weir_catalog_find(reader->catalog, kind, section->name, &cause);
        if (!plugin)
            return fail(reader->error, cause.status, "%s: [%s]: %s", section->where, section->title, cause.message);
        uint64_t unused[WEIR_MOST_SETTINGS_BYTES / 8];
        if (!read_plugin_section(reader, plugin, unused))
            return false;
    }
    return true;
}

static bool keep_text(case_reader *reader, char **place, const char *text)
{
    return (*place = pool_format(&reader->description->memory, reader->error, "%s", text)) != NULL;
}

static bool read_body(case_reader *reader, section_id id, const config_section *section, case_shape *shape)
{
    return keep_text(reader, &shape->section, section->title) && keep_text(reader, &shape->where, section->where) &&
           read_host_section(reader, id, section, shape);
}

static bool add_to_scene(case_reader *reader, section_id id, const config_section *section)
{
    weir_case *description = reader->description;
    if (id == SECTION_WATER)
        return read_body(reader, id, section, &description->waters[description->water_count++].shape);
    if (id == SECTION_PROBE) {
        case_probe *probe = &description->probes[description->probe_count++];
        return keep_text(reader, &probe->name, section->name) && keep_text(reader, &probe->where, section->where) &&
               read_host_section(reader, id, section, probe);
    }
    case_wall *wall = &description->walls[description->wall_count++];
    if (!read_body(reader, id, section, &wall->shape))
        return false;
    description->has_tank |= id == SECTION_TANK;
    wall->name = id == SECTION_TANK ? "tank" : wall->shape.section + strlen("solid.");
    return true;
}

static bool read_scene(case_reader *reader)
{
    weir_case *description = reader->description;
    const weir_config *config = reader->config;
    description->walls = pool_take(&description->memory, config->count, sizeof(case_wall), reader->error);
    description->waters = pool_take(&description->memory, config->count, sizeof(case_water), reader->error);
    description->probes = pool_take(&description->memory, config->count, sizeof(case_probe), reader->error);
    if (!description->walls || !description->waters || !description->probes)
        return false;
    for (int id = SECTION_TANK; id < SECTION_TYPES; id++)
        for (const config_section *section = config->sections; section < config->sections + config->count; section++)
            if (type_of(section->kind) == id && section_is_enabled(section) && !add_to_scene(reader, id, section))
                return false;
    return true;
}

static bool read_case(case_reader *reader)
{
    if (!check_names(reader))
        return false;
    for (section_id id = 0; id < SECTION_TANK; id++)
        if (!read_host_section(reader, id, config_find_section(reader->config, section_types[id].kind),
                               reader->description))
            return false;
    const config_setting *fields = config_find(config_find_section(reader->config, "output"), "fields");
    return keep_text(reader, &reader->description->fields_where, fields ? fields->where : reader->config->name) &&
           (!reader->catalog || read_plugins(reader)) && read_scene(reader);
}

weir_case *case_create(const weir_config *config, const weir_catalog *catalog, weir_log log, weir_error *error)
{
    case_reader reader = {allocate(1, sizeof(weir_case), error), config, catalog, error};
    locale_t callers = uselocale(text_locale()); /* for the numbers in messages */
    bool good = reader.description && read_case(&reader) && case_check(reader.description, config, log, error);
    uselocale(callers);
    if (good)
        return reader.description;
    case_free(reader.description);
    return NULL;
}

void case_free(weir_case *description)
{
    if (description)
        pool_free(description->memory);
    free(description);
}

bool weir_config_check(const weir_config *config, const weir_catalog *catalog, weir_error *error)
{
    weir_case *description = case_create(config, catalog, (weir_log){0}, error);
    bool good = description != NULL;
    case_free(description);
    return good;
}
