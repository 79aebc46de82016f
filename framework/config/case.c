/* Makes a case from a config, by the tables of keys. */
#include "config/case_read.h"

#include <string.h>

enum { VARIANT = -1, EFFECT = -2, UNKNOWN = -3 }; /* sections that are none of section_types */

static bool read_setting(case_reader *reader, const case_key *key, const config_setting *setting, void *record)
{
    weir_error cause = {0};
    value_context context = {reader->description->dimension, setting ? setting->folder : NULL,
                             &reader->description->memory};
    if (!setting)
        return !key->fallback || value_read(key, key->fallback, record, context, reader->error);
    return value_read(key, setting->value, record, context, &cause) ||
           fail(reader->error, cause.status, "%s: %s: %s", setting->where, setting->key, cause.message);
}

static bool check_key_name(case_reader *reader, const key_list *list, const char *title, const config_setting *setting)
{
    if (key_named(list, setting->name))
        return true;
    name_search search = {.word = setting->name};
    for (size_t i = 0; i < list->count; i++)
        consider_name(&search, list->keys[i].name);
    if (!list->count)
        return fail(reader->error, WEIR_BAD_INPUT, "%s: [%s] has no key \"%s\"; it takes none", setting->where, title,
                    setting->name);
    full_key elsewhere = keys_nearest(setting->name); /* it may be the right key in the wrong section */
    bool is_misplaced = text_same(strrchr(elsewhere.text, '.') + 1, setting->name);
    return fail(reader->error, WEIR_BAD_INPUT, "%s: [%s] has no key \"%s\"; did you mean %s%s%s?", setting->where,
                title, setting->name, search.nearest, is_misplaced ? ", or " : "", is_misplaced ? elsewhere.text : "");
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

bool case_read_section(case_reader *reader, const key_list *list, const char *title, void *record)
{
    const config_section *section = config_find_section(reader->config, title);
    for (const config_setting *setting = section ? section->first : NULL; setting; setting = setting->next)
        if (!check_key_name(reader, list, title, setting))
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

static bool read_host_section(case_reader *reader, section_id id, const char *title, void *record)
{
    key_list list;
    keys_of_section(id, &list);
    return case_read_section(reader, &list, title, record);
}

static int type_of(const char *kind)
{
    for (int id = 0; id < SECTION_TYPES; id++)
        if (strcmp(kind, section_types[id].kind) == 0)
            return id;
    return strcmp(kind, "variant") == 0 ? VARIANT : is_effect_kind(kind) ? EFFECT : UNKNOWN;
}

static bool check_title(case_reader *reader, const config_section *section)
{
    char first_word[LONGEST_NAME + 1];
    snprintf(first_word, sizeof first_word, "%.*s", (int)strcspn(section->kind, " _-:"), section->kind);
    name_search search = {.word = first_word};
    consider_name(&search, "variant");
    for (const char *const *each = effect_sections; *each; each++)
        consider_name(&search, *each);
    FOR_EACH_KIND (kind)
        consider_name(&search, weir_kind_name(kind));
    for (section_id id = 0; id < SECTION_TYPES; id++)
        consider_name(&search, section_types[id].kind);
    const char *kind = search.nearest;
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
    if (id >= 0) {
        key_list list;
        keys_of_section(id, &list);
        FOR_EACH_IN (setting, section)
            if (!check_key_name(reader, &list, section->title, setting))
                return false;
    }
    const config_setting *setting = id != UNKNOWN ? config_find(section, "enabled") : NULL;
    return !setting || read_setting(reader, &(case_key){.type = VALUE_SWITCH}, setting, &enabled);
}

/* A variant's values are checked when it is applied, since they may need other plugins. Its names are checked now. */
static bool check_variant(case_reader *reader, const config_section *variant)
{
    weir_config *alone = config_create(reader->config->name, reader->error);
    bool good = alone && config_apply(alone, variant, reader->error);
    for (const config_section *section = good ? alone->first : NULL; good && section; section = section->next)
        good = check_key_names(reader, section);
    weir_config_free(alone);
    return good;
}

static bool keep_text(case_reader *reader, char **place, const char *text)
{
    return (*place = pool_format(&reader->description->memory, reader->error, "%s", text)) != NULL;
}

static bool read_body(case_reader *reader, section_id id, const config_section *section, case_shape *shape)
{
    return keep_text(reader, &shape->section, section->title) && keep_text(reader, &shape->where, section->where) &&
           read_host_section(reader, id, section->title, shape);
}

/* A spring's tension is a probe, after those of the config. */
static bool add_joint(case_reader *reader, section_id id, const config_section *section)
{
    weir_case *description = reader->description;
    case_joint *joint = &description->joints[description->joint_count];
    joint->is_spring = id == SECTION_SPRING;
    if (!keep_text(reader, &joint->section, section->title) || !keep_text(reader, &joint->where, section->where))
        return false;
    if (joint->is_spring)
        description->probes[description->probe_count++] = (case_probe){.name = joint->section + strlen("spring."),
                                                                       .where = joint->where,
                                                                       .type = PROBE_TENSION,
                                                                       .on = (int)description->joint_count};
    description->joint_count++;
    return read_host_section(reader, id, section->title, joint);
}

static bool add_to_scene(case_reader *reader, section_id id, const config_section *section)
{
    weir_case *description = reader->description;
    if (id == SECTION_WATER)
        return read_body(reader, id, section, &description->waters[description->water_count++].shape);
    if (id == SECTION_SPRING || id == SECTION_HINGE)
        return add_joint(reader, id, section);
    if (id == SECTION_PROBE) {
        case_probe *probe = &description->probes[description->probe_count++];
        return keep_text(reader, &probe->name, section->name) && keep_text(reader, &probe->where, section->where) &&
               read_host_section(reader, id, section->title, probe);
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
    size_t count = 0;
    FOR_EACH_IN (section, reader->config)
        count++;
    description->walls = pool_take(&description->memory, count, sizeof(case_wall), reader->error);
    description->waters = pool_take(&description->memory, count, sizeof(case_water), reader->error);
    description->probes = pool_take(&description->memory, count, sizeof(case_probe), reader->error);
    description->joints = pool_take(&description->memory, count, sizeof(case_joint), reader->error);
    if (!description->walls || !description->joints || !description->waters || !description->probes)
        return false;
    for (int id = SECTION_TANK; id < SECTION_TYPES; id++)
        FOR_EACH_IN (section, reader->config)
            if (type_of(section->kind) == id && section_is_enabled(section) && !add_to_scene(reader, id, section))
                return false;
    return true;
}

bool case_read(case_reader *reader, weir_log log)
{
    const weir_config *config = reader->config;
    FOR_EACH_IN (section, config)
        if (!check_key_names(reader, section) ||
            (section_is_variant(section) && section_is_enabled(section) && !check_variant(reader, section)))
            return false;
    for (section_id id = 0; id < SECTION_TANK; id++)
        if (!read_host_section(reader, id, section_types[id].kind, reader->description))
            return false;
    const config_setting *fields = config_find(config_find_section(config, "output"), "fields");
    return keep_text(reader, &reader->description->fields_where, fields ? fields->where : config->name) &&
           read_scene(reader) && case_check(reader->description, config, log, reader->error);
}
