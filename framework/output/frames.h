/* A run's frames. They go from the fields to the file in stretches, so that no copy of them is ever held.
 * On several ranks each writes its own piece, and the first adds the index when all are there. All make the same calls.
 */
#ifndef WEIR_FRAMES_H
#define WEIR_FRAMES_H

#include "base/ranks.h"
#include "output/vtk.h"

typedef struct frame_writer {
    const communicator *ranks;
    const output_folder *folder;
    size_t count;
    LIST(double) times;   /* s, of each frame; NaN for one that the user has deleted */
    LIST(bool) in_pieces; /* likewise: the parts of a run may have had different numbers of ranks */

    bool wanted[FRAME_KINDS];
    bool walls_move;
    size_t listed; /* how many frames the collections name */
    double listed_seconds;
    size_t flushed;
} frame_writer;

/* Starts after `count` earlier frames at the given times, and removes any that follow them. */
bool frames_open(frame_writer *frames, const output_folder *folder, weir_simulation *simulation, const double *times,
                 size_t count, weir_error *error);
bool frames_add(frame_writer *frames, weir_simulation *simulation, weir_error *error);
/* Brings the collections up to date, and makes all outlast a power cut. */
bool frames_flush(frame_writer *frames, weir_error *error);
/* Lists the frames, and frees the writer, which may be zero. */
bool frames_close(frame_writer *frames, weir_error *error);

#endif
