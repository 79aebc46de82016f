/* The resolved config as text, and whether a folder holds the same case. */
#include "output/settings.h"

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

bool settings_keys(const weir_case *description, const config_section *section, key_list *list)
{
    list->count = 0;
    FOR_EACH_KIND (kind)
        if (text_same(section->kind, weir_kind_name(kind)) &&
            text_same(section->name, description->pipeline[kind].name))
            keys_of_plugin(description->pipeline[kind].plugin, list);
    for (const case_effect *each = description->effects; each < description->effects + description->effect_count;
         each++)
        if (text_same(section->title, each->shape.section))
            keys_of_effect(each->plugin.plugin, each->has_shape, list);
    if (section_is_effect(section))
        return section_is_enabled(section);
    for (section_id id = 0; id < SECTION_TYPES; id++)
        if (text_same(section->kind, section_types[id].kind)) {
            keys_of_section(id, list);
            return id >= SECTION_TANK && section_is_enabled(section);
        }
    return false;
}

bool is_automatic(const char *value)
{
    return value && text_same(value, "auto");
}

/* An automatic default may have come to any value. */
static bool is_default(case_key key, const char *value, int dimension)
{
    memory_pool *memory = NULL;
    value_context context = {dimension, "/", &memory};
    uint64_t given[8] = {0}, usual[8] = {0};
    key.offset = 0;
    bool same = is_automatic(key.fallback) ||
                (key.fallback && value_read(&key, key.fallback, usual, context, &(weir_error){0}) &&
                 value_read(&key, value, given, context, &(weir_error){0}) && !memcmp(given, usual, sizeof given));
    pool_free(memory);
    return same;
}

static const char *value_of(const config_section *section, const char *name)
{
    const config_setting *setting = config_find(section, name);
    return setting ? setting->value : "not set";
}

typedef struct comparison {
    const weir_case *description;
    refusal words;
    bool end_moved, reworded; /* the latter: config.ini differs, and the case does not */
    weir_error *error;
} comparison;

/* A key that the earlier run lacks was added since, and stands at its default. Files go by their checksums. */
static bool sections_match(comparison *state, const config_section *earlier, const config_section *present)
{
    key_list list;
    settings_keys(state->description, present, &list);
    if (section_is_effect(present) && config_find(earlier, "shape") && !list.has_form) /* it has lost its shape */
        list.keys[list.count++] = *section_types[SECTION_TANK].parts[0].table->keys;
    for (const case_key *key = list.keys; key < list.keys + list.count; key++) {
        const config_setting *then = config_find(earlier, key->name), *now = config_find(present, key->name);
        const char *was = value_of(earlier, key->name), *is = value_of(present, key->name);
        if (then ? strcmp(was, is) == 0 : !now || is_default(*key, is, state->description->dimension))
            continue;
        int free_key =
            text_choice((now ? now : then)->key, "simulation.duration|simulation.steps|"
                                                 "output.checkpoint_interval|output.interval|output.series_interval");
        if ((then && now && key->type == VALUE_PATH) || text_same(present->kind, "report"))
            state->reworded = true;
        else if (free_key == 0 || free_key == 1)
            state->end_moved = true;
        else if (free_key < 0 || (free_key > 2 && !state->end_moved))
            return fail(state->error, WEIR_BAD_INPUT,
                        "cannot %s %s, which holds another case: %s.%s was %.200s and is now %.200s%s",
                        state->words.verb, state->words.name, present->title, key->name, was, is, state->words.advice);
    }
    return true;
}

/* The title of the scene's next section from `*section` on, or "nothing". */
static const char *next_of_scene(const weir_case *description, const config_section **section)
{
    for (key_list list; *section;) {
        const config_section *next = *section;
        *section = next->next;
        if (settings_keys(description, next, &list))
            return next->title;
    }
    return "nothing";
}

bool settings_match(const weir_config *earlier, weir_simulation *simulation, refusal words, bool *moved,
                    weir_error *error)
{
    comparison state = {simulation_case(simulation), words, .error = error};
    SCOPED char *text = settings_text(simulation, error);
    weir_config *present = text ? weir_config_parse(text, CONFIG_FILE, error) : NULL;
    bool same = present != NULL;
    /* In order, because that numbers the walls and the columns. */
    for (const config_section *then = earlier->first, *now = same ? present->first : NULL; same && (then || now);) {
        const char *was = next_of_scene(state.description, &then);
        const char *is = next_of_scene(state.description, &now);
        same = strcmp(was, is) == 0 ||
               fail(error, WEIR_BAD_INPUT,
                    "cannot %s %s, which holds another case: its scene had %s where this one has %s%s", words.verb,
                    words.name, was, is, words.advice);
    }
    for (const config_section *now = same ? present->first : NULL; same && now; now = now->next)
        same = sections_match(&state, config_find_section(earlier, now->title), now);
    *moved = state.reworded;
    weir_config_free(present);
    return same;
}

const weir_plugin *weir_pipeline(weir_simulation *simulation, weir_kind kind)
{
    return kind >= WEIR_SOLVER && (int)kind <= KIND_COUNT ? simulation_case(simulation)->pipeline[kind].plugin : NULL;
}

const weir_plugin *weir_effect_in_use(weir_simulation *simulation, size_t index, const char **name)
{
    const weir_case *description = simulation_case(simulation);
    if (index >= description->effect_count)
        return NULL;
    *name = description->effects[index].name;
    return description->effects[index].plugin.plugin;
}
