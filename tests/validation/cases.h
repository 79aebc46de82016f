/* How each case in configs/validation is scored. docs/validation.md defines the figures. */
#ifndef WEIR_VALIDATION_CASES_H
#define WEIR_VALIDATION_CASES_H

#include "validation/trial.h"

/* Runs the named case with overrides, as trial_open takes them, and leaves its figures or its error in `run`. */
bool score_case(trial *run, const char *name, const char *const *settings);

#endif
