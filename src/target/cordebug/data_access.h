/* The runtime's data access library (DAC), which reads the runtime's own structures out of a
 * stopped process. It knows what ICorDebug does not say: what kind of code lies at an address. */
#pragma once

#include "target/cordebug/com.h"
#include "target/handles.h"

/* Also serves as the ICLRDataTarget through which the library reads. Can be released when
 * zeroed. */
typedef struct DataAccess {
    ComMethod *const *methods;
    Target *target;
    ISOSDacInterface *reader;
    unsigned epoch; /* The target's epoch when the library's cache was last flushed. */
} DataAccess;

void data_access_deinit(DataAccess *access);

/* Lends the interface, which is made on first use; or gives null. */
ISOSDacInterface *process_data(Target *target);
