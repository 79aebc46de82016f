/* What a free solid weighs, and the 3 by 3 matrices that describe it. */
#ifndef WEIR_MASS_H
#define WEIR_MASS_H

#include "geometry/surface.h"

typedef struct tensor {
    dpoint row[3];
} tensor;

tensor tensor_diagonal(double value);
tensor tensor_along(tensor from, tensor added, double amount);
tensor tensor_add_square(tensor from, dpoint a, double amount); /* adds amount a a^T */
dpoint tensor_times(tensor matrix, dpoint a);
dpoint tensor_solve(tensor symmetric, dpoint product);

/* As it lies before any motion. In 2D all is for a metre of width. Of each pair, [0] is for shifts and [1] for turns.
 */
typedef struct body_mass {
    double mass, volume, area;
    double reach;      /* m: from its centre of mass to the furthest corner of its bounds */
    double breadth;    /* m: its greatest width in 2D, and its second greatest in 3D */
    tensor inertia[2]; /* kg, kg m^2 */
    /* The integral over its surface of n n^T, and of (r x n) (r x n)^T. Times a density and a depth, that is the
     * inertia of a layer of water which its faces push ahead of them. */
    tensor layer[2];
} body_mass;

#endif
