/* Tables of what probes read, for a page. */
#ifndef WEIR_READINGS_H
#define WEIR_READINGS_H

#include "shared/report/page.h"
#include "shared/report/probes.h"

/* A row for each column of a run's probes: its last value, its mean and its peaks. */
void readings_write(page *report, const run_results *run, const probe_list *probes);
/* A row for each height gauge that waves have passed, in each run; nothing if there is none. `labels` name the runs,
 * and are NULL for a single one. */
void waves_write(page *report, const run_results *const *runs, const sheet *labels, size_t count);

#endif
