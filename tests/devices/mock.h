/* The device "mock-cuda": the CUDA module's own C code over a stand-in for the runtime and CUB. */
#ifndef WEIR_TEST_MOCK_H
#define WEIR_TEST_MOCK_H

#include "device/device.h"

typedef struct mock_machine {
    int driver, cards; /* the driver's CUDA version, as 13000; 0 if there is none */
    bool refuses_code; /* the driver cannot compile the plugins' PTX */
    long failing_call; /* the number of the runtime call that is to fail, from 1 */
    /* What has happened. */
    long calls, waits, launches, kernel_lookups;
    int card, held; /* the card last chosen; how many streams, events, libraries and allocations exist */
} mock_machine;
extern mock_machine mock;

device *mock_open(int number, weir_error *error);

#endif
