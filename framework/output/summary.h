/* summary.json: how a run ended, its counts and its costs. */
#ifndef WEIR_SUMMARY_H
#define WEIR_SUMMARY_H

#include "base/ranks.h"
#include "output/folder.h"

/* What all ranks together have sent to each other, over so many steps. */
typedef struct halo_traffic {
    double bytes, messages, steps;
} halo_traffic;

/* Every rank calls it. Returns the `peaks` of several ranks, in bytes, for the caller to free; else NULL. */
int64_t *gather_peak_memory(const communicator *ranks);

/* `outcome` is what ended the run. A failure to write is recorded there too, unless it holds one already. */
bool summary_write(const output_folder *folder, weir_simulation *simulation, halo_traffic halo, const int64_t *peaks,
                   weir_error *outcome);
/* Works the probes' statistics out again, in the file of a run that had finished already. */
bool summary_renew(const output_folder *folder, weir_simulation *simulation, weir_error *error);

#endif
