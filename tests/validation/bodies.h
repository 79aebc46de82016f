/* How the cases with a free solid are scored. docs/validation.md defines the figures. */
#ifndef WEIR_VALIDATION_BODIES_H
#define WEIR_VALIDATION_BODIES_H

#include "validation/trial.h"

void score_floating_box(trial *run);
void score_turning_bar(trial *run);
void score_added_mass(trial *run);
void score_kramer_sphere(trial *run);
void score_yettou_wedge(trial *run);
void score_sinking_block(trial *run);

#endif
