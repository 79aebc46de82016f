/* A mistake inside one of the SDK's macros comes from the compiler with a note for each level of expansion, and often
 * starts in the SDK. This keeps the message, and shows it at the first place that is in the user's files. */
#include "build/compile.h"

#include <string.h>

enum { MOST_SHOWN = 5 };

/* The length of "FILE:LINE:COLUMN: " at the start of a line, or 0. */
static int place_length(const char *line)
{
    for (const char *colon = line; *line != ' ' && (colon = strchr(colon, ':')); colon++) {
        int length = 0;
        sscanf(colon, ":%*[0-9]:%*[0-9]:%*1[ ]%n", &length);
        if (length)
            return (int)(colon - line) + length;
    }
    return 0;
}

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static bool is_note(const char *line)
{
    return place_length(line) && starts_with(line + place_length(line), "note:");
}

/* Such lines say how the compiler came to a place. */
static bool is_route(const char *line)
{
    return starts_with(line, "In f") || starts_with(line + strspn(line, " "), "from ") ||
           strstr(line, "inlined from ") || strstr(line, ": In function") || strstr(line, ": At top level") ||
           starts_with(line, "cc1: ");
}

static bool is_in_sdk(const char *line, const char *headers)
{
    return starts_with(line, headers) && starts_with(line + strlen(headers), "/weir/");
}

/* The source that is quoted under the line `heading`. */
static void print_quotation(char *const *heading)
{
    while (*++heading && !place_length(*heading))
        if (!is_route(*heading))
            fprintf(stderr, "%s\n", *heading);
}

/* Among the lines from `first` to `end`, the one that says where the user should look. */
static char *const *users_place(char *const *first, char *const *end, const char *headers)
{
    for (char *const *line = first; line < end; line++)
        if (place_length(*line) && !is_in_sdk(*line, headers))
            return line;
    return first;
}

void build_print_log(const text_list *log, const char *headers)
{
    text_list places = {0};
    for (char *const *first = log->items, *const *end; first && *first; first = end) {
        end = first + 1;
        if (!place_length(*first)) { /* the linker's or nvcc's, which need no shortening */
            if (!is_route(*first) && first - log->items < 6 * MOST_SHOWN)
                fprintf(stderr, "%s\n", *first);
            continue;
        }
        while (*end && (!place_length(*end) || is_note(*end)))
            end++;
        char *const *place = users_place(first, end, headers);
        char where[4096];
        snprintf(where, sizeof where, "%.*s", place_length(*place), *place);
        if (texts_hold(&places, where))
            continue;
        texts_add(&places, "%s", where);
        if (places.count > MOST_SHOWN)
            continue;
        fprintf(stderr, "%s%s\n", where, *first + place_length(*first));
        print_quotation(place);
        for (char *const *note = first + 1; note < end; note++)
            if (is_note(*note) && !strstr(*note, " macro "))
                fprintf(stderr, "%s\n", *note);
    }
    if (places.count > MOST_SHOWN)
        fprintf(stderr, "... and %zu more\n", places.count - MOST_SHOWN);
    texts_free(&places);
}
