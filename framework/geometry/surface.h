/* A shape as a closed surface of indexed facets, in the user's coordinates and in double precision. */
#ifndef WEIR_SURFACE_H
#define WEIR_SURFACE_H

#include "base/base.h"
#include "config/case.h"
#include "geometry/bounds.h"

typedef struct dpoint {
    double at[3];
} dpoint;

dpoint dpoint_from(const double at[3]);
dpoint dpoint_of(point at);
dpoint dpoint_scale(dpoint a, double factor);
dpoint dpoint_along(dpoint from, dpoint direction, double amount);
dpoint dpoint_between(dpoint from, dpoint to);
double dpoint_dot(dpoint a, dpoint b);
dpoint dpoint_cross(dpoint a, dpoint b);
double dpoint_length(dpoint a);

typedef struct facet {
    int32_t corner[3]; /* anticlockwise from outside; in 2D the last repeats */
    int32_t layer;     /* shells of one layer do not overlap; each layer becomes a part */
    face_set side;     /* of a box */
    float opening;     /* m^2: of the hole that it caps, unless that is small enough to be a flaw; else 0 */
} facet;

typedef struct surface {
    case_shape shape;
    int dimension;
    double spacing;
    bool tank;
    weir_log log;
    weir_error *error;
    /* What surface_create (shape.c) makes of those. */
    LIST(dpoint) vertices;
    LIST(facet) facets;
    int layer_count;
    dpoint axes[3];   /* the shape's own frame */
    dpoint low, high; /* round the true shape */
    double volume;
} surface;

bool surface_create(surface *mesh);
dpoint shape_rotated(dpoint vertex, const double degrees[3]); /* as a shape's `rotate` does */

/* Messages that start with where the config gives the shape. */
#define refuse_shape(mesh, text, ...) fail((mesh)->error, WEIR_BAD_INPUT, "%s: " text, (mesh)->shape.where, __VA_ARGS__)
#define warn_of_shape(mesh, text, ...) say((mesh)->log, WEIR_WARNING, "%s: " text, (mesh)->shape.where, __VA_ARGS__)

/* Twice the area in 3D, or the length in 2D, times the outward normal. */
dpoint facet_normal(const surface *mesh, facet one);
void facet_flip(const surface *mesh, facet *one);

/* Equal vertices, edges or facets are found by sorting them, by key and then by index. */
typedef struct keyed {
    int32_t key[3], index;
} keyed;
int keyed_compare(const void *one, const void *another);
size_t keyed_run_end(const keyed *sorted, size_t first, size_t count); /* past the last with the key of `first` */

/* The facets' half-edges, sorted by layer, lower vertex and higher vertex. Each index is facet * dimension + edge. */
keyed *surface_edges(const surface *mesh);
bool edge_forward(const surface *mesh, keyed edge); /* neighbours that agree use an edge once each way */

#endif
