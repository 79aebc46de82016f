/* The kinds of plugin that make up a pipeline; effects come on top. A new kind is a row here, a table of hooks in
 * weir/abi.h, and its calls in the step. */
#ifndef WEIR_KINDS_H
#define WEIR_KINDS_H

#include <weir/abi.h>

/* The kind, its key in [pipeline], what messages call one, the default, and what it does. */
#define PLUGIN_KINDS(ROW)                                                                                              \
    ROW(WEIR_SOLVER, "solver", "solver", "consistent", "Finds the pressure and advances the water")                    \
    ROW(WEIR_BOUNDARY, "boundary", "boundary", "fixed-ghost", "The wall method")                                       \
    ROW(WEIR_SMOOTHING, "smoothing", "smoothing", "constant", "Sets each particle's support radius")                   \
    ROW(WEIR_SEARCH, "neighbours", "neighbour search", "grid", "The neighbour search")

#define KIND_ORDINAL(kind, ...) ORDINAL_##kind,
enum { PLUGIN_KINDS(KIND_ORDINAL) KIND_COUNT };
#define FOR_EACH_KIND(kind) for (weir_kind kind = 1; (int)(kind) <= KIND_COUNT; (kind)++)

#endif
