/* weir plugins: the list, one plugin's parameters, or the whole config reference. */
#include "shared/runs/cases.h"

#include <float.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *text_of(const char *text)
{
    return text ? text : "";
}

static const char *devices_of(const weir_plugin *plugin)
{
    return plugin->gpu_code ? "cpu,cuda" : "cpu";
}

static const weir_parameter *parameter_of(const weir_plugin *plugin, size_t index)
{
    return (const weir_parameter *)((const char *)plugin->parameters + index * plugin->parameters->size);
}

/* What a parameter accepts, in words. The caller frees it. */
static char *describe_values(const weir_parameter *parameter)
{
    if (parameter->type == WEIR_TYPE_SWITCH)
        return g_strdup("on|off");
    if (parameter->type == WEIR_TYPE_CHOICE)
        return g_strdup(parameter->choices);
    const char *unit = text_of(parameter->unit), *space = *unit ? " " : "";
    if (parameter->type >= WEIR_TYPE_VECTOR)
        return g_strdup_printf("%s%s%s",
                               parameter->type == WEIR_TYPE_VECTOR    ? "a vector"
                               : parameter->type == WEIR_TYPE_FORMULA ? "a formula"
                                                                      : "a vector of formulas",
                               *unit ? " in " : "", unit);
    bool whole = parameter->type == WEIR_TYPE_INTEGER;
    const char *sort = whole ? "a whole number" : "a number";
    if (parameter->highest >= (whole ? INT_MAX : FLT_MAX))
        return g_strdup_printf("%s from %g%s%s", sort, parameter->lowest, space, unit);
    return g_strdup_printf("%s from %g to %g%s%s", sort, parameter->lowest, parameter->highest, space, unit);
}

static void print_list(const weir_catalog *catalog)
{
    int width = 0;
    for (size_t i = 0; i < weir_catalog_count(catalog); i++) {
        int length = (int)strlen(weir_catalog_plugin(catalog, i)->name);
        width = length > width ? length : width;
    }
    for (size_t i = 0; i < weir_catalog_count(catalog); i++) {
        const weir_plugin *plugin = weir_catalog_plugin(catalog, i);
        printf("%-10s  %-*s  %-6s  %-8s  %s\n", weir_kind_name(plugin->kind), width, plugin->name,
               text_of(plugin->version), devices_of(plugin), text_of(plugin->summary));
    }
}

static void print_capabilities(const char *label, const char *const *list)
{
    for (; list && *list; list++)
        printf("%-10s%s\n", label, *list);
}

static void print_plugin(const weir_plugin *plugin, const char *file)
{
    const char *kind = weir_kind_name(plugin->kind);
    printf("%s %s %s\n%s\n\n", kind, plugin->name, text_of(plugin->version), text_of(plugin->summary));
    if (*text_of(plugin->citation))
        printf("Citation: %s\n", plugin->citation);
    print_capabilities("Needs:", WEIR_CAPABILITIES(plugin, needs));
    print_capabilities("Offers:", WEIR_CAPABILITIES(plugin, offers));
    printf("ABI:      %u.%u or later\n", plugin->abi_major, plugin->abi_minor);
    printf("Devices:  %s\nFile:     %s\n\n", devices_of(plugin), file);
    if (plugin->kind == WEIR_EFFECT)
        printf("[effect.NAME]\ntype = %s\n", plugin->name);
    else if (plugin->parameter_count)
        printf("[%s.%s]\n", kind, plugin->name);
    else
        puts("It has no parameters.");
    for (size_t i = 0; i < plugin->parameter_count; i++) {
        const weir_parameter *parameter = parameter_of(plugin, i);
        char *values = describe_values(parameter);
        printf("; %s\n; Takes %s.\n%s = %s\n", text_of(parameter->help), values, parameter->name, parameter->fallback);
        free(values);
    }
}

/* Plugins of different kinds may share a name. */
static void print_named(const weir_catalog *catalog, const char *name, weir_error *error)
{
    const weir_plugin *found = weir_catalog_find(catalog, 0, name, error);
    for (size_t i = 0; found && i < weir_catalog_count(catalog); i++)
        if (strcmp(weir_catalog_plugin(catalog, i)->name, found->name) == 0)
            print_plugin(weir_catalog_plugin(catalog, i), weir_catalog_file(catalog, i));
}

static void print_markdown(const char *before, const char *text)
{
    fputs(before, stdout);
    for (text = text_of(text); *text; text++)
        printf(strchr("\\|<[*`", *text) ? "\\%c" : "%c", *text == '\n' ? ' ' : *text);
}

static void print_plugin_reference(const weir_plugin *plugin)
{
    if (plugin->kind == WEIR_EFFECT)
        printf("\n## `[effect.NAME]` with `type = %s`\n", plugin->name);
    else
        printf("\n## `[%s.%s]`\n", weir_kind_name(plugin->kind), plugin->name);
    print_markdown("\n", plugin->summary);
    if (*text_of(plugin->citation))
        print_markdown("\n\nCitation: ", plugin->citation);
    puts(plugin->parameter_count ? "\n\n| Key | Default | Takes | Meaning |\n|---|---|---|---|"
                                 : "\n\nIt has no parameters.");
    for (size_t i = 0; i < plugin->parameter_count; i++) {
        const weir_parameter *parameter = parameter_of(plugin, i);
        char *values = describe_values(parameter);
        printf("| `%s`", parameter->name);
        print_markdown(" | ", parameter->fallback);
        print_markdown(" | ", values);
        print_markdown(" | ", parameter->help);
        puts(" |");
        free(values);
    }
}

static void print_reference(const weir_catalog *catalog, weir_error *error)
{
    char *host = weir_config_reference(error);
    if (!host)
        return;
    printf("# Config reference\n\nEvery section and key, as `weir plugins --reference` prints them.\n\n%s", host);
    free(host);
    for (size_t i = 0; i < weir_catalog_count(catalog); i++)
        print_plugin_reference(weir_catalog_plugin(catalog, i));
}

int command_plugins(int argc, char **argv)
{
    bool reference = false;
    const command_option own[] = {
        {"reference", NULL, "print every section and key of a config, as Markdown", .flag = &reference}, {0}};
    const command_syntax syntax = {
        .arguments = "[NAME]",
        .purpose =
            "Lists the plugins (kind, name, version, devices, summary), or one plugin's parameters and citation.",
        .most = 1,
        .shared = TAKES_PLUGINS | TAKES_QUIET,
        .own = own};
    command_line line;
    command_parse(argc, argv, &syntax, &line);

    weir_error error = {0};
    weir_catalog *catalog = command_catalog(&line, &error);
    if (!catalog)
        return command_status(&error);
    if (reference && line.arguments.count)
        command_fail(&error, WEIR_BAD_INPUT, "--reference covers every plugin, and takes no name");
    else if (reference)
        print_reference(catalog, &error);
    else if (line.arguments.count)
        print_named(catalog, line.arguments.words[0], &error);
    else
        print_list(catalog);
    weir_catalog_close(catalog);
    return command_status(&error);
}
