#include "support/support.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char **kept;
static size_t kept_count;
static char scratch[] = "/tmp/weir-test-XXXXXX";
static pid_t scratch_owner;

static const char *keep(char *text)
{
    kept = reallocarray(kept, kept_count + 1, sizeof *kept);
    if (!kept || !text)
        abort();
    return kept[kept_count++] = text;
}

static const char *formatted_list(const char *format, va_list arguments)
{
    char *text;
    return keep(vasprintf(&text, format, arguments) < 0 ? NULL : text);
}

const char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = formatted_list(format, arguments);
    va_end(arguments);
    return text;
}

void check_between(double value, double low, double high, const char *name, const char *file, int line)
{
    if (value >= low && value <= high)
        return;
    print_error("%s is %g, not between %g and %g\n", name, value, low, high);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in:\n%.900s\n", part, text ? text : "(nothing)");
    _fail(file, line);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_scratch(void)
{
    if (getpid() == scratch_owner)
        nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_path(const char *name)
{
    if (!scratch_owner) {
        assert_non_null(mkdtemp(scratch));
        scratch_owner = getpid();
        atexit(remove_scratch);
    }
    return formatted("%s/%s", scratch, name);
}

const char *write_scratch(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    FILE *file = fopen(path, "wb");
    if (!file)
        fail_msg("cannot write %s", path);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

const char *read_whole(const char *path, size_t *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        return NULL;
    fseek(file, 0, SEEK_END);
    size_t size = (size_t)ftell(file);
    rewind(file);
    char *text = calloc(size + 1, 1);
    keep(text);
    size = fread(text, 1, size, file);
    fclose(file);
    if (bytes)
        *bytes = size;
    return text;
}

const char *shared_path(const char *name)
{
    const char *path = formatted("%s/../shared/%s", SOURCE_FOLDER, name);
    return access(path, R_OK) == 0 ? path : NULL;
}

command_result run_command(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *command = formatted_list(format, arguments);
    va_end(arguments);
    int status = system(formatted("cd '%s' && PATH=\"$(dirname '%s'):$PATH\" && (%s) >.output 2>.errors </dev/null",
                                  scratch_path(""), WEIR_COMMAND, command));
    return (command_result){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                            read_whole(scratch_path(".output"), NULL), read_whole(scratch_path(".errors"), NULL)};
}
