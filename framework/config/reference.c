/* Writes the tables of keys as Markdown. */
#include "config/keys.h"

#include <math.h>
#include <stdlib.h>

static void write_choices(const char *choices, unsigned chosen, FILE *file)
{
    const char *word, *separator = "";
    for (int position = 0, length; (word = text_nth(choices, position, &length)); position++)
        if (chosen >> position & 1) {
            fprintf(file, "%s`%.*s`", separator, length, word);
            separator = ", ";
        }
}

static void write_accepted(const case_key *key, FILE *file)
{
    static const char *const words[VALUE_ELSEWHERE + 1] = {[VALUE_NUMBER] = "number",
                                                           [VALUE_INTEGER] = "whole number",
                                                           [VALUE_COUNT] = "whole number",
                                                           [VALUE_CHOICE] = "",
                                                           [VALUE_SWITCH] = "`on`, `off`",
                                                           [VALUE_VECTOR] = "vector",
                                                           [VALUE_SCALE] = "number or vector",
                                                           [VALUE_ROTATION] = "one number in 2D, three in 3D",
                                                           [VALUE_DIRECTION] = "vector, or an axis such as `-x`",
                                                           [VALUE_BOX] = "two corners",
                                                           [VALUE_AXES] = "any of `x y z`",
                                                           [VALUE_FACES] = "any of `-x +x -y +y -z +z`",
                                                           [VALUE_FREEDOMS] = "any of `x y z rx ry rz`",
                                                           [VALUE_POINTS] = "`x y, x y, ...`",
                                                           [VALUE_FORMULA] = "[formula](config.md#formulas)",
                                                           [VALUE_FORMULAS] =
                                                               "vector of [formulas](config.md#formulas)",
                                                           [VALUE_WORDS] = "names",
                                                           [VALUE_TEXT] = "name",
                                                           [VALUE_PATH] = "path"};
    fputs(words[key->type != VALUE_ELSEWHERE ? key->type : *key->fallback ? VALUE_SWITCH : VALUE_PATH], file);
    fputs(key->choices && key->type != VALUE_CHOICE ? ", " : "", file);
    write_choices(key->choices, EVERY_FORM, file);
    if (key->flags & KEY_POSITIVE)
        fputs(" above 0", file);
    if (key->highest != 0)
        fprintf(file, " from %g", key->lowest);
    if (key->highest != 0 && isfinite(key->highest))
        fprintf(file, " to %g", key->highest);
}

/* `forms` are the shapes or types that the key's sets refer to. */
static void write_row(const case_key *key, const char *forms, FILE *file)
{
    fprintf(file, "| `%s` | ", key->name);
    write_accepted(key, file);
    fprintf(file, " | %s | ", key->unit);
    if (!key->fallback)
        fputs("required", file);
    else if (*key->fallback)
        fprintf(file, "`%s`", key->fallback);
    fprintf(file, " | %s.", key->help);
    if (key->only) {
        fputs(" For ", file);
        write_choices(forms, key->only, file);
        fputs(".", file);
    }
    if (key->needed && key->fallback) {
        fputs(" Required for ", file);
        write_choices(forms, key->needed, file);
        fputs(".", file);
    }
    fputs(" |\n", file);
}

char *weir_config_reference(weir_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    const key_table *shapes = section_types[SECTION_TANK].parts[0].table;
    const key_table *probes = section_types[SECTION_PROBE].parts[0].table;
    locale_t callers = uselocale(text_locale());
    for (const key_table *const *table = key_tables; file && *table; table++) {
        const char *tick = *(*table)->title == '[' ? "`" : "";
        fprintf(file, "%s## %s%s%s\n\n%s\n\n", table == key_tables ? "" : "\n", tick, (*table)->title, tick,
                (*table)->help);
        fputs("| Key | Value | Unit | Default | Meaning |\n|---|---|---|---|---|\n", file);
        for (size_t i = 0; i < (*table)->count; i++)
            write_row(&(*table)->keys[i], (*table == probes ? probes : shapes)->keys->choices, file);
    }
    uselocale(callers);
    if (file && fclose(file) == 0)
        return text;
    free(text);
    fail(error, WEIR_FAILED, "out of memory for the reference");
    return NULL;
}
