#include "devices/sealed.h"

__attribute__((visibility("default"))) device_opener weir_device_open;

device *weir_device_open(int number, weir_error *error)
{
    (void)number;
    return sealed_open(error);
}
