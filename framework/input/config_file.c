/* Reads config files through inih, and follows `extends`.
 *
 * As distributions build it, inih cuts lines at 200 bytes and section names at 49, takes an indented line for a
 * continuation, knows no quotes and reports no empty section. Debian's switches for some of that are global to the
 * process and absent elsewhere, so they are left alone. Instead the reader opens each section itself and hands inih
 * the unindented head of every other line, and the handler takes the value from the whole line. */
#include "input/config.h"

#include <errno.h>
#include <ini.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct config_reader {
    weir_config *config;
    config_section *section;
    const char *folder;
    char *rest, *line;
    const char *head; /* inih's copy of the start of `line` */
    int line_number;
    bool is_unhandled; /* inih was given a line, and has not called the handler for it */
    char where[PATH_MAX];
    weir_error error;
} config_reader;

char *config_unquote(char *text)
{
    char quote = *text, *to = text, *from = text + 1;
    if (quote != '"' && quote != '\'')
        return text;
    for (; *from && *from != quote; from++) {
        bool is_escape = quote == '"' && *from == '\\';
        if (is_escape && (from[1] == '"' || from[1] == '\\'))
            *to++ = *++from;
        else if (is_escape && from[1] == 'x' && strspn(from + 2, "0123456789abcdefABCDEF") >= 2) {
            *to++ = (char)strtol((char[]){from[2], from[3], '\0'}, NULL, 16);
            from += 3;
        } else
            *to++ = *from;
    }
    *to = '\0';
    return *from ? from + 1 : NULL;
}

static bool is_comment(const char *text)
{
    return *text == ';' || *text == '#';
}

/* A comment starts the text or follows a blank. */
static char *without_comment(char *text)
{
    char *end = text;
    while (*end && !is_comment(text) && !(text_blank(end) && is_comment(end + text_blank(end))))
        end++;
    *end = '\0';
    return text_trim(text);
}

static bool open_section(config_reader *reader)
{
    char *rest = reader->line + 1, *title = strsep(&rest, "]");
    if (!rest)
        return fail(&reader->error, WEIR_BAD_INPUT, "%s: the section's name lacks its closing ]", reader->where);
    if (*without_comment(rest))
        return fail(&reader->error, WEIR_BAD_INPUT, "%s: \"%.60s\" follows the section's name; put it on its own line",
                    reader->where, text_trim(rest));
    reader->section = config_open_section(reader->config, text_trim(title), reader->where, &reader->error);
    return reader->section != NULL;
}

static char *next_line(char *head, int size, void *stream)
{
    config_reader *reader = stream;
    while (!reader->error.status && !reader->is_unhandled && (reader->line = text_next_line(&reader->rest))) {
        reader->line = text_trim(reader->line);
        snprintf(reader->where, sizeof reader->where, "%s:%d", reader->config->name, ++reader->line_number);
        if (*reader->line == '[')
            open_section(reader);
        else if (*reader->line && !is_comment(reader->line)) {
            snprintf(head, (size_t)size, "%.*s", size - 3, reader->line);
            reader->head = head;
            reader->is_unhandled = true;
            return head;
        }
    }
    return NULL;
}

/* A long list of numbers goes on in the lines that start with a number. They are joined in place. */
static void join_continuations(config_reader *reader, char *value)
{
    for (char *end = value + strlen(value);; reader->line_number++) {
        const char *next = reader->rest + strspn(reader->rest, " \t");
        if (!*next || !strchr("0123456789+-.(", *next) || next[strcspn(next, "=;#\r\n")] == '=')
            return;
        const char *more = without_comment(text_next_line(&reader->rest));
        size_t length = strlen(more);
        *end++ = ' ';
        memmove(end, more, length + 1);
        end += length;
    }
}

static bool add_setting(config_reader *reader, const char *name, char *value)
{
    weir_error *error = &reader->error;
    if (!reader->section)
        return fail(error, WEIR_BAD_INPUT, "%s: %s comes before any section, such as [simulation]", reader->where,
                    name);
    const config_setting *earlier = config_find(reader->section, name);
    if (earlier)
        return fail(error, WEIR_BAD_INPUT, "%s: %s is given twice; it is also at %s", reader->where, earlier->key,
                    earlier->where);
    char *rest = config_unquote(value);
    if (!rest || (rest != value && *without_comment(rest)))
        return fail(error, WEIR_BAD_INPUT, "%s: %s: the quotes must enclose the whole value", reader->where, name);
    if (rest == value)
        without_comment(value);
    if (rest == value && text_same(name, "points"))
        join_continuations(reader, value);
    config_setting setting = {.name = name, .value = value, .where = reader->where, .folder = reader->folder};
    return config_put(reader->config, reader->section, setting, error);
}

static int handle_setting(void *user, const char *section, const char *name, const char *value)
{
    (void)section;
    config_reader *reader = user;
    if (!*name || !value)
        return false;
    reader->is_unhandled = false;
    reader->line[strlen(name)] = '\0';
    return add_setting(reader, text_trim(reader->line), text_trim(reader->line + (value - reader->head)));
}

/* One file's own settings. The text is cut up. */
static weir_config *parse_layer(char *text, const char *name, const char *folder, weir_error *error)
{
    config_reader reader = {.config = config_create(name, error), .folder = folder, .rest = text};
    if (!reader.config)
        return NULL;
    reader.config->layers = 1;
    if (ini_parse_stream(next_line, &reader, handle_setting, &reader) < 0)
        fail(&reader.error, WEIR_FAILED, "out of memory while reading %s", name);
    if (reader.is_unhandled)
        fail(&reader.error, WEIR_BAD_INPUT, "%s: \"%.60s\" is not key = value, a [section] or a comment", reader.where,
             reader.line);
    if (!reader.error.status)
        return reader.config;
    fail(error, reader.error.status, "%s", reader.error.message);
    weir_config_free(reader.config);
    return NULL;
}

/* The files that are being read, each extended by the one before. */
typedef struct file_chain {
    struct stat files[MOST_EXTENDS + 1];
    int count;
} file_chain;

static weir_config *read_file(const char *path, const char *named_at, file_chain *chain, weir_error *error);

/* Takes `own`, and returns it laid over what it extends. */
static weir_config *with_base(weir_config *own, file_chain *chain, weir_error *error)
{
    config_section *simulation = own ? config_find_section(own, "simulation") : NULL;
    config_setting *found = simulation ? config_find(simulation, "extends") : NULL;
    if (!found)
        return own;
    config_setting extends = *found;
    memmove(found, found + 1, (size_t)(simulation->settings + --simulation->count - found) * sizeof *found);
    if (!*extends.value)
        return own;
    const char *path = pool_path(&own->memory, extends.folder, extends.value, error);
    weir_config *base = path ? read_file(path, extends.where, chain, error) : NULL;
    if (base && !config_lay_over(base, own, error)) {
        weir_config_free(base);
        base = NULL;
    }
    weir_config_free(own);
    return base;
}

static bool join_chain(file_chain *chain, const char *path, weir_error *error)
{
    if (chain->count > MOST_EXTENDS)
        return fail(error, WEIR_BAD_INPUT, "nested deeper than the limit of %d", MOST_EXTENDS);
    struct stat *file = &chain->files[chain->count++];
    if (stat(path, file) != 0)
        return fail(error, WEIR_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    for (const struct stat *earlier = chain->files; earlier < file; earlier++)
        if (earlier->st_dev == file->st_dev && earlier->st_ino == file->st_ino)
            return fail(error, WEIR_BAD_INPUT, "a cycle: %s extends itself", path);
    return true;
}

static bool find_folder(const char *path, char folder[PATH_MAX], weir_error *error)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    return realpath(dirname(copy), folder) ||
           fail(error, WEIR_BAD_INPUT, "cannot find the folder of %s: %s", path, strerror(errno));
}

static weir_config *read_file(const char *path, const char *named_at, file_chain *chain, weir_error *error)
{
    weir_error cause = {0};
    char folder[PATH_MAX], *text = NULL;
    if (join_chain(chain, path, &cause) && find_folder(path, folder, &cause))
        text = text_load(path, MOST_CONFIG_MEGABYTES, &cause);
    if (!text) {
        fail(error, cause.status, "%s%s%s", named_at, *named_at ? ": extends: " : "", cause.message);
        return NULL;
    }
    weir_config *own = parse_layer(text, path, folder, error);
    free(text);
    return with_base(own, chain, error);
}

weir_config *weir_config_read(const char *path, weir_error *error)
{
    return read_file(path, "", &(file_chain){0}, error);
}

weir_config *weir_config_parse(const char *text, const char *name, weir_error *error)
{
    char folder[PATH_MAX];
    memory_pool *memory = NULL;
    char *copy = find_folder(".", folder, error) ? pool_format(&memory, error, "%s", text) : NULL;
    weir_config *own = copy ? parse_layer(copy, name ? name : "config", folder, error) : NULL;
    pool_free(memory);
    return with_base(own, &(file_chain){.count = 1}, error);
}
