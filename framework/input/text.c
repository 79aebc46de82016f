/* Files as lines, numbers in any locale, and pools of memory. */
#include "input/text.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

struct memory_pool {
    memory_pool *earlier;
    max_align_t bytes[];
};

void *pool_take(memory_pool **pool, size_t count, size_t size, weir_error *error)
{
    memory_pool *block = allocate(1, sizeof *block + count * size, error);
    if (!block)
        return NULL;
    block->earlier = *pool;
    *pool = block;
    return block->bytes;
}

char *pool_format(memory_pool **pool, weir_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = pool_take(pool, size, 1, error);
    if (text) {
        va_start(arguments, format);
        vsnprintf(text, size, format, arguments);
        va_end(arguments);
    }
    return text;
}

void pool_free(memory_pool *pool)
{
    while (pool) {
        memory_pool *earlier = pool->earlier;
        free(pool);
        pool = earlier;
    }
}

char *pool_path(memory_pool **pool, const char *folder, const char *path, weir_error *error)
{
    const char *home = getenv("HOME"); /* a shell leaves the ~ in --set KEY=~/file alone */
    if (home && *home == '/' && strncmp(path, "~/", 2) == 0)
        return pool_format(pool, error, "%s%s", home, path + 1);
    return *path == '/' ? pool_format(pool, error, "%s", path) : pool_format(pool, error, "%s/%s", folder, path);
}

char *text_load(const char *path, size_t most_megabytes, weir_error *error)
{
    FILE *file = fopen(path, "rbe");
    if (!file) {
        fail(error, WEIR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
        return NULL;
    }
    struct stat status;
    size_t most = most_megabytes * 1000000;
    size_t size = fstat(fileno(file), &status) == 0 && S_ISREG(status.st_mode) ? (size_t)status.st_size : most;
    char *text = size <= most ? allocate(size + 2, 1, error) : NULL;
    if (text)
        size = fread(text, 1, size + 1, file);
    bool good = text != NULL;
    if (ferror(file))
        good = fail(error, WEIR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    else if (size > most)
        good = fail(error, WEIR_BAD_INPUT, "%s is larger than the limit of %zu MB", path, most_megabytes);
    else if (text && strlen(text) != size)
        good = fail(error, WEIR_BAD_INPUT, "%s holds zero bytes, so it is UTF-16 or not text; save it as UTF-8", path);
    fclose(file);
    if (good)
        return text;
    free(text);
    return NULL;
}

char *text_next_line(char **rest)
{
    char *line = *rest;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    *rest = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    *end = '\0';
    while (strncmp(line, "\xef\xbb\xbf", 3) == 0)
        line += 3;
    return line;
}

size_t text_blank(const char *text)
{
    if (*text == ' ' || *text == '\t' || *text == '\f' || *text == '\v')
        return 1;
    return text[0] == '\xc2' && text[1] == '\xa0' ? 2 : 0;
}

char *text_trim(char *text)
{
    while (text_blank(text))
        text += text_blank(text);
    char *end = text;
    for (char *at = text; *at;)
        if (text_blank(at))
            at += text_blank(at);
        else
            end = ++at;
    *end = '\0';
    return text;
}

locale_t text_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", (locale_t)0); /* glibc returns its static object: there is nothing to free */
}

bool text_same(const char *one, const char *other)
{
    return strcasecmp_l(one, other, text_locale()) == 0;
}

const char *text_nth(const char *choices, int position, int *length)
{
    for (; choices && position > 0; position--) {
        choices = strchr(choices, '|');
        choices = choices ? choices + 1 : NULL;
    }
    if (choices)
        *length = (int)strcspn(choices, "|");
    return choices;
}

int text_choice(const char *word, const char *choices)
{
    int length, position = 0;
    for (const char *choice; (choice = text_nth(choices, position, &length)); position++)
        if (strncasecmp_l(word, choice, (size_t)length, text_locale()) == 0 && !word[length])
            return position;
    return -1;
}

bool text_number(const char *text, size_t length, double *value)
{
    char plain[400], *end;
    size_t count = 0;
    if (length == 0 || length >= sizeof plain)
        return false;
    for (size_t i = 0; i < length; i++) {
        if (i + 3 <= length && memcmp(text + i, "\xe2\x88\x92", 3) == 0) { /* the minus sign of a typeset paper */
            plain[count++] = '-';
            i += 2;
        } else if ((text[i] >= '0' && text[i] <= '9') || strchr("+-.eE", text[i]))
            plain[count++] = text[i];
        else
            return false;
    }
    plain[count] = '\0';
    *value = strtod_l(plain, &end, text_locale());
    return end == plain + count && isfinite(*value);
}
