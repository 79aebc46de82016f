/* What an engineer reads off a column of the series: its mean, and the waves in it. */
#ifndef WEIR_STATISTICS_H
#define WEIR_STATISTICS_H

#include "base/base.h"

typedef struct time_series {
    const double *times, *values; /* of row k at [k * stride] */
    size_t rows, stride;
} time_series;

time_series series_from(time_series whole, double start);
/* Each row stands for the time since the one before, as a load's or a flow's does. NaN without rows. */
double time_mean(time_series series);

typedef struct wave_statistics {
    int64_t count;
    double mean_height, significant_height, max_height; /* m; the second is the mean of the highest third */
    double mean_period;                                 /* s */
} wave_statistics;

/* By zero up-crossing: a wave lasts from one rise through the mean level to the next. A rise counts once the level has
 * been `noise` below the mean, or a fifth of its deviation if that is more, and then as far above. */
wave_statistics find_waves(time_series level, double noise, weir_error *error);

#endif
