/* Reads one value from its text. */
#include "config/value.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <string.h>

#define SEPARATORS " \t,;()[]"
#define refuse(...) fail(from->error, WEIR_BAD_INPUT, __VA_ARGS__)

typedef struct value_text {
    const case_key *key;
    char *text;
    bool is_default;     /* defaults are written for 3D */
    char *copy, **items; /* the text again, cut at the separators */
    size_t count;
    int dimension;
    memory_pool **memory;
    weir_error *error;
} value_text;

/* The first comma that stands between two whole numbers, as a decimal comma does. */
static const char *doubtful_comma(const char *item)
{
    for (const char *end; *(end = item + strcspn(item, SEPARATORS)); item = end + 1) {
        size_t digits = strspn(end + 1, DIGITS);
        if (*end == ',' && end > item && strchr(DIGITS, end[-1]) && !memchr(item, '.', (size_t)(end - item)) &&
            digits && end[1 + digits] != '.')
            return end;
    }
    return NULL;
}

/* "1,2,3" is a list, but "1,2 3" and "0,01" look like decimal commas, and "1,2" is either if one number would do. */
static bool check_commas(const value_text *from, bool takes_one_number)
{
    const char *comma = doubtful_comma(from->text);
    if (comma && (strpbrk(from->text, " \t;") || (comma[1] == '0' && strspn(comma + 2, DIGITS)) ||
                  (takes_one_number && from->count == 2)))
        return refuse("\"%.60s\" may hold a decimal comma; write decimals with a point, as in 0.01, and put a space "
                      "between numbers",
                      from->text);
    return true;
}

static bool check_range(const value_text *from, double value)
{
    double lowest = from->key->lowest, highest = from->key->highest;
    if (fabs(value) > FLT_MAX)
        return refuse("%g is too large", value);
    if (from->key->type == VALUE_FLOAT) /* as it is stored, so that a limit itself is in range */
        value = (float)value, lowest = (float)lowest, highest = (float)highest;
    if (from->key->flags & KEY_POSITIVE && value <= 0)
        return refuse("must be above 0, not %g", value);
    if ((lowest == 0 && highest == 0) || (value >= lowest && value <= highest))
        return true;
    return isinf(highest) ? refuse("must be at least %g, not %g", lowest, value)
                          : refuse("must be from %g to %g, not %g", lowest, highest, value);
}

static bool read_numbers(const value_text *from, double *numbers)
{
    for (size_t i = 0; i < from->count; i++) {
        if (!text_number(from->items[i], &numbers[i]))
            return refuse("\"%.60s\" is not a number; give plain numbers, without units", from->items[i]);
        if (!check_range(from, numbers[i]))
            return false;
    }
    return true;
}

static bool is_auto(const value_text *from)
{
    return from->key->fallback && text_same(from->key->fallback, "auto") && text_same(from->text, "auto");
}

static bool read_scalar(const value_text *from, void *place)
{
    value_type type = from->key->type;
    bool is_whole = type == VALUE_INTEGER || type == VALUE_COUNT;
    double value = 0;
    if (is_auto(from))
        value = is_whole ? -1 : NAN;
    else if (from->key->flags & KEY_ENDLESS && text_same(from->text, "none"))
        value = is_whole ? 0 : INFINITY;
    else if (doubtful_comma(from->text))
        return refuse("\"%.60s\" holds a comma; write decimals with a point, as in 0.01, and no thousands separator",
                      from->text);
    else if (from->count != 1)
        return refuse("needs one plain number, without a unit, not \"%.60s\"", from->text);
    else if (!read_numbers(from, &value))
        return false;
    if (is_whole && value != floor(value))
        return refuse("needs a whole number, not %.60s", from->text);
    if (is_whole && fabs(value) > (type == VALUE_COUNT ? 0x1p53 - 1 : INT_MAX))
        return refuse("%.60s is too large", from->text);

    if (type == VALUE_NUMBER || type == VALUE_FORMULA)
        *(double *)place = value;
    else if (type == VALUE_COUNT)
        *(int64_t *)place = (int64_t)value;
    else if (type == VALUE_FLOAT)
        memcpy(place, &(float){(float)value}, sizeof(float));
    else
        memcpy(place, &(int){(int)value}, sizeof(int));
    return true;
}

int value_switch(const char *text)
{
    return text_choice(text, "off|on|no|yes|false|true|0|1") % 2;
}

static bool read_choice(const value_text *from, void *place)
{
    const char *choices = from->key->choices;
    int position = from->key->type == VALUE_SWITCH ? value_switch(from->text) : text_choice(from->text, choices);
    memcpy(place, &position, sizeof position);
    if (position >= 0 || from->key->type == VALUE_SWITCH)
        return position >= 0 || refuse("must be on or off, not \"%.60s\"", from->text);
    name_search search = {.word = from->text};
    for (char *rest = pool_format(from->memory, from->error, "%s", choices); rest;)
        consider_name(&search, strsep(&rest, "|"));
    return search.nearest &&
           refuse("\"%.60s\" is not one of %s; did you mean %s?", from->text, choices, search.nearest);
}

static bool read_axes(const value_text *from, int *set)
{
    static const char *const words[2][2] = {{"x|y", "x|y|z"}, {"-x|+x|-y|+y", "-x|+x|-y|+y|-z|+z"}};
    const char *choices = words[from->key->type == VALUE_FACES][from->dimension == 3];
    *set = 0;
    for (size_t i = 0; i < from->count && !text_same(from->text, "none"); i++) {
        int bit = text_choice(from->items[i], choices);
        if (bit < 0)
            return refuse("\"%.60s\" is not one of %s or none", from->items[i], choices);
        *set |= 1 << bit;
    }
    return true;
}

static bool read_freedoms(const value_text *from, int *set)
{
    const char *choices = from->dimension == 3 ? FREEDOM_WORDS : "x|y|rz";
    int all = from->dimension == 3 ? 63 : 1 | 2 | 32;
    *set = text_same(from->text, "all") ? all : 0;
    for (size_t i = 0; i < from->count && text_choice(from->text, "all|none") < 0; i++) {
        if (text_choice(from->items[i], choices) < 0)
            return refuse("\"%.60s\" is not one of %s, all or none", from->items[i], choices);
        *set |= 1 << text_choice(from->items[i], FREEDOM_WORDS);
    }
    return from->count || refuse("needs some of %s, or all or none", choices);
}

static bool read_vector(const value_text *from, double vector[3])
{
    bool is_turn_in_plane = from->key->type == VALUE_ROTATION && from->dimension == 2;
    bool is_scale = from->key->type == VALUE_SCALE;
    size_t wanted = is_turn_in_plane || (is_scale && from->count == 1) ? 1 : (size_t)from->dimension;
    bool is_none = from->key->flags & KEY_ENDLESS && text_same(from->text, "none");
    for (int axis = 0; axis < 3; axis++)
        vector[axis] = axis >= from->dimension ? 0 : is_auto(from) ? NAN : is_none ? INFINITY : 0;
    if (is_turn_in_plane && is_auto(from))
        vector[2] = NAN;
    if (is_auto(from) || is_none)
        return true;
    if (!check_commas(from, is_scale || is_turn_in_plane))
        return false;
    if (from->count != wanted && !from->is_default)
        return refuse("needs %zu number%s in %dD, not \"%.60s\"", wanted, wanted > 1 ? "s" : "", from->dimension,
                      from->text);
    if (!read_numbers(from, vector))
        return false;
    if (is_turn_in_plane)
        vector[2] = vector[0], vector[0] = 0;
    if (is_scale && from->count == 1)
        vector[1] = vector[2] = vector[0];
    if (is_scale && from->dimension == 2) /* so that a scale that is even in the plane is even in space */
        vector[2] = fmax(fabs(vector[0]), fabs(vector[1]));
    return !is_scale || (vector[0] != 0 && vector[1] != 0 && vector[2] != 0) || refuse("a scale cannot be zero");
}

static bool read_floats(const value_text *from, void *place)
{
    double read[3];
    if (!read_vector(from, read))
        return false;
    memcpy(place, (float[3]){(float)read[0], (float)read[1], from->dimension == 3 ? (float)read[2] : 0},
           sizeof(float[3]));
    return true;
}

static bool read_direction(const value_text *from, double vector[3])
{
    int word = text_choice(from->text, "-x|+x|x|-y|+y|y|-z|+z|z");
    if (word >= 0 && (word / 3 < from->dimension || from->is_default)) {
        for (int axis = 0; axis < 3; axis++)
            vector[axis] = axis != word / 3 ? 0 : word % 3 ? 1 : -1;
        return true;
    }
    if (from->count == 1)
        return refuse("needs an axis such as +x or -y, or %d numbers, not \"%.60s\"", from->dimension, from->text);
    if (!read_vector(from, vector))
        return false;
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    if (length < FLT_MIN)
        return refuse("a direction cannot be zero");
    for (int k = 0; k < 3 && fabs(length - 1) > 1e-14; k++) /* one that was written out keeps its bits */
        vector[k] /= length;
    return true;
}

static bool read_box(const value_text *from, double corners[2][3])
{
    double numbers[6] = {0};
    memset(corners, 0, 2 * sizeof *corners);
    if (text_same(from->text, "none"))
        return true;
    if (from->count != 2 * (size_t)from->dimension)
        return refuse("needs the lowest and the highest corner of a box, as in %s, or none, not \"%.60s\"",
                      from->dimension == 2 ? "0 0, 1 1" : "0 0 0, 1 1 1", from->text);
    if ((!strchr(from->text, '.') && !check_commas(from, false)) || !read_numbers(from, numbers))
        return false;
    for (int axis = 0; axis < from->dimension; axis++) {
        corners[0][axis] = numbers[axis], corners[1][axis] = numbers[from->dimension + axis];
        if (corners[1][axis] <= corners[0][axis])
            return refuse("the second corner must be above the first, but along %c it is %g and the first is %g",
                          'x' + axis, corners[1][axis], corners[0][axis]);
    }
    return true;
}

/* Whether every x is parted from its y alike, which is not so for triples or after a missing number. */
static bool is_in_pairs(const value_text *from)
{
    size_t with_comma = 0;
    for (size_t i = 0; i < from->count; i += 2) {
        const char *end = from->text + (strchr(from->items[i], '\0') - from->copy);
        with_comma += strspn(end + strspn(end, " \t"), ",;") > 0;
    }
    return from->count % 2 == 0 && (with_comma == 0 || with_comma == from->count / 2);
}

static bool read_points(const value_text *from, double **points)
{
    size_t count = *(size_t *)(points + 1) = from->count / 2;
    if (count > MOST_POLYGON_POINTS)
        return refuse("%zu points are more than the limit of %d", count, MOST_POLYGON_POINTS);
    if (!strchr(from->text, '.') && !check_commas(from, false))
        return false;
    if (count < 2 || !is_in_pairs(from))
        return refuse("needs pairs of x and y, as in 0 0, 1 0, 1 1, not \"%.60s\"", from->text);
    *points = pool_take(from->memory, from->count, sizeof **points, from->error);
    return *points && read_numbers(from, *points);
}

static bool read_formula(const value_text *from, formula *result)
{
    const case_key *key = from->key;
    bool is_vector = key->type == VALUE_FORMULAS, is_plain = true;
    *result = (formula){.word = key->choices ? text_choice(from->text, key->choices) : -1};
    for (size_t i = 0; i < from->count; i++)
        is_plain &= text_number(from->items[i], &(double){0});
    if (result->word >= 0)
        return true;
    if (is_plain)
        return is_vector ? read_vector(from, result->numbers) : read_scalar(from, result->numbers);
    weir_error cause = {0};
    if (formula_parse(result, from->text, is_vector ? from->dimension : 1, key->flags & KEY_IN_TIME, from->memory,
                      &cause))
        return true;
    return fail(from->error, cause.status, key->choices ? "%s (the key also takes %s)" : "%s", cause.message,
                key->choices);
}

/* Cuts off a comment that has no blank before it, as in "0.01;metres". In "1;2" there is none. */
static void cut_tight_comment(char *text)
{
    for (char *mark = text; (mark = strpbrk(mark, ";#")); mark++)
        if (*mark == '#' || strspn(mark + 1 + strspn(mark + 1, " \t"), DIGITS "+-.(") == 0) {
            *mark = '\0';
            return;
        }
}

static bool split(value_text *from, const char *given)
{
    char *text = pool_format(from->memory, from->error, "%s", given), *rest;
    value_type type = from->key->type;
    if (!text)
        return false;
    if (type != VALUE_AXES && type != VALUE_FACES && type != VALUE_WORDS)
        cut_tight_comment(text_retype(text));
    from->text = text_retype(text);
    from->copy = pool_format(from->memory, from->error, "%s", text);
    from->items = pool_take(from->memory, strlen(from->text) / 2 + 2, sizeof *from->items, from->error);
    while (from->copy && from->items &&
           (from->items[from->count] = strtok_r(from->count ? NULL : from->copy, SEPARATORS, &rest)))
        from->count++;
    return from->copy && from->items;
}

static bool read_text(const case_key *key, const char *text, char **place, value_context context, weir_error *error)
{
    if (!*text)
        return (key->fallback && !*key->fallback) || fail(error, WEIR_BAD_INPUT, "has no value");
    *place = key->type == VALUE_PATH ? text_path(context.memory, context.folder, text, error)
                                     : pool_format(context.memory, error, "%s", text);
    return *place != NULL;
}

bool value_read(const case_key *key, const char *text, void *record, value_context context, weir_error *error)
{
    void *place = (char *)record + key->offset;
    value_text from = {key, .is_default = text == key->fallback, .dimension = context.dimension,
                       .memory = context.memory, .error = error};
    if (!split(&from, text))
        return false;
    switch (key->type) {
    case VALUE_NUMBER:
    case VALUE_FLOAT:
    case VALUE_INTEGER:
    case VALUE_COUNT:
        return read_scalar(&from, place);
    case VALUE_CHOICE:
    case VALUE_SWITCH:
        return read_choice(&from, place);
    case VALUE_VECTOR:
    case VALUE_SCALE:
    case VALUE_ROTATION:
        return read_vector(&from, place);
    case VALUE_FLOATS:
        return read_floats(&from, place);
    case VALUE_DIRECTION:
        return read_direction(&from, place);
    case VALUE_BOX:
        return read_box(&from, place);
    case VALUE_AXES:
    case VALUE_FACES:
        return read_axes(&from, place);
    case VALUE_FREEDOMS:
        return read_freedoms(&from, place);
    case VALUE_POINTS:
        return read_points(&from, place);
    case VALUE_FORMULA:
    case VALUE_FORMULAS:
        return read_formula(&from, place);
    case VALUE_WORDS:
        *(char ***)place = from.items;
        *(size_t *)((char ***)place + 1) = text_same(from.text, "none") ? 0 : from.count;
        break;
    case VALUE_TEXT:
    case VALUE_PATH:
        return read_text(key, text, place, context, error);
    case VALUE_ELSEWHERE:
        break;
    }
    return true;
}
