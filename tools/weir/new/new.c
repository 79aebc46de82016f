/* weir new: a working plugin to start from. */
#include "shared/command/command.h"
#include "shared/command/embed.h"
#include "shared/command/files.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

EMBED(solver_template, EMBEDDED "/solver.c");
EMBED(boundary_template, EMBEDDED "/boundary.c");
EMBED(smoothing_template, EMBEDDED "/smoothing.c");
EMBED(neighbours_template, EMBEDDED "/neighbours.c");
EMBED(effect_template, EMBEDDED "/effect.c");

static const char placeholder[] = "my-plugin"; /* the templates' own name */
static const char *const templates[] = {[WEIR_SOLVER] = solver_template,
                                        [WEIR_BOUNDARY] = boundary_template,
                                        [WEIR_SMOOTHING] = smoothing_template,
                                        [WEIR_SEARCH] = neighbours_template,
                                        [WEIR_EFFECT] = effect_template};

static weir_kind find_kind(const char *word, weir_error *error)
{
    const char *names[WEIR_EFFECT];
    for (weir_kind kind = WEIR_SOLVER; kind <= WEIR_EFFECT; kind++) {
        names[kind - WEIR_SOLVER] = weir_kind_name(kind);
        if (strcasecmp(word, weir_kind_name(kind)) == 0)
            return kind;
    }
    command_fail(error, WEIR_BAD_INPUT, "there is no kind \"%s\"; a plugin is a %s, %s, %s, %s or %s", word, names[0],
                 names[1], names[2], names[3], names[4]);
    return 0;
}

/* The loader's rule for names. One that is taken would hide the plugin that the new one is to be compared with. */
static bool check_name(weir_kind kind, const char *name, weir_error *error)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    if (length == 0 || length > 63 || name[length] || *name == '-')
        return command_fail(error, WEIR_BAD_INPUT,
                            "\"%s\" cannot name a plugin: use 1 to 63 letters, digits, - and _, as in my-wall%s", name,
                            strchr(name, '/') ? "; -o names the folder" : "");
    weir_catalog *catalog = weir_catalog_open(NULL, 0, command_log(), error);
    if (catalog && weir_catalog_find(catalog, kind, name, &(weir_error){0}))
        command_fail(error, WEIR_BAD_INPUT, "the %s plugin %s exists already; choose another name",
                     weir_kind_name(kind), name);
    weir_catalog_close(catalog);
    return error->status == WEIR_OK;
}

static bool write_plugin(const char *text, const char *name, const char *path, weir_error *error)
{
    FILE *file = fopen(path, "wxe");
    if (!file && errno == EEXIST)
        return command_fail(error, WEIR_BAD_INPUT, "%s exists, and is left as it is; choose another name", path);
    if (!file)
        return command_fail(error, WEIR_FAILED, "cannot write %s: %s", path, strerror(errno));
    g_autoptr(GString) source = g_string_new(text);
    g_string_replace(source, placeholder, name, 0);
    bool written = fputs(source->str, file) >= 0;
    if (fclose(file) == 0 && written)
        return true;
    command_fail(error, WEIR_FAILED, "cannot write %s: %s", path, strerror(errno));
    remove(path);
    return false;
}

int command_new(int argc, char **argv)
{
    const command_syntax syntax = {
        .arguments = "KIND NAME",
        .purpose = "Writes NAME.c, a working and commented plugin, in the working directory unless -o names another\n"
                   "folder. KIND is solver, boundary, smoothing, neighbours or effect. No file is ever replaced.",
        .fewest = 2,
        .most = 2,
        .shared = TAKES_OUTPUT | TAKES_QUIET};
    command_line line;
    command_parse(argc, argv, &syntax, &line);

    weir_error error = {0};
    weir_kind kind = find_kind(line.arguments.words[0], &error);
    char *name = g_strdup(line.arguments.words[1]), *suffix = strrchr(name, '.');
    if (suffix && strcmp(suffix, ".c") == 0)
        *suffix = '\0';
    char *path = line.output ? g_strdup_printf("%s/%s.c", line.output, name) : g_strdup_printf("%s.c", name);
    if (kind && check_name(kind, name, &error) && make_folders(path, &error) &&
        write_plugin(templates[kind], name, path, &error)) {
        printf("Wrote %s\n", path);
        fflush(stdout);
        command_say(WEIR_NOTE, "try it with: weir run CASE.ini --plugins %s --set %s%s=%s", path,
                    kind == WEIR_EFFECT ? "effect.mine.type" : "pipeline.",
                    kind == WEIR_EFFECT ? "" : weir_kind_name(kind), name);
    }
    free(path);
    free(name);
    return command_status(&error);
}
