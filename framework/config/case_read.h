/* The steps from a config to a case. */
#ifndef WEIR_INPUT_CASE_READ_H
#define WEIR_INPUT_CASE_READ_H

#include "config/config.h"
#include "config/keys.h"

typedef struct case_reader {
    weir_case *description;
    const weir_config *config;
    weir_error *error;
} case_reader;

/* All but the plugins' sections. */
bool case_read(case_reader *reader, weir_log log);
/* A section that the config lacks gives the defaults. */
bool case_read_section(case_reader *reader, const key_list *list, const char *title, void *record);
/* The checks that concern several keys. They also resolve `on` and load the motions. */
bool case_check(weir_case *description, const weir_config *config, weir_log log, weir_error *error);
bool case_check_region(weir_case *description, const weir_config *config, const case_shape *shape, weir_error *error);
bool motion_load(case_motion *motion, int dimension, memory_pool **memory, weir_error *error);

#endif
