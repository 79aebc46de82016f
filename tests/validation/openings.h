/* How the cases with inlets and outlets are scored. */
#ifndef WEIR_VALIDATION_OPENINGS_H
#define WEIR_VALIDATION_OPENINGS_H

#include "validation/trial.h"

void score_inlet_channel(trial *run);
void score_cylinder(trial *run);
void score_vortex_street(trial *run);
void score_weir(trial *run);
void score_slot(trial *run);

#endif
