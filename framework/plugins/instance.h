/* A plugin in use: its hooks, its settings, and the host that its hooks are given. */
#ifndef WEIR_INSTANCE_H
#define WEIR_INSTANCE_H

#include "base/base.h"
#include "config/case.h"

enum { PLUGIN_BUFFERS = 8 };

typedef struct instance {
    weir_host host; /* first, so that a call on the host finds its instance */
    weir_simulation *simulation;
    const weir_plugin *plugin;
    case_plugin *choice; /* in the case */
    union {              /* those that an older plugin lacks are NULL */
        weir_solver solver;
        weir_boundary boundary;
        weir_smoothing smoothing;
        weir_search search;
        weir_effect effect;
    } hooks;
    uint64_t settings[WEIR_MOST_SETTINGS_BYTES / 8];
    buffer buffers[PLUGIN_BUFFERS];
} instance;

void instance_open(instance *self, const weir_plugin *plugin, case_plugin *choice, const weir_host *host,
                   weir_simulation *simulation);
weir_plugin plugin_copy(const weir_plugin *plugin); /* of this release's size */

/* Calls a hook that is not NULL and returns nothing. */
#define CALL_HOOK(self, kind, hook, ...)                                                                               \
    do {                                                                                                               \
        ACTIVITY((self)->plugin, #hook, NULL);                                                                         \
        (self)->hooks.kind.hook(&(self)->host __VA_OPT__(, ) __VA_ARGS__);                                             \
    } while (0)

#endif
