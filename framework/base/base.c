#include "base/base.h"

#include <ctype.h>
#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

const char *weir_version(void)
{
    return WEIR_VERSION;
}

bool fail(weir_error *error, weir_status status, const char *format, ...)
{
    if (!error || error->status != WEIR_OK)
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
    return false;
}

void say(weir_log log, weir_level level, const char *format, ...)
{
    if (!log.write)
        return;
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    log.write(log.user, level, text);
}

void *allocate(size_t count, size_t size, weir_error *error)
{
    void *memory = calloc(count ? count : 1, size ? size : 1);
    if (!memory)
        fail(error, WEIR_FAILED, "out of memory: %.1f MB more are needed", (double)count * (double)size / 1e6);
    return memory;
}

void free_scoped(void *address)
{
    free(*(void **)address);
}

bool list_grow(void *items, size_t *room, size_t size, weir_error *error)
{
    size_t wanted = *room + *room / 2 + 64;
    void *memory = reallocarray(*(void **)items, wanted, size);
    if (!memory)
        return fail(error, WEIR_FAILED, "out of memory: %.1f MB more are needed", (double)wanted * (double)size / 1e6);
    *(void **)items = memory;
    *room = wanted;
    return true;
}

static size_t edit_distance(const char *from, const char *to)
{
    enum { LONGEST = 64 };
    size_t row[LONGEST + 1], length = strnlen(to, LONGEST);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (size_t i = 0; from[i] && i < LONGEST; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (tolower((unsigned char)from[i]) != tolower((unsigned char)to[j - 1]));
            size_t gap = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replaced < gap ? replaced : gap;
        }
    }
    return row[length];
}

bool consider_name(name_search *search, const char *candidate)
{
    if (search->nearest && !search->edits)
        return false;
    size_t edits = edit_distance(search->word, candidate);
    if (search->nearest && edits >= search->edits)
        return false;
    search->nearest = candidate;
    search->edits = edits;
    return true;
}

const char *weir_nearest_name(const char *word, const char *const *candidates, size_t count)
{
    name_search search = {.word = word};
    for (size_t i = 0; i < count; i++)
        consider_name(&search, candidates[i]);
    return search.nearest;
}

double clock_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static char folder[PATH_MAX];

/* At load, because a relative path means something else once the program changes its directory. */
__attribute__((constructor)) static void find_library_folder(void)
{
    Dl_info library;
    char path[PATH_MAX];
    if (dladdr(folder, &library) && realpath(library.dli_fname, path))
        snprintf(folder, sizeof folder, "%s/weir", dirname(path));
}

const char *library_folder(void)
{
    return folder;
}

void *module_symbol(const char *name, const char *symbol, const char *needs, weir_error *error)
{
    char path[PATH_MAX + 64];
    snprintf(path, sizeof path, "%s/modules/%s.so", folder, name);
    if (access(path, F_OK) != 0) {
        fail(error, WEIR_BAD_INPUT, "this weir was built without %s; install it and build weir again", needs);
        return NULL;
    }
    void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    void *address = module ? dlsym(module, symbol) : NULL;
    if (!address)
        fail(error, WEIR_BAD_INPUT, "cannot load the %s module: %s", name, dlerror());
    return address;
}

static _Thread_local weir_activity activity;

const weir_activity *weir_thread_activity(void)
{
    return &activity;
}

weir_activity begin_activity(const weir_plugin *plugin, const char *hook, const weir_pass *pass)
{
    weir_activity outer = activity;
    activity = (weir_activity){plugin, hook, pass};
    return outer;
}

void resume_activity(const weir_activity *outer)
{
    activity = *outer;
}
