/* How the cases with a paddle are scored. docs/validation.md defines the figures. */
#ifndef WEIR_VALIDATION_WAVES_H
#define WEIR_VALIDATION_WAVES_H

#include "validation/trial.h"

void score_regular_wave(trial *run);
void score_sea_wall(trial *run);
void score_solitary_wave(trial *run);
void score_jonswap(trial *run);

#endif
