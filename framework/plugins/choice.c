/* Completes a case with the plugins that it names, and their settings. */
#include "config/case_read.h"
#include "plugins/catalog.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Gives the settings their references to the formulas that have been read. */
static bool refer_to_formulas(case_plugin *choice)
{
    uint8_t number = 0;
    for (size_t i = 0; i < choice->plugin->parameter_count; i++) {
        const weir_parameter *parameter = plugin_parameter(choice->plugin, i);
        if (parameter->type < WEIR_TYPE_FORMULA)
            continue;
        const formula *given = &choice->formulas[number];
        weir_formula reference = {number++, given->word < 0, given->in_time, given->in_space};
        memcpy((char *)choice->settings + parameter->offset, &reference, sizeof reference);
    }
    return true;
}

static bool read_settings(case_reader *reader, case_plugin *choice)
{
    const weir_plugin *plugin = choice->plugin;
    key_list list;
    char title[LONGEST_NAME + 1];
    snprintf(title, sizeof title, "%s.%s", weir_kind_name(plugin->kind), plugin->name);
    keys_of_plugin(plugin, &list);
    return case_read_section(reader, &list, title, choice) && refer_to_formulas(choice);
}

static bool choose(case_reader *reader, const weir_catalog *catalog, weir_kind kind)
{
    weir_error cause = {0};
    case_plugin *choice = &reader->description->pipeline[kind];
    const config_setting *named = config_find(config_find_section(reader->config, "pipeline"), weir_kind_name(kind));
    if (catalog_choose(catalog, kind, reader->description->dimension, choice, &cause))
        return read_settings(reader, choice);
    return named ? fail(reader->error, cause.status, "%s: %s: %s", named->where, named->key, cause.message)
                 : fail(reader->error, cause.status, "%s: %s", reader->config->name, cause.message);
}

/* What is left to `auto` is the solver's choice. A solver that makes none gets the textbook's. */
static void adopt_solvers_defaults(weir_case *description)
{
    const weir_plugin *plugin = description->pipeline[WEIR_SOLVER].plugin;
    const weir_solver *hooks = plugin ? plugin->hooks : NULL;
    weir_solver solver = {0};
    if (hooks)
        memcpy(&solver, hooks, hooks->size < sizeof solver ? hooks->size : sizeof solver);
    description->wants = solver.wants;
    if (isnan(description->support))
        description->support = solver.support > 0 ? solver.support : 2.2;
    if (isnan(description->artificial_viscosity))
        description->artificial_viscosity = solver.artificial_viscosity > 0 ? solver.artificial_viscosity : 0.02;
}

/* A config that is laid over another, or a variant, may well switch from a tuned solver to another. */
static void warn_of_other_solvers(const case_reader *reader, weir_log log)
{
    const char *used = reader->description->pipeline[WEIR_SOLVER].name;
    const config_setting *named = config_find(config_find_section(reader->config, "pipeline"), "solver");
    if (named && weir_config_variant_count(reader->config))
        return;
    FOR_EACH_IN (section, reader->config)
        if (text_same(section->kind, "solver") && section->first && !text_same(section->name, used) &&
            !(named && named->layer > section->first->layer))
            say(log, WEIR_WARNING,
                "%s: [%s] has no effect, since the solver is %s; to use it, set pipeline.solver = %s", section->where,
                section->title, used, section->name);
}

/* The sections of plugins that are not in use are checked too. */
static bool check_unused(case_reader *reader, const weir_catalog *catalog, weir_kind kind)
{
    FOR_EACH_IN (section, reader->config) {
        if (!text_same(section->kind, weir_kind_name(kind)) ||
            text_same(section->name, reader->description->pipeline[kind].name))
            continue;
        weir_error cause = {0};
        const weir_plugin *plugin = weir_catalog_find(catalog, kind, section->name, &cause);
        if (!plugin)
            return fail(reader->error, cause.status, "%s: [%s]: %s", section->where, section->title, cause.message);
        if (!read_settings(reader, &(case_plugin){.plugin = plugin}))
            return false;
    }
    return true;
}

/* A key that is not the plugin's own is taken for a shape's. */
static bool read_effect(case_reader *reader, const weir_catalog *catalog, const config_section *section,
                        case_effect *added)
{
    weir_case *description = reader->description;
    const config_setting *type = config_find(section, "type");
    weir_error cause = {0};
    const char *implied = strcmp(section->kind, weir_kind_name(WEIR_EFFECT)) != 0 ? section->kind : NULL;
    if (type ? !*type->value : !implied)
        return fail(reader->error, WEIR_BAD_INPUT, "%s: [%s] needs a value for type; `weir plugins` lists the effects",
                    section->where, section->title);
    added->plugin.name = (char *)(type ? type->value : implied); /* until the section is read */
    if (!catalog_choose(catalog, WEIR_EFFECT, description->dimension, &added->plugin, &cause))
        return fail(reader->error, cause.status, "%s: %s.type: %s", type ? type->where : section->where, section->title,
                    cause.message);
    added->shape.section = pool_format(&description->memory, reader->error, "%s", section->title);
    added->shape.where = pool_format(&description->memory, reader->error, "%s", section->where);
    if (!added->shape.section || !added->shape.where)
        return false;
    added->name = strchr(added->shape.section, '.') + 1;
    const weir_effect *hooks = added->plugin.plugin->hooks;
    added->is_shown = hooks->size > offsetof(weir_effect, shown) && hooks->shown;

    key_list list;
    keys_of_effect(added->plugin.plugin, false, &list);
    FOR_EACH_IN (setting, section)
        added->has_shape |= !implied && !key_named(&list, setting->name);
    keys_of_effect(added->plugin.plugin, added->has_shape, &list);
    list.keys[key_named(&list, "type") - list.keys].fallback = implied;
    return case_read_section(reader, &list, section->title, added) && refer_to_formulas(&added->plugin) &&
           (!added->has_shape || case_check_region(description, reader->config, &added->shape, reader->error));
}

static bool read_effects(case_reader *reader, const weir_catalog *catalog)
{
    weir_case *description = reader->description;
    size_t count = 0;
    FOR_EACH_IN (section, reader->config)
        count += section_is_effect(section);
    if (!(description->effects = pool_take(&description->memory, count + 1, sizeof(case_effect), reader->error)))
        return false;
    FOR_EACH_IN (section, reader->config)
        if (section_is_effect(section) && section_is_enabled(section) &&
            !read_effect(reader, catalog, section, &description->effects[description->effect_count++]))
            return false;
    return true;
}

weir_case *case_create(const weir_config *config, const weir_catalog *catalog, weir_log log, weir_error *error)
{
    case_reader reader = {allocate(1, sizeof(weir_case), error), config, error};
    locale_t callers = uselocale(text_locale()); /* for the numbers in messages */
    bool good = reader.description && case_read(&reader, log);
    FOR_EACH_KIND (kind)
        good = good && (!catalog || (choose(&reader, catalog, kind) && check_unused(&reader, catalog, kind)));
    good = good && (!catalog || read_effects(&reader, catalog));
    uselocale(callers);
    if (good) {
        adopt_solvers_defaults(reader.description);
        warn_of_other_solvers(&reader, log);
        return reader.description;
    }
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
