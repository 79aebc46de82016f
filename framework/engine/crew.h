/* OpenMP threads that stay ready for work between passes.
 *
 * A parallel region for each pass would end in a barrier, which waits for every thread, even one that the system has
 * given no core. Here the caller works too, and waits only for pieces that another thread has begun. */
#ifndef WEIR_CREW_H
#define WEIR_CREW_H

#include <weir/weir.h>

typedef struct crew crew;
typedef void piece_work(void *job, size_t piece);

crew *crew_start(int threads, weir_error *error); /* the caller counts as one of them */
void crew_stop(crew *workers);
/* Does every piece, in any order. With no crew the caller does them all. */
void crew_work(crew *workers, piece_work *work, void *job, size_t pieces);

#endif
