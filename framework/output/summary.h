/* summary.json: how a run ended, its counts and its costs. */
#ifndef WEIR_SUMMARY_H
#define WEIR_SUMMARY_H

#include "output/folder.h"

/* `outcome` is what ended the run. A failure to write is recorded there too, unless it holds one already. */
bool summary_write(const output_folder *folder, const weir_summary *summary, weir_error *outcome);

#endif
