/* What glibc has in its newer versions, and musl or an older glibc lacks. */
#pragma once

/* Closes every descriptor from that one up. It makes only system calls. */
void close_from(int descriptor);
