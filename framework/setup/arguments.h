/* What the packing hands to passes.c. */
#ifndef WEIR_SETUP_ARGUMENTS_H
#define WEIR_SETUP_ARGUMENTS_H

typedef struct step_arguments {
    int finds_surface, first_look;
} step_arguments;

typedef struct shifting_arguments {
    float background, momentum; /* the share of the last shift that is kept */
    float gain;                 /* by which the shifts along walls and away from them are lengthened */
    int cohesion;
    float least_shift; /* spacings: a smaller one is dropped */
} shifting_arguments;

#endif
