/* Writes a case as a config that reads back to the same bits. */
#include "config/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void write_number(double value, bool is_float, FILE *file)
{
    /* %g drops trailing zeros, so the precision that a type always keeps covers every shorter spelling. */
    char text[32];
    for (int digits = is_float ? 6 : 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        double read = strtod(text, NULL);
        if ((is_float ? (float)read : read) == value)
            break;
    }
    fprintf(file, " %s", isnan(value) ? "auto" : isinf(value) ? "none" : text);
}

static void write_numbers(const double *values, int count, FILE *file)
{
    for (int i = 0; i < (isfinite(values[0]) ? count : 1); i++)
        write_number(values[i], false, file);
}

static void write_box(const double corners[2][3], int dimension, FILE *file)
{
    if (corners[0][0] == corners[1][0]) {
        fputs(" none", file);
        return;
    }
    write_numbers(corners[0], dimension, file);
    fputc(',', file);
    write_numbers(corners[1], dimension, file);
}

static void write_escaped(const char *text, FILE *file)
{
    for (; *text; text++)
        if ((unsigned char)*text < ' ')
            fprintf(file, "\\x%02x", *text);
        else
            fprintf(file, "%s%c", *text == '"' || *text == '\\' ? "\\" : "", *text);
}

static void write_words(char *const *words, size_t count, FILE *file)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./";
    const char *quote = "";
    for (size_t i = 0; i < count; i++)
        if (words[i][strspn(words[i], plain)])
            quote = "\"";
    for (size_t i = 0; i < count; i++) {
        fprintf(file, " %s", i ? "" : quote);
        write_escaped(words[i], file);
    }
    fputs(count ? quote : " none", file);
}

static void write_axes(int set, bool has_sides, FILE *file)
{
    for (int bit = 0; bit < 6; bit++)
        if (set >> bit & 1)
            fprintf(file, " %s%c", !has_sides ? "" : bit % 2 ? "+" : "-", 'x' + (has_sides ? bit / 2 : bit));
    fputs(set ? "" : " none", file);
}

static void write_freedoms(int set, FILE *file)
{
    for (int bit = 0; bit < 6; bit++)
        if (set >> bit & 1)
            fprintf(file, " %s%c", bit < 3 ? "" : "r", 'x' + bit % 3);
    fputs(set ? "" : " none", file);
}

static void write_whole(const case_key *key, int64_t value, FILE *file)
{
    int length;
    const char *word =
        key->type != VALUE_INTEGER && key->type != VALUE_SWITCH ? text_nth(key->choices, (int)value, &length) : NULL;
    if (word)
        fprintf(file, " %.*s", length, word);
    else if (key->type == VALUE_SWITCH)
        fputs(value ? " on" : " off", file);
    else if (value == 0 && key->flags & KEY_ENDLESS)
        fputs(" none", file);
    else if (value == -1 && key->fallback && text_same(key->fallback, "auto"))
        fputs(" auto", file);
    else
        fprintf(file, " %lld", (long long)value);
}

static void write_formula(const case_key *key, const formula *given, int dimension, FILE *file)
{
    if (given->text)
        write_words(&given->text, 1, file);
    else if (given->word >= 0)
        write_whole(key, given->word, file);
    else
        write_numbers(given->numbers, key->type == VALUE_FORMULAS ? dimension : 1, file);
}

static void write_value(const case_key *key, const void *place, int dimension, FILE *file)
{
    const double *numbers = place;
    const size_t *count = (const size_t *)((void *const *)place + 1);
    float single;
    int whole;
    memcpy(&single, place, sizeof single); /* a plugin's settings are stored as another type */
    memcpy(&whole, place, sizeof whole);
    switch (key->type) {
    case VALUE_NUMBER:
    case VALUE_FLOAT:
        write_number(key->type == VALUE_FLOAT ? single : *numbers, key->type == VALUE_FLOAT, file);
        break;
    case VALUE_INTEGER:
    case VALUE_COUNT:
    case VALUE_CHOICE:
    case VALUE_SWITCH:
        write_whole(key, key->type == VALUE_COUNT ? *(const int64_t *)place : whole, file);
        break;
    case VALUE_VECTOR:
    case VALUE_SCALE:
    case VALUE_DIRECTION:
        write_numbers(numbers, dimension, file);
        break;
    case VALUE_FLOATS:
        for (int axis = 0; axis < (isnan(single) ? 1 : dimension); axis++) {
            memcpy(&single, (const char *)place + axis * sizeof single, sizeof single);
            write_number(single, true, file);
        }
        break;
    case VALUE_ROTATION:
        write_numbers(dimension == 2 ? numbers + 2 : numbers, dimension == 2 ? 1 : 3, file);
        break;
    case VALUE_BOX:
        write_box(place, dimension, file);
        break;
    case VALUE_AXES:
    case VALUE_FACES:
        write_axes(whole, key->type == VALUE_FACES, file);
        break;
    case VALUE_FREEDOMS:
        write_freedoms(whole, file);
        break;
    case VALUE_POINTS:
        for (size_t i = 0; i < *count; i++) {
            fputs(i ? "," : "", file);
            write_numbers(*(double *const *)place + 2 * i, 2, file);
        }
        break;
    case VALUE_FORMULA:
    case VALUE_FORMULAS:
        write_formula(key, place, dimension, file);
        break;
    case VALUE_WORDS:
        write_words(*(char **const *)place, *count, file);
        break;
    case VALUE_TEXT:
    case VALUE_PATH:
        write_words(place, 1, file);
        break;
    case VALUE_ELSEWHERE:
        break;
    }
}

static void write_section(const key_list *list, const char *kind, const char *name, const void *record, int dimension,
                          FILE *file)
{
    int form = list->has_form ? *(const int *)((const char *)record + list->keys->offset) : 0;
    fprintf(file, "\n[%s%s%s]\n", kind, name ? "." : "", name ? name : "");
    for (const case_key *key = list->keys; key < list->keys + list->count; key++) {
        const void *place = (const char *)record + key->offset;
        bool is_absent = (key->type == VALUE_TEXT || key->type == VALUE_PATH) && !*(char *const *)place;
        if (key->type == VALUE_ELSEWHERE || is_absent || !key_applies(key, form, dimension))
            continue;
        fprintf(file, "%s =", key->name);
        write_value(key, place, dimension, file);
        fputc('\n', file);
    }
}

static void write_host_section(section_id id, const char *name, const void *record, int dimension, FILE *file)
{
    key_list list;
    keys_of_section(id, &list);
    write_section(&list, section_types[id].kind, section_types[id].is_named ? name : NULL, record, dimension, file);
}

void case_write(const weir_case *description, FILE *file)
{
    locale_t callers = uselocale(text_locale());
    int dimension = description->dimension;
    fprintf(file, "; Every setting, as weir %s resolved it.\n", weir_version());
    for (section_id id = 0; id < SECTION_TANK; id++)
        write_host_section(id, NULL, description, dimension, file);
    FOR_EACH_KIND (kind) {
        const case_plugin *choice = &description->pipeline[kind];
        if (!choice->plugin || !choice->plugin->parameter_count)
            continue;
        key_list list;
        keys_of_plugin(choice->plugin, &list);
        write_section(&list, weir_kind_name(kind), choice->plugin->name, choice, dimension, file);
    }
    for (size_t i = 0; i < description->wall_count; i++)
        write_host_section(i == 0 && description->has_tank ? SECTION_TANK : SECTION_SOLID, description->walls[i].name,
                           &description->walls[i], dimension, file);
    for (size_t i = 0; i < description->water_count; i++)
        write_host_section(SECTION_WATER, description->waters[i].shape.section + strlen("water."),
                           &description->waters[i], dimension, file);
    for (const case_joint *joint = description->joints; joint < description->joints + description->joint_count; joint++)
        write_host_section(joint->is_spring ? SECTION_SPRING : SECTION_HINGE, strchr(joint->section, '.') + 1, joint,
                           dimension, file);
    for (size_t i = 0; i < description->probe_count && description->probes[i].type != PROBE_TENSION; i++)
        write_host_section(SECTION_PROBE, description->probes[i].name, &description->probes[i], dimension, file);
    for (const case_effect *each = description->effects; each < description->effects + description->effect_count;
         each++) {
        key_list list;
        keys_of_effect(each->plugin.plugin, each->has_shape, &list);
        write_section(&list, each->shape.section, NULL, each, dimension, file);
    }
    uselocale(callers);
}
