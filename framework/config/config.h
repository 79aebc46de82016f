/* A config: sections of settings, as text, each with the place and the layer that it came from. */
#ifndef WEIR_INPUT_CONFIG_H
#define WEIR_INPUT_CONFIG_H

#include "config/text.h"

enum { MOST_CONFIG_MEGABYTES = 16, MOST_EXTENDS = 32, LONGEST_NAME = 150 /* bytes, of a section or a key */ };
enum { MOST_SECTIONS = 4000, MOST_VARIANTS = 1000, MOST_KEYS_IN_SECTION = 250 };

/* Walks the sections of a config, or the settings of a section. */
#define FOR_EACH_IN(item, owner) for (__auto_type(item) = (owner)->first; (item); (item) = (item)->next)

typedef struct config_setting {
    const char *key;  /* "section.name" */
    const char *name; /* within the section; in a variant it has dots */
    const char *value;
    const char *where;  /* "dam.ini:12" or "--set" */
    const char *folder; /* absolute: what a path in the value is relative to */
    int layer;          /* each file, variant and override lies one above the last */
    struct config_setting *next;
} config_setting;

typedef struct config_section {
    const char *title; /* "probe.P1" */
    const char *kind;  /* "probe" */
    const char *name;  /* "P1", or "" */
    const char *where;
    config_setting *first;
    struct config_section *next;
} config_section;

struct weir_config {
    memory_pool *memory;
    const char *name; /* of the file */
    config_section *first;
    int layers;
};

weir_config *config_create(const char *name, weir_error *error);
/* Finds the section or adds it. */
config_section *config_open_section(weir_config *config, const char *title, const char *where, weir_error *error);
/* Adds a copy of the setting, in place of any of that name. Its `key` is not read. */
config_setting *config_put(weir_config *config, config_section *section, config_setting setting, weir_error *error);
bool config_lay_over(weir_config *lower, const weir_config *upper, weir_error *error);
bool config_apply(weir_config *config, const config_section *variant, weir_error *error);

config_section *config_find_section(const weir_config *config, const char *title);
config_setting *config_find(const config_section *section, const char *name); /* `section` may be NULL */
bool section_is_enabled(const config_section *section);
bool section_is_variant(const config_section *section);
extern const char *const effect_sections[4]; /* ends with NULL */
bool is_effect_kind(const char *kind);
bool section_is_effect(const config_section *section);

#endif
