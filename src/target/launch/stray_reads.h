/* On any stack that holds a runtime-async frame, the debugging library of .NET 10 reads that
 * method's signature at the target's address, but in our process. */
#pragma once

/* From now on such a read finds zeros, which costs only that frame's variables. */
void forgive_stray_reads(void);
