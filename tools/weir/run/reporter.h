/* A run's report is written by a process of its own, so that nothing which befalls it, such as a lack of memory, fails
 * the run. That process starts before the run, and so before MPI, and waits to be told. */
#ifndef WEIR_REPORTER_H
#define WEIR_REPORTER_H

#include <stdbool.h>
#include <sys/types.h>

typedef struct reporter {
    const char *folder;
    pid_t process; /* negative if there is none */
    int channel;
} reporter;

typedef enum report_order { NO_REPORT, QUIET_REPORT, FULL_REPORT } report_order;

reporter reporter_start(const char *folder, bool wanted);
void reporter_finish(reporter waiting, report_order order); /* warns if a report was ordered, and is not complete */

#endif
