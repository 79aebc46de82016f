/* weir build: one C file into a plugin for every machine and device. */
#include "shared/command/memory.h"
#include "shared/compiler/compile.h"
#include "shared/compiler/sanitizers.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* Loads the library as a run would, so that a fault in its description shows now. The catalog logs the reason. */
static void try_loading(const build_plan *plan, const char *library, weir_error *error)
{
    char path[PATH_MAX];
    weir_catalog *catalog = realpath(library, path) ? weir_catalog_open(&library, 1, sanitizers_log(), error) : NULL;
    const weir_plugin *plugin = NULL;
    for (size_t i = 0; catalog && i < weir_catalog_count(catalog); i++)
        if (strcmp(weir_catalog_file(catalog, i), path) == 0)
            plugin = weir_catalog_plugin(catalog, i);
    if (plugin) {
        printf("Built %s: the %s plugin %s, for %s\n", library, weir_kind_name(plugin->kind), plugin->name,
               plan->debug        ? "gdb and the sanitizers"
               : plugin->gpu_code ? "cpu,cuda"
                                  : "cpu");
    } else {
        remove(library);
        command_fail(error, WEIR_BAD_INPUT, "%s compiles, but it needs a sound WEIR_PLUGIN(...) at its end",
                     plan->source);
    }
    weir_catalog_close(catalog);
}

int command_build(int argc, char **argv)
{
    bool no_gpu = false, debug = false;
    const char *cached = NULL;
    const command_option own[] = {
        {"no-gpu", NULL, "build no GPU code, even if nvcc is found", .flag = &no_gpu},
        {"debug", NULL, "build for gdb and the sanitizers: slow, and for the CPU alone", .flag = &debug},
        {"cached", "cpu|cuda", "build as --plugins does, for that device, and print the library's path",
         .text = &cached},
        {0}};
    const command_syntax syntax = {
        .arguments = "FILE.c",
        .purpose = "Compiles a plugin into FILE.so, in the working directory unless -o names another folder.\n"
                   "It holds 2D and 3D code for every instruction set and, if nvcc is found, for the GPU.",
        .fewest = 1,
        .most = 1,
        .shared = TAKES_OUTPUT | TAKES_QUIET,
        .own = own};
    command_line line;
    command_parse(argc, argv, &syntax, &line);

    weir_error error = {0};
    if (cached) {
        line.device = cached, line.debug = debug;
        if (strcmp(cached, "cpu") != 0 && strcmp(cached, "cuda") != 0)
            command_fail(&error, WEIR_BAD_INPUT, "--cached takes cpu or cuda, not %s", cached);
        else if (line.output)
            command_fail(&error, WEIR_BAD_INPUT, "--cached builds into the cache, so it takes no -o");
        g_autofree char *library = error.status ? NULL : build_cached(line.arguments.words[0], &line, &error);
        if (library)
            puts(library);
        return command_status(&error);
    }
    build_plan plan;
    g_autoptr(GPtrArray) inputs = g_ptr_array_new();
    if (build_prepare(&plan, line.arguments.words[0], !no_gpu, debug, &error)) {
        const char *library = phrase("%s/%s.so", line.output ? line.output : ".", plan.name);
        if (build_compile(&plan, library, inputs, &error))
            try_loading(&plan, library, &error);
    }
    return command_status(&error);
}
