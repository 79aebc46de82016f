/* Reads one value from its text. */
#include "input/keys.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define refuse(...) fail(error, WEIR_BAD_INPUT, __VA_ARGS__)

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Splits a list at blanks, commas, semicolons and brackets. Returns the next item, or NULL at the end. */
static const char *next_item(const char *text, size_t *length)
{
    static const char separators[] = ",;()[]";
    while (*text && (text_blank(text) || strchr(separators, *text)))
        text += text_blank(text) ? text_blank(text) : 1;
    for (*length = 0; !text_blank(text + *length) && !strchr(separators, text[*length]);)
        ++*length;
    return *text ? text : NULL;
}

#define FOR_EACH_ITEM(item, length, text)                                                                              \
    for (const char *(item) = next_item(text, &(length)); (item); (item) = next_item((item) + (length), &(length)))

static size_t count_items(const char *text)
{
    size_t count = 0, length;
    FOR_EACH_ITEM(item, length, text)
    count++;
    return count;
}

/* The first comma that stands between two whole numbers, as a decimal comma does. */
static const char *doubtful_comma(const char *text)
{
    size_t length;
    FOR_EACH_ITEM(item, length, text)
    {
        const char *comma = item + length;
        if (*comma == ',' && is_digit(comma[-1]) && !memchr(item, '.', length) && is_digit(comma[1]) &&
            comma[1 + strspn(comma + 1, "0123456789")] != '.')
            return comma;
    }
    return NULL;
}

static bool refuse_comma(const char *text, weir_error *error)
{
    return refuse("\"%.60s\" may hold a decimal comma; write decimals with a point, as in 0.01, and put a space "
                  "between numbers",
                  text);
}

static bool check_range(const case_key *key, double value, weir_error *error)
{
    double lowest = key->lowest, highest = key->highest;
    if (key->type == VALUE_FLOAT) /* as it is stored, so that a limit itself is in range */
        value = (float)value, lowest = (float)lowest, highest = (float)highest;
    if (key->flags & KEY_POSITIVE && value <= 0)
        return refuse("must be above 0, not %g", value);
    if ((lowest == 0 && highest == 0) || (value >= lowest && value <= highest))
        return true;
    return isinf(highest) ? refuse("must be at least %g, not %g", lowest, value)
                          : refuse("must be from %g to %g, not %g", lowest, highest, value);
}

static bool read_numbers(const case_key *key, const char *text, double *numbers, weir_error *error)
{
    size_t length;
    FOR_EACH_ITEM(item, length, text)
    {
        if (!text_number(item, length, numbers))
            return refuse("\"%.*s\" is not a number; give plain numbers, without units", (int)fmin(length, 60), item);
        if (fabs(*numbers) > FLT_MAX)
            return refuse("%g is too large", *numbers);
        if (!check_range(key, *numbers++, error))
            return false;
    }
    return true;
}

static bool is_auto(const case_key *key, const char *text)
{
    return key->fallback && text_same(key->fallback, "auto") && text_same(text, "auto");
}

static bool read_scalar(const case_key *key, const char *text, void *place, weir_error *error)
{
    bool is_whole = key->type == VALUE_INTEGER || key->type == VALUE_COUNT;
    double value = 0;
    if (is_auto(key, text))
        value = is_whole ? -1 : NAN;
    else if (key->flags & KEY_ENDLESS && text_same(text, "none"))
        value = is_whole ? 0 : INFINITY;
    else if (doubtful_comma(text))
        return refuse("\"%.60s\" holds a comma; write decimals with a point, as in 0.01, and no thousands separator",
                      text);
    else if (count_items(text) != 1)
        return refuse("needs one plain number, without a unit, not \"%.60s\"", text);
    else if (!read_numbers(key, text, &value, error))
        return false;
    if (is_whole && value != floor(value))
        return refuse("needs a whole number, not %.60s", text);
    if (is_whole && fabs(value) > (key->type == VALUE_COUNT ? 0x1p53 - 1 : INT_MAX))
        return refuse("%.60s is too large", text);

    if (key->type == VALUE_NUMBER)
        *(double *)place = value;
    else if (key->type == VALUE_COUNT)
        *(int64_t *)place = (int64_t)value;
    else if (key->type == VALUE_FLOAT)
        memcpy(place, &(float){(float)value}, sizeof(float));
    else
        memcpy(place, &(int){(int)value}, sizeof(int));
    return true;
}

static bool read_choice(const case_key *key, const char *text, void *place, value_context context, weir_error *error)
{
    int position = text_choice(text, key->choices), length;
    if (position >= 0) {
        memcpy(place, &position, sizeof position);
        return true;
    }
    const char *words[64], *word;
    size_t count = 0;
    while (count < COUNT_OF(words) && (word = text_nth(key->choices, (int)count, &length)))
        if (!(words[count++] = pool_format(context.memory, error, "%.*s", length, word)))
            return false;
    return refuse("\"%.60s\" is not one of %s; did you mean %s?", text, key->choices, nearest_name(text, words, count));
}

static bool read_switch(const char *text, void *place, weir_error *error)
{
    int position = text_choice(text, "off|on|no|yes|false|true|0|1");
    if (position < 0)
        return refuse("must be on or off, not \"%.60s\"", text);
    memcpy(place, &(int){position % 2}, sizeof(int));
    return true;
}

/* A word such as x, +x or -Y. Returns its axis, or -1. The sign is 0 if it has none. */
static int read_axis(const char *word, size_t length, int *sign)
{
    *sign = length != 2 ? 0 : word[0] == '+' ? 1 : word[0] == '-' ? -1 : 0;
    int axis = length == (*sign ? 2 : 1) ? (word[length - 1] | 0x20) - 'x' : -1;
    return axis >= 0 && axis < 3 ? axis : -1;
}

static bool read_axes(const case_key *key, const char *text, int *set, int dimension, weir_error *error)
{
    size_t length;
    *set = 0;
    FOR_EACH_ITEM(item, length, text_same(text, "none") ? "" : text)
    {
        int sign, axis = read_axis(item, length, &sign);
        if (axis < 0 || axis >= dimension || (sign != 0) != (key->type == VALUE_FACES))
            return refuse("\"%.*s\" is not one of %s%s or none", (int)fmin(length, 60), item,
                          key->type == VALUE_FACES ? "-x +x -y +y" : "x y",
                          dimension == 2             ? ""
                          : key->type == VALUE_FACES ? " -z +z"
                                                     : " z");
        *set |= 1 << (key->type == VALUE_FACES ? 2 * axis + (sign > 0) : axis);
    }
    return true;
}

/* "1,2,3" is a list, but "1,2 3" and "0,01" look like decimal commas, and "1,2" is either if one number would do. */
static bool is_ambiguous(const char *text, bool takes_one_number)
{
    const char *comma = doubtful_comma(text);
    return comma && (strpbrk(text, " \t;") || (comma[1] == '0' && is_digit(comma[2])) ||
                     (takes_one_number && count_items(text) == 2));
}

static bool read_vector(const case_key *key, const char *text, double vector[3], int dimension, weir_error *error)
{
    size_t count = count_items(text), wanted = (size_t)dimension;
    bool is_turn_in_plane = key->type == VALUE_ROTATION && dimension == 2;
    double numbers[3] = {0};
    if (is_auto(key, text)) {
        for (int axis = 0; axis < dimension; axis++)
            vector[axis] = NAN;
        return true;
    }
    if (is_ambiguous(text, key->type == VALUE_SCALE || is_turn_in_plane))
        return refuse_comma(text, error);
    if (is_turn_in_plane || (key->type == VALUE_SCALE && count == 1))
        wanted = 1;
    if (count != wanted && text != key->fallback) /* the defaults are written for 3D */
        return refuse("needs %zu number%s in %dD, not \"%.60s\"", wanted, wanted > 1 ? "s" : "", dimension, text);
    if (!read_numbers(key, text, numbers, error))
        return false;
    if (key->type == VALUE_SCALE && count == 1)
        numbers[1] = numbers[2] = numbers[0];
    if (key->type == VALUE_SCALE && dimension == 2) /* so that a scale that is even in the plane is even in space */
        numbers[2] = fmax(fabs(numbers[0]), fabs(numbers[1]));
    if (key->type == VALUE_SCALE && (numbers[0] == 0 || numbers[1] == 0 || numbers[2] == 0))
        return refuse("a scale cannot be zero");
    if (is_turn_in_plane)
        numbers[2] = numbers[0], numbers[0] = 0;
    memcpy(vector, numbers, sizeof numbers);
    return true;
}

static bool read_direction(const case_key *key, const char *text, double vector[3], int dimension, weir_error *error)
{
    int sign, axis = read_axis(text, strlen(text), &sign);
    if (axis >= 0 && (axis < dimension || text == key->fallback)) {
        for (int k = 0; k < 3; k++)
            vector[k] = k != axis ? 0 : sign < 0 ? -1 : 1;
        return true;
    }
    if (count_items(text) == 1)
        return refuse("needs an axis such as +x or -y, or %d numbers, not \"%.60s\"", dimension, text);
    if (!read_vector(key, text, vector, dimension, error))
        return false;
    double length = hypot(hypot(vector[0], vector[1]), vector[2]);
    if (length < FLT_MIN)
        return refuse("a direction cannot be zero");
    for (int k = 0; k < 3 && fabs(length - 1) > 1e-14; k++) /* one that was written out keeps its bits */
        vector[k] /= length;
    return true;
}

static bool read_box(const case_key *key, const char *text, double corners[2][3], int dimension, weir_error *error)
{
    double numbers[6] = {0};
    memset(corners, 0, 2 * sizeof *corners);
    if (text_same(text, "none"))
        return true;
    if (count_items(text) != 2 * (size_t)dimension)
        return refuse("needs the lowest and the highest corner of a box, as in %s, or none, not \"%.60s\"",
                      dimension == 2 ? "0 0, 1 1" : "0 0 0, 1 1 1", text);
    if (is_ambiguous(text, false) && !strchr(text, '.'))
        return refuse_comma(text, error);
    if (!read_numbers(key, text, numbers, error))
        return false;
    for (int axis = 0; axis < dimension; axis++) {
        corners[0][axis] = numbers[axis], corners[1][axis] = numbers[dimension + axis];
        if (corners[1][axis] <= corners[0][axis])
            return refuse("the second corner must be above the first, but along %c it is %g and the first is %g",
                          'x' + axis, corners[1][axis], corners[0][axis]);
    }
    return true;
}

/* Whether every x is parted from its y alike, which is not so for triples or after a missing number. */
static bool is_in_pairs(const char *text)
{
    size_t length, index = 0, with_comma = 0;
    FOR_EACH_ITEM(item, length, text)
    if (index++ % 2 == 0)
        with_comma += strspn(item + length + strspn(item + length, " \t"), ",;") > 0;
    return index % 2 == 0 && (with_comma == 0 || with_comma == index / 2);
}

static bool read_points(const case_key *key, const char *text, void *place, value_context context, weir_error *error)
{
    size_t count = count_items(text) / 2;
    if (count > MOST_POLYGON_POINTS)
        return refuse("%zu points are more than the limit of %d", count, MOST_POLYGON_POINTS);
    if (!strchr(text, '.') && is_ambiguous(text, false))
        return refuse_comma(text, error);
    if (count < 2 || !is_in_pairs(text))
        return refuse("needs pairs of x and y, as in 0 0, 1 0, 1 1, not \"%.60s\"", text);
    double *points = pool_take(context.memory, 2 * count, sizeof *points, error);
    *(double **)place = points;
    *(size_t *)((double **)place + 1) = count;
    return points && read_numbers(key, text, points, error);
}

static bool read_words(const char *text, void *place, value_context context, weir_error *error)
{
    size_t length, *count = (size_t *)((char ***)place + 1);
    char **words = *(char ***)place = pool_take(context.memory, count_items(text), sizeof *words, error);
    if (!words)
        return false;
    FOR_EACH_ITEM(item, length, text_same(text, "none") ? "" : text)
    if (!(words[(*count)++] = pool_format(context.memory, error, "%.*s", (int)length, item)))
        return false;
    return true;
}

static bool read_text(const case_key *key, const char *text, char **place, value_context context, weir_error *error)
{
    if (!*text)
        return (key->fallback && !*key->fallback) || refuse("has no value");
    *place = key->type == VALUE_PATH ? pool_path(context.memory, context.folder, text, error)
                                     : pool_format(context.memory, error, "%s", text);
    return *place != NULL;
}

/* Where a comment starts that has no blank before it, as in "0.01;metres", or NULL. In "1;2" there is none. */
static const char *tight_comment(const char *text)
{
    for (const char *mark = text; (mark = strpbrk(mark, ";#")); mark++)
        if (*mark == '#' || strspn(mark + 1 + strspn(mark + 1, " \t"), "0123456789+-.(") == 0)
            return mark;
    return NULL;
}

bool value_read(const case_key *key, const char *text, void *record, value_context context, weir_error *error)
{
    void *place = (char *)record + key->offset;
    bool is_list_of_words = key->type == VALUE_AXES || key->type == VALUE_FACES || key->type == VALUE_WORDS;
    bool is_free_text = key->type == VALUE_TEXT || key->type == VALUE_PATH;
    const char *comment = is_list_of_words || is_free_text || !context.memory ? NULL : tight_comment(text);
    if (comment && !(text = pool_format(context.memory, error, "%.*s", (int)(comment - text), text)))
        return false;
    switch (key->type) {
    case VALUE_NUMBER:
    case VALUE_FLOAT:
    case VALUE_INTEGER:
    case VALUE_COUNT:
        return read_scalar(key, text, place, error);
    case VALUE_CHOICE:
        return read_choice(key, text, place, context, error);
    case VALUE_SWITCH:
        return read_switch(text, place, error);
    case VALUE_VECTOR:
    case VALUE_SCALE:
    case VALUE_ROTATION:
        return read_vector(key, text, place, context.dimension, error);
    case VALUE_DIRECTION:
        return read_direction(key, text, place, context.dimension, error);
    case VALUE_BOX:
        return read_box(key, text, place, context.dimension, error);
    case VALUE_AXES:
    case VALUE_FACES:
        return read_axes(key, text, place, context.dimension, error);
    case VALUE_POINTS:
        return read_points(key, text, place, context, error);
    case VALUE_WORDS:
        return read_words(text, place, context, error);
    case VALUE_TEXT:
    case VALUE_PATH:
        return read_text(key, text, place, context, error);
    case VALUE_ELSEWHERE:
        break;
    }
    return true;
}
