/* Matches what a pipeline's plugins need with what they offer. To the host, a capability is only a phrase. */
#include "base/base.h"
#include "plugins/catalog.h"

#include <string.h>

static bool offers(const weir_plugin *plugin, const char *capability)
{
    for (const char *const *offer = WEIR_CAPABILITIES(plugin, offers); offer && *offer; offer++)
        if (strcmp(*offer, capability) == 0)
            return true;
    return false;
}

static bool check_need(const weir_case *description, const weir_catalog *catalog, const weir_plugin *needy,
                       const char *need, weir_error *error)
{
    for (size_t k = 0; k < plugin_count(description); k++)
        if (offers(plugin_in_use(description, k)->plugin, need))
            return true;
    char remedy[256] = "";
    const char *lacking = "this pipeline";
    for (size_t k = 0; k < weir_catalog_count(catalog); k++) {
        const weir_plugin *other = weir_catalog_plugin(catalog, k);
        size_t used = strlen(remedy);
        if (!offers(other, need))
            continue;
        lacking = other->kind == WEIR_EFFECT ? lacking : description->pipeline[other->kind].name;
        snprintf(remedy + used, sizeof remedy - used, "%s%s", used ? ", " : "; these do: ", other->name);
    }
    return fail(error, WEIR_BAD_INPUT, "the %s %s needs %s, which %s does not offer%s", weir_kind_name(needy->kind),
                needy->name, need, lacking, remedy);
}

bool check_capabilities(const weir_case *description, const weir_catalog *catalog, weir_error *error)
{
    for (size_t k = 0; k < plugin_count(description); k++) {
        const weir_plugin *plugin = plugin_in_use(description, k)->plugin;
        for (const char *const *need = WEIR_CAPABILITIES(plugin, needs); need && *need; need++)
            if (!check_need(description, catalog, plugin, *need, error))
                return false;
    }
    return true;
}
