/* Finds, loads and checks plugins. */
#include "plugins/catalog.h"
#include "config/keys.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <zlib.h>

#define refuse(...) fail(reason, WEIR_BAD_INPUT, __VA_ARGS__)
/* The bytes that a struct must have to hold this member. */
#define END_OF(type, member) (offsetof(type, member) + sizeof(((type *)0)->member))

/* A file that was tried. It is either in use or has a reason. */
typedef struct catalog_file {
    const char *path, *reason;
    const char *name; /* the plugin's or, if that could not be read, the file's */
    struct stat status;
    void *library;
    weir_entry *entry;
    const weir_plugin *plugin;
    uint64_t checksum;
} catalog_file;

struct weir_catalog {
    memory_pool *memory;
    catalog_file *files; /* once open: those in use, by kind and name, then those refused */
    size_t count, usable;
};

/* Such a name is safe in a config, a path and a page. */
static bool is_plain_name(const char *name)
{
    size_t length = name ? strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") : 0;
    return length > 0 && length < 64 && !name[length] && *name != '-';
}

static bool check_hooks(const weir_plugin *plugin, weir_error *reason)
{
    static const struct {
        weir_kind kind;
        const char *name;
        size_t offset;
    } needed[] = {{WEIR_SOLVER, "step", offsetof(weir_solver, step)},
                  {WEIR_SEARCH, "build", offsetof(weir_search, build)},
                  {WEIR_SEARCH, "find", offsetof(weir_search, find)}};
    const char *hooks = plugin->hooks;
    if (!hooks)
        return refuse("it has no table of hooks");
    for (size_t k = 0; k < COUNT_OF(needed); k++)
        if (plugin->kind == needed[k].kind && (*(const uint32_t *)hooks < needed[k].offset + sizeof(void *) ||
                                               !*(void *const *)(hooks + needed[k].offset)))
            return refuse("it lacks the hook `%s`", needed[k].name);
    return true;
}

static bool check_parameter_table(const weir_plugin *plugin, weir_error *reason)
{
    if (plugin->settings_size > WEIR_MOST_SETTINGS_BYTES)
        return refuse("its settings take %u bytes, and the limit is %d", plugin->settings_size,
                      WEIR_MOST_SETTINGS_BYTES);
    if (plugin->parameter_count > plugin->settings_size / 4)
        return refuse("its %u parameters do not fit in its settings", plugin->parameter_count);
    if (plugin->parameter_count && (!plugin->parameters || plugin->parameters->size < END_OF(weir_parameter, help) ||
                                    plugin->parameters->size % _Alignof(weir_parameter)))
        return refuse("its table of parameters is missing or states a wrong size");
    for (size_t i = 0, formulas = 0; i < plugin->parameter_count; i++) {
        const weir_parameter *parameter = plugin_parameter(plugin, i);
        if (!is_plain_name(parameter->name))
            return refuse("the name of its parameter %zu is not of letters, digits, - and _", i + 1);
        if (parameter->type < WEIR_TYPE_NUMBER || parameter->type > WEIR_TYPE_FORMULAS)
            return refuse("its parameter %s has an unknown type", parameter->name);
        if (parameter->type >= WEIR_TYPE_FORMULA && ++formulas > WEIR_MOST_FORMULAS)
            return refuse("it has more than %d formulas", WEIR_MOST_FORMULAS);
        if (plugin->kind == WEIR_EFFECT && text_choice(parameter->name, "type|shape|enabled") >= 0)
            return refuse("its parameter %s has the name of a key that every effect has", parameter->name);
        if (parameter->offset % 4 || parameter->offset > plugin->settings_size ||
            plugin->settings_size - parameter->offset < (parameter->type == WEIR_TYPE_VECTOR ? 12u : 4u))
            return refuse("its parameter %s lies outside its settings", parameter->name);
        if (!parameter->fallback || (parameter->type == WEIR_TYPE_CHOICE && !parameter->choices))
            return refuse("its parameter %s lacks a default or its choices", parameter->name);
        for (size_t k = 0; k < i; k++)
            if (text_same(plugin_parameter(plugin, k)->name, parameter->name) ||
                plugin_parameter(plugin, k)->offset == parameter->offset)
                return refuse("it declares the parameter %s twice", parameter->name);
    }
    return true;
}

static bool check_defaults(weir_catalog *catalog, const weir_plugin *plugin, weir_error *reason)
{
    key_list list;
    case_plugin values;
    weir_error cause = {0};
    keys_of_plugin(plugin, &list);
    for (const case_key *key = list.keys; key < list.keys + list.count; key++)
        if (!value_read(key, key->fallback, &values, (value_context){.dimension = 3, .memory = &catalog->memory},
                        &cause))
            return refuse("the default of its parameter %s is bad: %s", key->name, cause.message);
    return true;
}

static bool check_build(weir_catalog *catalog, catalog_file *file, const weir_plugin *plugin, weir_error *reason)
{
    if (plugin->abi_major != WEIR_ABI_MAJOR)
        return refuse("it was built for ABI major %u, and this weir has %d; build it again", plugin->abi_major,
                      WEIR_ABI_MAJOR);
    if (plugin->size < END_OF(weir_plugin, settings_size))
        return refuse("its descriptor states a size of %u bytes, which is too small", plugin->size);
    if (!is_plain_name(plugin->name))
        return refuse("its name is not 1 to 63 letters, digits, - and _");
    if (!(file->name = pool_format(&catalog->memory, reason, "%s", plugin->name)))
        return false;
    if (plugin->abi_minor > WEIR_ABI_MINOR)
        return refuse("it needs the newer ABI %u.%u, and this weir has %d.%d; update weir", plugin->abi_major,
                      plugin->abi_minor, WEIR_ABI_MAJOR, WEIR_ABI_MINOR);
    if (plugin->kind < 1 || plugin->kind > WEIR_EFFECT)
        return refuse("its kind, %u, is unknown", plugin->kind);
    return check_hooks(plugin, reason) && check_parameter_table(plugin, reason) &&
           check_defaults(catalog, plugin, reason);
}

/* dlopen dies of SIGBUS on a library that was cut short. Its table of sections comes last, so that tells. */
static bool is_cut_short(const catalog_file *file)
{
    ElfW(Ehdr) header;
    FILE *stream = fopen(file->path, "rbe");
    bool is_library = stream && fread(&header, sizeof header, 1, stream) == 1 && !memcmp(&header, ELFMAG, SELFMAG);
    if (stream)
        fclose(stream);
    return is_library &&
           header.e_shoff + (uint64_t)header.e_shnum * header.e_shentsize > (uint64_t)file->status.st_size;
}

uint64_t file_checksum(const char *path)
{
    uint64_t checksum = 0;
    FILE *file = fopen(path, "rbe");
    Bytef chunk[1 << 14];
    for (size_t bytes; file && (bytes = fread(chunk, 1, sizeof chunk, file));)
        checksum = crc32_z(checksum, chunk, bytes);
    if (file)
        fclose(file);
    return checksum;
}

/* A library that weir has built knows its source's checksum, which is the same for any machine and release. */
static uint64_t plugin_checksum(const catalog_file *file)
{
    char shipped[PATH_MAX];
    snprintf(shipped, sizeof shipped, "%s/plugins/", library_folder());
    const uint64_t *of_source = dlsym(file->library, "weir_source_checksum");
    return of_source ? *of_source : strstr(file->path, shipped) == file->path ? 0 : file_checksum(file->path);
}

/* dlopen takes a path that it knows for the library that it loaded from there, though the file has since been built
 * again. So while another catalog holds that path, it is spelt with the bits of the file's inode, as "/." and "//". */
static void *open_library(const catalog_file *file)
{
    void *earlier = dlopen(file->path, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    if (earlier)
        dlclose(earlier);
    char path[PATH_MAX + 2 * 64], *end = path;
    for (uint64_t bits = earlier ? file->status.st_ino : 0; bits; bits >>= 1)
        end = stpcpy(end, bits & 1 ? "/." : "//");
    snprintf(end, PATH_MAX, "%s", file->path);
    return dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

static bool load(weir_catalog *catalog, catalog_file *file, weir_error *reason)
{
    if (!S_ISREG(file->status.st_mode))
        return refuse("it is not a file");
    if (is_cut_short(file))
        return refuse("the file is cut short; build it again");
    if (!(file->library = open_library(file)))
        return refuse("it is not a plugin that can be loaded (%s)", dlerror());
    if (!(file->entry = (weir_entry *)dlsym(file->library, WEIR_ENTRY_NAME)))
        return refuse("it is not a plugin: it has no symbol %s", WEIR_ENTRY_NAME);
    const weir_plugin *plugin = NULL;
    for (int dimension = 2; dimension <= 3; dimension++) {
        const weir_plugin *build = file->entry(dimension, WEIR_SCALAR);
        if (build && !check_build(catalog, file, build, reason))
            return false;
        if (build && plugin && (build->kind != plugin->kind || strcmp(build->name, plugin->name) != 0))
            return refuse("its 2D and 3D builds differ in kind or name");
        plugin = build ? build : plugin;
    }
    if (!plugin)
        return refuse("it has no build for 2D or 3D");
    const catalog_file *first = catalog->files;
    while (first < file && !text_same(first->name, plugin->name))
        first++;
    if (first < file && !first->plugin) /* or this one would be measured in its place */
        return refuse("%s takes its place, and cannot be used: %s", first->path, first->reason);
    for (const catalog_file *other = catalog->files; other < file; other++)
        if (other->plugin && other->plugin->kind == plugin->kind && text_same(other->name, plugin->name))
            return refuse("duplicate name: the %s %s is already loaded from %s", weir_kind_name(plugin->kind),
                          plugin->name, other->path);
    file->plugin = plugin;
    file->checksum = plugin_checksum(file);
    return true;
}

/* The path is absolute, so that dlopen searches for nothing. */
static bool add_file(weir_catalog *catalog, const char *path, weir_log log, weir_error *error)
{
    catalog_file added = {.path = pool_format(&catalog->memory, error, "%s", path)};
    bool exists = stat(path, &added.status) == 0;
    for (size_t i = 0; exists && i < catalog->count; i++)
        if (catalog->files[i].status.st_dev == added.status.st_dev &&
            catalog->files[i].status.st_ino == added.status.st_ino)
            return true;
    const char *base = basename(path);
    added.name = pool_format(&catalog->memory, error, "%.*s", (int)strcspn(base, "."), base);
    catalog_file *files =
        added.path && added.name ? reallocarray(catalog->files, catalog->count + 1, sizeof added) : NULL;
    if (!files)
        return fail(error, WEIR_FAILED, "out of memory for the list of plugins");
    catalog->files = files;
    catalog_file *file = &files[catalog->count++];
    *file = added;

    weir_error reason = {0};
    if (load(catalog, file, &reason)) {
        catalog->usable++;
        return true;
    }
    say(log, WEIR_WARNING, "the plugin %s is not used: %s", path, reason.message);
    file->reason = pool_format(&catalog->memory, error, "%s", reason.message);
    return file->reason != NULL;
}

static int is_library_name(const struct dirent *entry)
{
    const char *suffix = strrchr(entry->d_name, '.');
    return entry->d_name[0] != '.' && suffix && strcmp(suffix, ".so") == 0;
}

static bool add_path(weir_catalog *catalog, const char *given, bool must_exist, weir_log log, weir_error *error)
{
    char path[PATH_MAX], file[PATH_MAX + NAME_MAX + 1];
    struct dirent **entries = NULL;
    bool exists = realpath(given, path) != NULL, good = true;
    int count = exists ? scandir(path, &entries, is_library_name, versionsort) : -1;
    if (count < 0 && exists && errno == ENOTDIR)
        return add_file(catalog, path, log, error);
    if (count < 0 && must_exist)
        return fail(error, WEIR_BAD_INPUT, "cannot read plugins from %s: %s", given, strerror(errno));
    if (count < 0)
        say(log, WEIR_WARNING, "cannot read plugins from %s: %s", given, strerror(errno));
    for (int i = 0; i < count; i++) {
        snprintf(file, sizeof file, "%s/%s", path, entries[i]->d_name);
        good = good && add_file(catalog, file, log, error);
        free(entries[i]);
    }
    free(entries);
    return good;
}

static bool add_paths(weir_catalog *catalog, const char *const *paths, size_t count, weir_log log, weir_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!add_path(catalog, paths[i], true, log, error))
            return false;
    const char *variable = secure_getenv("WEIR_PLUGIN_PATH");
    char *rest = pool_format(&catalog->memory, error, "%s", variable ? variable : "");
    char *shipped = pool_format(&catalog->memory, error, "%s/plugins", library_folder());
    if (!rest || !shipped)
        return false;
    for (const char *folder; (folder = strsep(&rest, ":"));)
        if (*folder && !add_path(catalog, folder, false, log, error)) /* empty does not mean the working directory */
            return false;
    return add_path(catalog, shipped, false, log, error);
}

static int compare_files(const void *first, const void *second)
{
    const catalog_file *one = first, *other = second;
    int kinds = (one->plugin ? (int)one->plugin->kind : INT_MAX) - (other->plugin ? (int)other->plugin->kind : INT_MAX);
    return kinds ? kinds : strcmp(one->name, other->name);
}

weir_catalog *weir_catalog_open(const char *const *paths, size_t path_count, weir_log log, weir_error *error)
{
    weir_catalog *catalog = allocate(1, sizeof *catalog, error);
    if (!catalog || !add_paths(catalog, paths, path_count, log, error)) {
        weir_catalog_close(catalog);
        return NULL;
    }
    if (catalog->count)
        qsort(catalog->files, catalog->count, sizeof *catalog->files, compare_files);
    return catalog;
}

void weir_catalog_close(weir_catalog *catalog)
{
    if (!catalog)
        return;
    for (size_t i = 0; i < catalog->count; i++)
        if (catalog->files[i].library)
            dlclose(catalog->files[i].library);
    free(catalog->files);
    pool_free(catalog->memory);
    free(catalog);
}

size_t weir_catalog_count(const weir_catalog *catalog)
{
    return catalog->usable;
}

const weir_plugin *weir_catalog_plugin(const weir_catalog *catalog, size_t index)
{
    return index < catalog->usable ? catalog->files[index].plugin : NULL;
}

const char *weir_catalog_file(const weir_catalog *catalog, size_t index)
{
    return index < catalog->usable ? catalog->files[index].path : NULL;
}

static const catalog_file *find_file(const weir_catalog *catalog, weir_kind kind, const char *name, weir_error *error)
{
    const catalog_file *namesake = NULL;
    name_search search = {.word = name};
    for (size_t i = 0; i < catalog->count; i++) {
        const catalog_file *file = &catalog->files[i];
        bool is_candidate = file->plugin && (!kind || file->plugin->kind == kind),
             is_named = text_same(file->name, name);
        if (is_candidate && is_named)
            return file;
        if (is_candidate)
            consider_name(&search, file->name);
        else if (is_named)
            namesake = file;
    }
#define KIND_NOUN(number, word, noun, ...) kind == (number) ? (noun):
    const char *what = PLUGIN_KINDS(KIND_NOUN) weir_kind_name(kind);
    if (namesake && namesake->plugin)
        fail(error, WEIR_BAD_INPUT, "%s is a%s %s plugin, not a%s %s plugin", name,
             namesake->plugin->kind == WEIR_EFFECT ? "n" : "", weir_kind_name(namesake->plugin->kind),
             kind == WEIR_EFFECT ? "n" : "", weir_kind_name(kind));
    else if (namesake)
        fail(error, WEIR_BAD_INPUT, "the plugin %s was refused: %s: %s", name, namesake->path, namesake->reason);
    else if (search.nearest)
        fail(error, WEIR_BAD_INPUT, "there is no %s \"%.150s\"; did you mean %s?", what, name, search.nearest);
    else
        fail(error, WEIR_BAD_INPUT, "there is no %s \"%.150s\", nor any other in %s/plugins", what, name,
             library_folder());
    return NULL;
}

const weir_plugin *weir_catalog_find(const weir_catalog *catalog, weir_kind kind, const char *name, weir_error *error)
{
    const catalog_file *file = find_file(catalog, kind, name, error);
    return file ? file->plugin : NULL;
}

bool catalog_choose(const weir_catalog *catalog, weir_kind kind, int dimension, case_plugin *choice, weir_error *error)
{
    const catalog_file *file = find_file(catalog, kind, choice->name, error);
    if (!file)
        return false;
    choice->entry = file->entry;
    choice->checksum = file->checksum;
    choice->plugin = file->entry(dimension, WEIR_SCALAR);
    return choice->plugin || fail(error, WEIR_BAD_INPUT, "the plugin %s has no build for %dD", file->name, dimension);
}
