/* How the effects' cases are scored. */
#ifndef WEIR_VALIDATION_EFFECTS_H
#define WEIR_VALIDATION_EFFECTS_H

#include "validation/trial.h"

void score_drop(trial *run);
void score_sessile_drop(trial *run);
void score_tracer(trial *run);
void score_bingham(trial *run);
void score_smagorinsky(trial *run);

#endif
