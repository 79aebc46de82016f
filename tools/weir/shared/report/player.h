/* Runs in the page: the scene with its marks, the runs playing side by side, and snapshots. */
#ifndef WEIR_PLAYER_H
#define WEIR_PLAYER_H

#include "shared/report/page.h"
#include "shared/report/view.h"

/* A section that shows the first run's start, if that has anything to mark. player_write fills it in. */
void player_place_scene(page *report, const run_results *first);
/* Adds the player in what is left of the page's budget. There is a run for each row; some may have no frames. `field`
 * gives the colours at first. */
void player_write(page *report, const sheet *table, const run_results *const *runs, const char *field, bool snapshots);

#endif
