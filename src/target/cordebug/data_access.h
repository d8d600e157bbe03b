/* The runtime's data access library, which reads the runtime's own structures out of a stopped
 * process. It knows what ICorDebug does not say: what kind of code lies at an address. */
#pragma once

#include "target/cordebug/com.h"
#include "target/handles.h"

/* It is also the COM object through which the library reads. A zeroed one can be released. */
typedef struct DataAccess {
    ComMethod *const *methods;
    Target *target;
    ISOSDacInterface *reader;
    unsigned epoch; /* Of the process, when the library last forgot what it had read. */
} DataAccess;

void data_access_deinit(DataAccess *access);

/* Lends the interface, which is made on first use; or gives null. */
ISOSDacInterface *process_data(Target *target);
