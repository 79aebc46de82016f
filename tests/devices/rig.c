#include "devices/rig.h"
#include "base/base.h"

#include <stdlib.h>
#include <string.h>

static struct copy {
    void *memory;
    bool on_device;
} copies[256];
static size_t copy_count;

const weir_plugin *kernels_plugin(const device *target, int dimension)
{
    weir_error error = {0};
    weir_entry *entry = (weir_entry *)module_symbol("devices_kernels", WEIR_ENTRY_NAME, "its tests", &error);
    if (!entry)
        fail_msg("%s", error.message);
    return entry(dimension, target->instruction_set);
}

void launch_kernel(device *target, size_t member, uint32_t count, item_arguments arguments)
{
    const weir_plugin *plugin = kernels_plugin(target, 3);
    weir_launch launch = {.count = count};
    memcpy(launch.settings, &arguments, sizeof arguments);
    target->launch(target, plugin, *(const weir_pass *const *)((const char *)plugin->hooks + member), &launch, 20);
}

static void *keep(device *target, void *memory, bool on_device)
{
    if (!memory || copy_count == sizeof copies / sizeof *copies)
        fail_msg("no room for a copy. %s", target->error.message);
    copies[copy_count++] = (struct copy){memory, on_device};
    return memory;
}

void *upload(device *target, const void *data, size_t bytes)
{
    void *memory = keep(target, target->allocate(target, bytes), true);
    if (data)
        target->copy(target, memory, data, bytes);
    return memory;
}

void *download(device *target, const void *memory, size_t bytes)
{
    void *data = keep(target, malloc(bytes), false);
    if (target->error.status == WEIR_OK)
        target->copy(target, data, memory, bytes);
    assert_string_equal(target->error.message, "");
    return data;
}

void release_copies(device *target)
{
    for (; copy_count; copy_count--) {
        struct copy last = copies[copy_count - 1];
        if (last.on_device)
            target->release(target, last.memory);
        else
            free(last.memory);
    }
}

uint32_t random_bits(void)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (uint32_t)(state >> 32);
}
