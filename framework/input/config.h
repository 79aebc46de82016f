/* A config: sections of settings, as text, each with the place and the layer that it came from. */
#ifndef WEIR_INPUT_CONFIG_H
#define WEIR_INPUT_CONFIG_H

#include "input/text.h"

enum {
    MOST_CONFIG_MEGABYTES = 16,
    MOST_EXTENDS = 32,
    MOST_SECTIONS = 4000,
    MOST_VARIANTS = 1000,
    MOST_KEYS_IN_SECTION = 250,
    LONGEST_NAME = 150 /* bytes, of a section or a key */
};

typedef struct config_setting {
    const char *key;  /* "section.name" */
    const char *name; /* within the section; in a variant it has dots */
    const char *value;
    const char *where;  /* "dam.ini:12" or "--set" */
    const char *folder; /* absolute: what a path in the value is relative to */
    int layer;          /* each file, variant and override lies one above the last */
} config_setting;

typedef struct config_section {
    const char *title; /* "probe.P1" */
    const char *kind;  /* "probe" */
    const char *name;  /* "P1", or "" */
    const char *where;
    config_setting *settings;
    size_t count;
} config_section;

struct weir_config {
    memory_pool *memory;
    const char *name; /* of the file */
    config_section *sections;
    size_t count;
    int layers;
};

weir_config *config_create(const char *name, weir_error *error);
/* Finds the section or adds it. The pointer holds until another is added. */
config_section *config_open_section(weir_config *config, const char *title, const char *where, weir_error *error);
/* Adds a copy of the setting, in place of any of that name. Its `key` is not read. */
bool config_put(weir_config *config, config_section *section, config_setting setting, weir_error *error);
bool config_lay_over(weir_config *lower, const weir_config *upper, weir_error *error);
/* Splits "section.key" at its last dot, in place, and returns the key. */
char *config_split_key(char *key, const char *where, weir_error *error);
/* If the text is in quotes, removes them in place and returns what follows; NULL if they are not closed. */
char *config_unquote(char *text);

config_section *config_find_section(const weir_config *config, const char *title);
config_setting *config_find(const config_section *section, const char *name); /* `section` may be NULL */

#endif
