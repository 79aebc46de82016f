#include "plugins/instance.h"

void instance_open(instance *self, const weir_plugin *plugin, case_plugin *choice, const weir_host *host,
                   weir_simulation *simulation)
{
    *self = (instance){.host = *host, .simulation = simulation, .plugin = plugin, .choice = choice};
    uint32_t size = *(const uint32_t *)plugin->hooks;
    memcpy(&self->hooks, plugin->hooks, size < sizeof self->hooks ? size : sizeof self->hooks);
    self->host.settings = memcpy(self->settings, choice->settings, sizeof self->settings);
}

weir_plugin plugin_copy(const weir_plugin *plugin)
{
    weir_plugin copy = {0};
    memcpy(&copy, plugin, plugin->size < sizeof copy ? plugin->size : sizeof copy);
    copy.size = sizeof copy;
    return copy;
}
