/* The keys of a config. One table for each section gives its parsing, defaults, messages, output and reference. */
#ifndef WEIR_INPUT_KEYS_H
#define WEIR_INPUT_KEYS_H

#include "config/case.h"
#include "config/value.h"

typedef struct key_table {
    const char *title, *help; /* for the reference */
    const case_key *keys;
    size_t count;
} key_table;

typedef struct section_type {
    const char *kind;
    bool is_named, has_form; /* the first key gives the form */
    struct {
        const key_table *table;
        size_t offset; /* of the struct that it describes */
    } parts[8];
} section_type;

typedef enum section_id {
    SECTION_SIMULATION,
    SECTION_PIPELINE,
    SECTION_FLUID,
    SECTION_KERNEL,
    SECTION_OUTPUT,
    SECTION_REPORT,
    SECTION_EXACT,
    SECTION_TANK,
    SECTION_SOLID,
    SECTION_WATER,
    SECTION_PROBE,
    SECTION_SPRING,
    SECTION_HINGE,
    SECTION_TYPES
} section_id;

extern const section_type section_types[SECTION_TYPES];
extern const key_table *const key_tables[]; /* in the reference's order; ends with NULL */

/* All the keys of a host's or a plugin's section, with offsets from the start of its struct. */
typedef struct key_list {
    case_key keys[WEIR_MOST_SETTINGS_BYTES / 4 + 16];
    size_t count;
    bool has_form;
} key_list;

void keys_of_section(section_id id, key_list *list);
void keys_of_plugin(const weir_plugin *plugin, key_list *list); /* of a case_plugin */
/* Of a case_effect. A parameter takes the place of a shape's key of the same name. */
void keys_of_effect(const weir_plugin *plugin, bool with_shape, key_list *list);
const case_key *key_named(const key_list *list, const char *name); /* or NULL */
const weir_parameter *plugin_parameter(const weir_plugin *plugin, size_t index);
bool key_applies(const case_key *key, int form, int dimension);

typedef struct full_key {
    char text[80];
} full_key;
full_key keys_nearest(const char *name); /* the host's "section.key" whose key is most like it */

#endif
