/* The order of wall sites. */
#ifndef WEIR_SITES_H
#define WEIR_SITES_H

#include "geometry/walls.h"

#include <weir/weir.h>

/* Sorts them so that any run is a compact patch of one wall. The order is the same for every device. */
bool order_sites(wall_site *sites, size_t count, int dimension, float spacing, weir_error *error);

#endif
